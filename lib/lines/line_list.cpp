// A line list on the host: sorted by wavenumber, in the columns that the kernels read.
#include "lines/line_list.hpp"

#include <numeric>
#include <utility>

#include "dialect_types.h"

namespace trifid {
namespace {

template <class Element> void permute(std::span<Element> column, std::span<const std::size_t> order)
{
    const std::vector<Element> before(column.begin(), column.end());
#pragma omp parallel for schedule(static)
    for (std::size_t at = 0; at < order.size(); at++) column[at] = before[order[at]];
}

} // namespace

LineList::LineList(std::size_t partners, bool has_levels)
    : partners_(partners), columns_(first_level_column() + (has_levels ? 2 : 0))
{
}

void LineList::copy_further(const LineRows &from, std::size_t start)
{
    if (columns_.size() == line_fields) return;
    for (std::size_t at = 0; at < from.size(); at++) {
        auto column = columns_.begin() + line_fields;
        for (const ForeignWidth &width : std::span(from.widths).subspan(at * partners_, partners_))
            for (const float value : {width.hwhm, width.exponent, static_cast<float>(width.shift)})
                column++->elements()[start + at] = value;
        if (has_levels())
            for (const std::uint32_t level : from.levels[at])
                column++->elements()[start + at] = static_cast<float>(level);
    }
}

std::vector<float> LineList::further_columns() const
{
    std::vector<float> all;
    for (const Column<float> &column : std::span(columns_).subspan(line_fields))
        all.insert(all.end(), column.elements().begin(), column.elements().end());
    return all;
}

void LineList::resize(std::size_t size)
{
    for (Column<float> &column : columns_) column.resize(size);
    species_.resize(size);
}

void LineList::append(std::span<const LineBatch> batches)
{
    std::vector<std::size_t> starts;
    for (const LineBatch &batch : batches) {
        starts.push_back(size_);
        size_ += batch.size();
    }
    resize(size_);
#pragma omp parallel for schedule(static)
    for (std::size_t k = 0; k < batches.size(); k++) {
        const std::vector<Row> &rows = batches[k].rows;
        for (std::size_t field = 0; field < line_fields; field++)
            std::ranges::transform(rows, columns_[field].elements().subspan(starts[k]).begin(),
                                   [&](const auto &row) { return row.fields[field]; });
        std::ranges::transform(rows, species_.elements().subspan(starts[k]).begin(), &Row::species);
        copy_further(batches[k], starts[k]);
    }
}

/// Only the float position needs to ascend: kernels treat its remainder as part of the pressure shift.
void LineList::sort()
{
    const std::span<const float> position = positions();
    if (std::ranges::is_sorted(position)) return;
    std::vector<std::size_t> order(size_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return position[at]; });
    for (Column<float> &column : columns_) permute(column.elements(), order);
    permute(species_.elements(), order);
}

void LineList::finish(std::shared_ptr<const Catalogue> catalogue)
{
    catalogue_ = std::move(catalogue);
    if (size_ == 0) return;
    greatest_log_intensity_ = std::ranges::max(column(log_intensity_field));
    sort();
    resize(size_ + largest_block + TF_PADDING);
    for (Column<float> &column : columns_)
        std::ranges::fill(column.elements().subspan(size_), column.elements()[size_ - 1]);
    std::ranges::fill(species_.elements().subspan(size_), species_.elements()[size_ - 1]);
    std::ranges::fill(columns_[log_intensity_field].elements().subspan(size_), no_intensity);
}

std::shared_ptr<LineList> LineList::slices(const Slices &parts) const
{
    auto part = std::make_shared<LineList>(partners_, has_levels());
    for (const auto &[first, end] : parts) {
        const std::size_t start = std::exchange(part->size_, part->size_ + end - first);
        part->resize(part->size_);
        for (std::size_t field = 0; field < columns_.size(); field++)
            std::ranges::copy(columns_[field].elements().subspan(first, end - first),
                              part->columns_[field].elements().subspan(start).begin());
        std::ranges::copy(species().subspan(first, end - first), part->species_.elements().subspan(start).begin());
    }
    part->finish(catalogue_);
    return part;
}

LineBatch LineList::rows(std::size_t first, std::size_t count) const
{
    LineBatch batch;
    batch.rows.resize(count);
    for (std::size_t at = 0; at < count; at++) {
        for (std::size_t field = 0; field < line_fields; field++)
            batch.rows[at].fields[field] = columns_[field].elements()[first + at];
        batch.rows[at].species = species_.elements()[first + at];
        const auto value = [&](std::size_t column) { return columns_[column].elements()[first + at]; };
        const std::size_t lower = first_level_column();
        for (std::size_t column = line_fields; column < lower; column += partner_columns)
            batch.widths.push_back({value(column + 2), value(column), value(column + 1), value(self_hwhm_field),
                                    value(self_exponent_field)});
        if (has_levels())
            batch.levels.push_back(
                {static_cast<std::uint32_t>(value(lower)), static_cast<std::uint32_t>(value(lower + 1))});
    }
    return batch;
}

} // namespace trifid
