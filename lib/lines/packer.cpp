// Sorts any number of lines into pages within a memory limit: in runs, which are then merged if they overlap.
#include "lines/packer.hpp"

#include <omp.h>

#include <cmath>
#include <numeric>

#include "runtime/parallel.hpp"

namespace trifid {
namespace {

constexpr double most_waiting = 1e9; // rows are numbered in 32 bits

double row_bytes(const PackOptions &options)
{
    return static_cast<double>(sizeof(Row) + 2 * sizeof(PlacedRow) + (options.gases.size() - 1) * sizeof(ForeignWidth) +
                               (options.with_quanta ? sizeof(Quanta) : 0));
}

/// A sorted run being read, a page at a time.
class RunReader {
public:
    RunReader(const PageStore &store, PageRange run) : store_(&store), left_(run) { load(); }

    [[nodiscard]] bool is_done() const { return next_ == order_.size(); }
    /// Its later pages have no line before this.
    [[nodiscard]] double horizon() const { return is_done() ? HUGE_VAL : order_.back().first; }

    void move_up_to(double position, LineRows &to)
    {
        for (; !is_done() && order_[next_].first <= position; next_++) to.append(page_, order_[next_].second, 1);
        if (is_done()) load();
    }

private:
    void load()
    {
        if (left_.size() == 0) return;
        std::vector<std::size_t> gases(store_->gases.size());
        std::iota(gases.begin(), gases.end(), 0);
        page_ = store_->decode(left_.first++, gases, store_->has_quanta);
        order_ = in_order(page_);
        next_ = 0;
    }

    const PageStore *store_;
    PageRange left_;
    LineBatch page_;
    std::vector<PlacedRow> order_;
    std::size_t next_ = 0;
};

} // namespace

Packer::Packer(PackOptions options)
    : options_(std::move(options)),
      capacity_(static_cast<std::size_t>(
          std::clamp(options_.memory_bytes / row_bytes(options_), static_cast<double>(layer_lines), most_waiting))),
      store_(std::make_shared<PageStore>(options_.gases, options_.with_quanta, options_.folder))
{
}

void Packer::add(const LineRows &lines)
{
    for (std::size_t first = 0, count = 0; first < lines.size(); first += count) {
        count = std::min(lines.size() - first, capacity_ - waiting_.size());
        waiting_.append(lines, first, count);
        note_new_rows();
        if (waiting_.size() == capacity_) flush();
    }
}

void Packer::add(const LineList &list)
{
    for (std::size_t first = 0; first < list.size(); first += layer_lines)
        add(list.rows(first, std::min(layer_lines, list.size() - first)));
}

/// While they are still in the cache.
void Packer::note_new_rows()
{
    std::vector<Species> &slots = store_->slots;
    std::size_t at = order_.size();
    double last = at > 0 ? order_.back().first : 0;
    bool is_sorted = is_sorted_;
    order_.resize(waiting_.size());
    for (const Row &row : std::span(waiting_.rows).subspan(at)) {
        if (slots.empty() || slots[slots_[row.species]] != row.species) {
            slots_[row.species] = static_cast<std::uint8_t>(slots.size());
            slots.push_back(row.species);
        }
        const double position = row.split(position_field);
        is_sorted = is_sorted && last <= position;
        order_[at] = {last = position, static_cast<std::uint32_t>(at)};
        at++;
    }
    is_sorted_ = is_sorted;
}

void Packer::sort_rows()
{
    if (std::exchange(is_sorted_, true)) return;
    const auto parts = static_cast<std::size_t>(omp_get_max_threads());
    const auto start = [&](std::size_t part) { return order_.data() + order_.size() * std::min(part, parts) / parts; };
    parallel_for(parts, [&](std::size_t part) { std::sort(start(part), start(part + 1)); });
    for (std::size_t width = 1; width < parts; width *= 2)
        parallel_for((parts + 2 * width - 1) / (2 * width), [&](std::size_t pair) {
            std::inplace_merge(start(2 * pair * width), start((2 * pair + 1) * width), start((2 * pair + 2) * width));
        });
}

void Packer::flush()
{
    if (waiting_.size() == 0) return;
    sort_rows();
    // Pages that have been through a merge may overlap by their rounding.
    if (runs_.empty() || order_.front().first < last_position_ * (1 - 1e-10))
        runs_.push_back({store_->pages.size(), store_->pages.size()});
    last_position_ = order_.back().first;
    std::vector<std::span<const PlacedRow>> parts;
    for (std::span<const PlacedRow> rest = order_; !rest.empty();)
        rest = rest.subspan(parts.emplace_back(rest.first(page_size(rest))).size());
    store_->reserve(order_.size());
    parallel_in_order(
        parts.size(), [&](std::size_t at) { return encode_page(waiting_, parts[at], slots_); },
        [&](const EncodedPage &page) {
            rounding_ = worse_of(rounding_, page.rounding);
            return store_->append(page);
        },
        [&](const EncodedPage &page, std::uint64_t place) { store_->fill(place, page); });
    runs_.back().end = store_->pages.size();
    waiting_.clear();
    order_.clear();
}

void Packer::merge(const PageStore &from, std::span<const PageRange> runs, const Progress &progress)
{
    std::vector<RunReader> readers;
    for (const PageRange &run : runs) readers.emplace_back(from, run);
    const auto total = static_cast<double>(from.lines_in({runs.front().first, runs.back().end}));
    for (double moved = 0; moved < total;) {
        const double horizon = std::ranges::min_element(readers, {}, &RunReader::horizon)->horizon();
        const std::size_t before = waiting_.size();
        for (RunReader &reader : readers) reader.move_up_to(horizon, waiting_);
        note_new_rows();
        moved += static_cast<double>(waiting_.size() - before);
        if (waiting_.size() >= capacity_ / 2) flush();
        progress.report(moved / total);
    }
    flush();
}

PackedList Packer::finish(Catalogue catalogue, const Progress &progress)
{
    flush();
    for (double done = 0;; done = (1 + done) / 2) {
        store_->seal();
        catalogue.rounding = one_after_another(catalogue.rounding, std::exchange(rounding_, {}));
        if (runs_.size() <= 1) break;
        const std::shared_ptr<const PageStore> from =
            std::exchange(store_, std::make_shared<PageStore>(options_.gases, options_.with_quanta, options_.folder));
        const std::vector<PageRange> runs = std::exchange(runs_, {});
        store_->slots = from->slots;
        waiting_ = {};
        const auto largest = static_cast<std::size_t>(std::ranges::max(from->pages, {}, &Page::count).count);
        const std::size_t ways = std::max<std::size_t>(capacity_ / 2 / largest, 8),
                          groups = (runs.size() + ways - 1) / ways;
        const Progress pass = progress.part(done, groups == 1 ? 1 : (1 + done) / 2);
        for (std::size_t group = 0; group < groups; group++)
            merge(*from, std::span(runs).subspan(group * ways, std::min(ways, runs.size() - group * ways)),
                  pass.share(group, groups));
    }
    waiting_ = {};
    order_ = std::vector<PlacedRow>();
    return {store_, std::make_shared<Catalogue>(std::move(catalogue))};
}

} // namespace trifid
