// What the reader needs of any format of line list: one line from each record.
#pragma once

#include <atomic>
#include <string_view>

#include "lines/collisions.hpp"
#include "lines/line.hpp"
#include "runtime/error.hpp"

namespace trifid {

/// What is wrong with one record. The reader adds the file and the line.
struct RecordFault {
    std::string problem;
    std::string remedy = "fetch the file again, correct the line, or begin it with # to skip it";
};

/// A file has no widths for a gas that is asked for.
struct MissingWidths {
    std::string problem, remedy;
};

/// Counts the records that call for one warning. Threads may share it.
class Oddity {
public:
    /// `warning` follows the count and the words "of the lines of FILE".
    explicit Oddity(std::string warning) : warning_(std::move(warning)) {}
    void count() const { count_.fetch_add(1, std::memory_order_relaxed); }
    void report(const std::string &file, Warnings &warnings) const
    {
        if (count_ > 0) warnings.add(std::to_string(count_) + " of the lines of " + file + " " + warning_);
    }

private:
    std::string warning_;
    mutable std::atomic<std::size_t> count_ = 0;
};

class Format {
public:
    virtual ~Format() = default;
    /// False for a record that is to be left out. Throws RecordFault. Threads call it at once.
    virtual bool parse(std::string_view record, Line &line) const = 0;
    /// What names the levels of a record, which has been parsed.
    [[nodiscard]] virtual std::string quanta(std::string_view record) const = 0;
    /// Appends the sets of a record that has been parsed as `line`, less their keys. Throws RecordFault.
    virtual void add_collisions(std::string_view /*record*/, const Line & /*line*/,
                                std::vector<Collisions> & /*to*/) const
    {
    }
    /// Whether a record that is cut short may still parse.
    [[nodiscard]] virtual bool has_free_length() const { return false; }
    /// After the last record.
    virtual void warn(const std::string & /*file*/, Warnings & /*warnings*/) const {}
};

} // namespace trifid
