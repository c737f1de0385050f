// Writes a table as a FITS binary table.
#include "io/fits_file.hpp"
#include "io/table.hpp"
#include "runtime/text.hpp"

namespace trifid {

void write_fits(const Table &table, const Sink &sink)
{
    constexpr std::size_t most_fields = 999, bytes_at_once = std::size_t{1} << 20;
    require(table.columns.size() <= most_fields, text("a FITS table holds ", most_fields, " columns, and this has ",
                                                      table.columns.size(), "; write it as npy instead"));
    std::vector<std::pair<std::string, std::string>> labels;
    std::vector<double> factors;
    for (const TableColumn &column : table.columns) { // FITS has no atmosphere
        std::string unit = column.unit;
        const std::size_t at = unit.find("atm-1");
        labels.emplace_back(column.name, at == std::string::npos ? unit : unit.replace(at, 3, "Pa"));
        factors.push_back(at == std::string::npos ? 1 : 1 / 101325.0);
    }
    const std::size_t rows = table.columns[0].values.size();
    std::string bytes = table_header_bytes(table.extension, labels, rows, describe(table));
    for (std::size_t row = 0; row < rows; row++) {
        for (std::size_t k = 0; k < factors.size(); k++) {
            const double value = table.columns[k].values[row] * factors[k];
            const auto swapped = from_big_endian<std::uint64_t>(reinterpret_cast<const std::byte *>(&value));
            bytes.append(reinterpret_cast<const char *>(&swapped), sizeof swapped);
        }
        if (bytes.size() >= bytes_at_once) sink(std::exchange(bytes, {}));
    }
    sink(bytes.append((fits_block - rows * factors.size() * sizeof(double) % fits_block) % fits_block, '\0'));
}

} // namespace trifid
