// A line list on the host: sorted by wavenumber, in the columns that the kernels read.
#pragma once

#include "lines/line_batch.hpp"
#include "runtime/column.hpp"

namespace trifid {

class LineList {
public:
    /// Columns are filled up to a multiple of this, and beyond, with lines of no intensity.
    static constexpr std::size_t largest_block = 256;
    static constexpr std::size_t bytes_per_line = line_fields * sizeof(float) + sizeof(Species);
    static constexpr std::size_t partner_columns = 3;
    using Slices = std::vector<std::pair<std::size_t, std::size_t>>;

    /// Its rows bring the widths for this many more gases and, if so, their levels.
    explicit LineList(std::size_t partners = 0, bool has_levels = false);

    /// Adds the batches' rows in order, in parallel.
    void append(std::span<const LineBatch> batches);
    /// Sorts and pads. Nothing is appended afterwards. `catalogue` may be that of a list of which this is a part.
    void finish(std::shared_ptr<const Catalogue> catalogue);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t partners() const { return partners_; }
    [[nodiscard]] bool has_levels() const { return columns_.size() > first_level_column(); }
    [[nodiscard]] const std::shared_ptr<const Catalogue> &catalogue() const { return catalogue_; }
    [[nodiscard]] double greatest_log_intensity() const { return greatest_log_intensity_; }
    /// With their padding.
    [[nodiscard]] std::span<const float> column(LineField field) const { return columns_[field].elements(); }
    [[nodiscard]] std::span<const Species> species() const { return species_.elements(); }
    /// Each partner's width, exponent and shift, and then any lower and upper levels, as one column after another.
    [[nodiscard]] std::vector<float> further_columns() const;
    /// Without it.
    [[nodiscard]] std::span<const float> positions() const { return column(position_field).first(size_); }

    /// Lines [first, end) of each. There is at least one line.
    [[nodiscard]] std::shared_ptr<LineList> slices(const Slices &parts) const;
    /// With no tally.
    [[nodiscard]] LineBatch rows(std::size_t first, std::size_t count) const;

private:
    [[nodiscard]] std::size_t first_level_column() const { return line_fields + partner_columns * partners_; }
    void copy_further(const LineRows &from, std::size_t start);
    void resize(std::size_t size);
    void sort();

    std::size_t size_ = 0, partners_;
    std::vector<Column<float>> columns_; ///< the fields, and then the further columns
    Column<Species> species_;
    std::shared_ptr<const Catalogue> catalogue_;
    double greatest_log_intensity_ = no_intensity;
};

} // namespace trifid
