// Writes a table as a FITS binary table. CFITSIO builds it in memory, so it never interprets a file name.
#include <cstdlib>
#include <utility>

#include "io/cfitsio.hpp"
#include "io/table.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_fits_columns = 999;

/// A CFITSIO call does nothing once `status` is set, so one check at the end covers them all.
class MemoryFits {
public:
    explicit MemoryFits(std::size_t growth)
    {
        fits_create_memfile(&file, &buffer_, &capacity_, growth, std::realloc, &status);
    }
    MemoryFits(const MemoryFits &) = delete;
    MemoryFits &operator=(const MemoryFits &) = delete;
    ~MemoryFits()
    {
        if (file != nullptr) fits_close_file(file, &status);
        std::free(buffer_);
    }

    std::string_view finish()
    {
        LONGLONG header = 0, data = 0, end = 0;
        check();
        fits_get_hduaddrll(file, &header, &data, &end, &status);
        fits_close_file(std::exchange(file, nullptr), &status);
        check();
        return {static_cast<const char *>(buffer_), static_cast<std::size_t>(end)};
    }

    void check() const
    {
        if (status == 0) return;
        throw Error(status == MEMORY_ALLOCATION ? TRIFID_ERROR_MEMORY : TRIFID_ERROR_FILE,
                    text("CFITSIO could not build the table: ", take_fits_error(status), "; write it as npy instead"));
    }

    fitsfile *file = nullptr;
    int status = 0;

private:
    void *buffer_ = nullptr;
    std::size_t capacity_ = 0;
};

} // namespace

void write_fits(const Table &table, const Sink &sink)
{
    if (table.columns.size() > most_fits_columns)
        throw Error(TRIFID_ERROR_ARGUMENT, text("a FITS table holds ", most_fits_columns, " columns, and this has ",
                                                table.columns.size(), "; write it as npy instead"));
    std::vector<char *> names, forms, units; // CFITSIO only reads these
    for (const TableColumn &column : table.columns) {
        names.push_back(const_cast<char *>(column.name.c_str()));
        forms.push_back(const_cast<char *>("1D"));
        units.push_back(const_cast<char *>(column.unit.c_str()));
    }
    const auto lock = lock_cfitsio();
    const auto rows = static_cast<LONGLONG>(table.columns[0].values.size());
    MemoryFits fits(fits_block * 1024);
    fits.check();
    fits_create_tbl(fits.file, BINARY_TBL, rows, static_cast<int>(names.size()), names.data(), forms.data(),
                    units.data(), "SPECTRUM", &fits.status);
    for (const std::string &line : describe(table)) fits_write_history(fits.file, line.c_str(), &fits.status);
    long batch = 1; // as many rows as CFITSIO's buffers hold
    fits_get_rowsize(fits.file, &batch, &fits.status);
    for (LONGLONG row = 0; row < rows && fits.status == 0; row += batch)
        for (std::size_t column = 0; column < names.size(); column++)
            fits_write_col_dbl(fits.file, static_cast<int>(column) + 1, row + 1, 1,
                               std::min<LONGLONG>(batch, rows - row),
                               const_cast<double *>(table.columns[column].values.data() + row), &fits.status);
    sink(fits.finish());
}

} // namespace trifid
