// Sorts any number of lines into pages within a memory limit: in runs, which are then merged if they overlap.
#pragma once

#include "lines/line_list.hpp"
#include "lines/packed_list.hpp"

namespace trifid {

struct PackOptions {
    std::vector<std::string> gases = {"air"};
    bool with_quanta = false;
    double memory_bytes = 256e6; ///< for the lines being sorted
    std::string folder = {};     ///< for the pages; they are kept in memory if it is empty
};

class Packer {
public:
    explicit Packer(PackOptions options);

    /// They have the gases and quanta that the options name.
    void add(const LineRows &lines);
    void add(const LineList &list);
    /// Nothing is added afterwards. The result's catalogue is this one, with more rounding.
    PackedList finish(Catalogue catalogue, const Progress &progress);

private:
    void note_new_rows();
    void sort_rows();
    void flush();
    void merge(const PageStore &from, std::span<const PageRange> runs, const Progress &progress);

    PackOptions options_;
    std::size_t capacity_;
    LineRows waiting_;
    std::vector<PlacedRow> order_; ///< of the waiting rows
    bool is_sorted_ = true;
    std::shared_ptr<PageStore> store_;
    SlotTable slots_{};
    std::vector<PageRange> runs_;
    double last_position_ = 0;
    Rounding rounding_;
};

} // namespace trifid
