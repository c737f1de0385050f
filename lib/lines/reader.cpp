// Reads lines in batches: from files, which it streams and parses in parallel, or from a caller's arrays.
#include "lines/reader.hpp"

#include <omp.h>

#include <cmath>
#include <mutex>

#include "io/text_file.hpp"
#include "lines/delivery.hpp"
#include "lines/exomol.hpp"
#include "lines/line_table.hpp"
#include "lines/packed_reader.hpp"
#include "lines/records.hpp"
#include "lines/sources.hpp"
#include "runtime/parallel.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// Throws RecordFault.
void add_checked(LineBatch &batch, const Line &line, Own own = {})
{
    if (std::string fault = line_fault(line); !fault.empty()) throw RecordFault{std::move(fault)};
    const std::optional<Species> species =
        own.facts != nullptr ? own.species : find_species(line.molecule, line.isotopologue);
    if (!species)
        throw RecordFault{explain_unknown_species(line.molecule, line.isotopologue),
                          "select the molecule and isotopologues to keep, or correct the line"};
    batch.add(line, *species, own.facts != nullptr ? *own.facts : isotopologue_of(*species));
}

/// Another format's lines, with their self widths in the place of air's.
class SelfBroadened final : public Format {
public:
    explicit SelfBroadened(std::unique_ptr<Format> in_air) : in_air_(std::move(in_air)) {}

    bool parse(std::string_view record, Line &line) const override
    {
        const bool is_kept = in_air_->parse(record, line);
        line.air_hwhm = line.self_hwhm;
        line.air_exponent = line.self_exponent;
        return is_kept;
    }
    [[nodiscard]] std::string quanta(std::string_view record) const override { return in_air_->quanta(record); }
    void add_collisions(std::string_view record, const Line &line, std::vector<Collisions> &to) const override
    {
        in_air_->add_collisions(record, line, to);
    }
    [[nodiscard]] bool has_free_length() const override { return in_air_->has_free_length(); }
    void warn(const std::string &file, Warnings &warnings) const override { in_air_->warn(file, warnings); }

private:
    std::unique_ptr<Format> in_air_;
};

/// One for each broadener, and null for a partner that the file lacks.
using Formats = std::vector<std::unique_ptr<Format>>;

/// `format_for` is given a gas, or an empty name for air, and may throw MissingWidths.
template <class Make> Formats formats_for(const LineSelection &selection, Make format_for)
{
    const auto named = [&](const std::string &gas) { return format_for(gas == "air" || gas == "self" ? "" : gas); };
    Formats formats;
    const auto add = [&](const std::string &gas, bool is_required) {
        try {
            formats.push_back(named(gas));
        } catch (const MissingWidths &) {
            if (selection.fallback.empty() && is_in_air(gas) && (is_required || selection.gases[0] != "air"))
                return formats.push_back(named("air"));
            if (selection.fallback.empty() && is_required) throw;
            formats.push_back(selection.fallback.empty() ? nullptr : named(selection.fallback));
            if (selection.fallback == "self")
                formats.back() = std::make_unique<SelfBroadened>(std::move(formats.back()));
        }
    };
    for (const std::string &gas : selection.gases) add(gas, true);
    if (formats.empty()) add("air", true);
    for (const std::string &gas : selection.partners) add(gas, false);
    return formats;
}

/// Adds its line, if the selection keeps that.
void add_record(std::string_view record, std::span<const std::unique_ptr<Format>> formats,
                const LineSelection &selection, Own own, LineBatch &batch)
{
    Line line;
    if (!formats[0]->parse(record, line) || !selection.keeps(line)) return;
    add_checked(batch, line, own);
    const std::size_t sets_before = batch.collisions.size();
    formats[0]->add_collisions(record, line, batch.collisions);
    for (Collisions &set : std::span(batch.collisions).subspan(sets_before)) {
        const LineKey key = batch.rows.back().key();
        std::tie(set.wavenumber, set.log_intensity, set.energy, set.species) =
            std::tie(key.wavenumber, key.log_intensity, key.energy, key.species);
    }
    for (const auto &format : formats.subspan(1)) {
        Line other = line;
        if (format) format->parse(record, other);
        if (std::string fault = line_fault(other); !fault.empty()) throw RecordFault{std::move(fault)};
        batch.widths.push_back({other.air_shift, static_cast<float>(other.air_hwhm),
                                static_cast<float>(other.air_exponent), static_cast<float>(other.self_hwhm),
                                static_cast<float>(other.self_exponent)});
    }
    if (selection.with_quanta) batch.add_quanta(formats[0]->quanta(record));
}

/// For each of the selection's partners.
std::vector<bool> lacking_in(const Formats &formats, const LineSelection &selection)
{
    std::vector<bool> lacking;
    if (!formats.empty())
        for (const auto &format : std::span(formats).last(selection.partners.size())) lacking.push_back(!format);
    return lacking;
}

/// What came of one chunk.
struct Outcome {
    std::size_t lines = 0; ///< of text: all of them, or up to the one that failed
    std::exception_ptr failure;
};

class FileReader {
public:
    /// `recognise` is given the first record.
    FileReader(const FileRef &file, const LineSelection &selection, std::function<Formats(std::string_view)> recognise,
               Own own = {})
        : file_(file), selection_(selection), recognise_(std::move(recognise)), own_(own),
          storage_(static_cast<std::size_t>(omp_get_max_threads())), batches_(batches_in_a_round())
    {
    }

    void read_into(const LineSink &sink, const Progress &progress, Warnings &warnings)
    {
        while (!at_end_) {
            for (const Outcome &outcome : parse_round()) account_for(outcome);
            note_coverage(batches_, selection_, lacking_in(formats_, selection_), sink.catalogue);
            deliver(batches_, sink);
            progress.report(file_.fraction_read());
        }
        if (formats_.empty()) warnings.add(text(file_.name(), " has no records"));
        for (const auto &format : formats_)
            if (format) format->warn(file_.name(), warnings);
    }

private:
    /// Threads take turns to read a chunk, and parse it while the next thread reads.
    std::vector<Outcome> parse_round()
    {
        std::vector<Outcome> outcomes(batches_.size());
        std::size_t next = 0;
        std::mutex turn;
#pragma omp parallel num_threads(static_cast <int>(storage_.size()))
        for (;;) {
            const StandardArithmetic arithmetic;
            std::unique_lock lock(turn);
            const std::size_t at = next++;
            if (at >= batches_.size()) break;
            batches_[at].reset();
            try {
                const std::string_view chunk = read_chunk(outcomes[at]);
                const std::span<const std::unique_ptr<Format>> formats = formats_;
                lock.unlock();
                parse_chunk(chunk, formats, batches_[at], outcomes[at]);
            } catch (...) { // no exception may leave a parallel region
                outcomes[at].failure = std::current_exception();
            }
        }
        return outcomes;
    }

    /// The first record decides the file's format.
    std::string_view read_chunk(Outcome &outcome)
    {
        if (at_end_) return {};
        at_end_ = true; // unless all goes well
        std::string_view chunk = file_.next_chunk(storage_[static_cast<std::size_t>(omp_get_thread_num())]);
        const bool was_empty = chunk.empty();
        for (std::string_view rest = chunk; formats_.empty() && !rest.empty();) {
            outcome.lines++;
            if (const std::string_view line = take_line(rest); is_record(line)) formats_ = recognise_(line);
        }
        outcome.lines = 0;
        at_end_ = was_empty;
        return chunk;
    }

    void parse_chunk(std::string_view chunk, std::span<const std::unique_ptr<Format>> formats, LineBatch &into,
                     Outcome &outcome) const
    {
        // Neighbouring batches and outcomes share cache lines, so each is worked on in a local copy.
        LineBatch batch = std::move(into);
        std::size_t lines = 0;
        try {
            const bool is_unended = !chunk.ends_with('\n');
            for (std::size_t length = 0; !chunk.empty(); lines++) {
                const std::string_view record = take_line(chunk);
                if (!is_record(record)) continue;
                if (is_unended && chunk.empty() && record.size() < length && formats[0]->has_free_length())
                    throw RecordFault{
                        "the last record is shorter than the one before and has no line end, so it seems cut short",
                        "fetch the file again, or end the line if it is whole"};
                length = record.size();
                add_record(record, formats, selection_, own_, batch);
            }
        } catch (const RecordFault &) {
            outcome.lines = lines + 1;
            throw;
        }
        outcome.lines = lines;
        into = std::move(batch);
    }

    void account_for(const Outcome &outcome)
    {
        lines_read_ += outcome.lines;
        try {
            if (outcome.failure) std::rethrow_exception(outcome.failure);
        } catch (const RecordFault &fault) {
            throw Error(TRIFID_ERROR_FORMAT,
                        text(file_.name(), ":", lines_read_, ": ", fault.problem, "; ", fault.remedy));
        }
    }

    TextFile file_;
    const LineSelection &selection_;
    std::function<Formats(std::string_view)> recognise_;
    Own own_;
    std::vector<std::vector<char>> storage_; ///< one for each thread
    std::vector<LineBatch> batches_;
    Formats formats_;
    std::size_t lines_read_ = 0;
    bool at_end_ = false;
};

/// Reads the files of one call, which may share ExoMol sets.
class TextReader {
public:
    TextReader(const LineSelection &selection, const LineSink &sink, Warnings &warnings)
        : selection_(selection), sink_(sink), warnings_(warnings)
    {
    }

    void read_records(const FileRef &file, const Progress &progress)
    {
        std::vector<std::string> extras = hapi_extras(file);
        if (extras.empty()) extras = selection_.extra_columns;
        FileReader(file, selection_, [&](std::string_view first) {
            if (first.starts_with("\x89TFL"))
                throw RecordFault{"this is a packed list, which is read in place", "name it as a plain file"};
            try {
                return formats_for(selection_,
                                   [&](const std::string &gas) { return recognise_record(first, extras, gas); });
            } catch (const MissingWidths &missing) {
                throw RecordFault{missing.problem, missing.remedy};
            }
        }).read_into(sink_, progress, warnings_);
    }

    void read_table(const FileRef &file)
    {
        const LineTable lines(file, warnings_);
        Formats formats;
        try {
            formats = formats_for(selection_, [&](const std::string &gas) { return lines.format(gas); });
        } catch (const MissingWidths &missing) {
            throw Error(TRIFID_ERROR_DATA, text(missing.problem, "; ", missing.remedy));
        }
        LineBatch batch;
        for (std::size_t row = 0; row < lines.table().rows(); row++) {
            try {
                add_record(text(row), formats, selection_, {}, batch);
            } catch (const RecordFault &fault) {
                lines.table().refuse(row, text(fault.problem, "; ", fault.remedy));
            }
        }
        note_coverage({&batch, 1}, selection_, lacking_in(formats, selection_), sink_.catalogue);
        deliver({&batch, 1}, sink_);
        formats[0]->warn(file.name(), warnings_);
    }

    void read_transitions(const FileRef &file, const Progress &progress)
    {
        std::map<std::string, ExomolSet> &by_gas = sets_[ExomolFiles::stem_of(file)];
        Formats formats;
        try {
            formats = formats_for(selection_, [&](const std::string &gas) {
                return by_gas.try_emplace(gas, file, gas, warnings_).first->second.format();
            });
        } catch (const MissingWidths &missing) {
            throw Error(TRIFID_ERROR_DATA, text(missing.problem, "; ", missing.remedy));
        }
        const Species species = sink_.catalogue.adopt(by_gas.begin()->second.species());
        FileReader(file, selection_, [&](std::string_view) { return std::move(formats); },
                   {species, &sink_.catalogue.own(species)->facts})
            .read_into(sink_, progress, warnings_);
    }

private:
    const LineSelection &selection_;
    const LineSink &sink_;
    Warnings &warnings_;
    std::map<std::string, std::map<std::string, ExomolSet>> sets_; ///< by stem and gas
};

Line line_at(const trifid_line_arrays &arrays, std::size_t at)
{
    const auto optional = [at](const double *array, double otherwise) {
        return array != nullptr ? array[at] : otherwise;
    };
    return {arrays.molecule[at],
            arrays.isotopologue[at],
            arrays.wavenumber_cm1[at],
            arrays.intensity_cm[at],
            arrays.lower_state_energy_cm1[at],
            arrays.air_hwhm_cm1_atm[at],
            optional(arrays.self_hwhm_cm1_atm, arrays.air_hwhm_cm1_atm[at]),
            arrays.air_exponent[at],
            optional(arrays.self_exponent, arrays.air_exponent[at]),
            optional(arrays.air_shift_cm1_atm, 0)};
}

} // namespace

bool LineSelection::keeps(const trifid_isotopologue &facts) const
{
    return (molecule == 0 || facts.molecule == molecule) &&
           (isotopologues.empty() || std::ranges::find(isotopologues, facts.isotopologue) != isotopologues.end());
}

bool LineSelection::keeps(const Line &line) const
{
    return keeps(trifid_isotopologue{line.molecule, line.isotopologue, nullptr, nullptr, 0, 0, 0}) &&
           std::max(line.wavenumber, 0.0) >= wavenumber_min && line.wavenumber <= wavenumber_max;
}

void check(const LineSelection &selection)
{
    if (!(selection.wavenumber_min <= selection.wavenumber_max))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("the range of lines to keep, ", selection.wavenumber_min, " to ", selection.wavenumber_max,
                         " cm-1, is reversed; give the lower end first"));
    if (selection.molecule != 0 && !find_species(selection.molecule, 1))
        throw Error(TRIFID_ERROR_ARGUMENT, explain_unknown_species(selection.molecule, 1) + "; select another");
    for (const int isotopologue : selection.isotopologues)
        if (isotopologue < 1)
            throw Error(TRIFID_ERROR_ARGUMENT, text("there is no isotopologue ", isotopologue,
                                                    "; they count from 1, and codes 0, A and B are 10, 11 and 12"));
}

void read_lines(std::span<const FileRef> files, const LineSelection &selection, const LineSink &sink,
                const Progress &progress, Warnings &warnings)
{
    TextReader reader(selection, sink, warnings);
    if (const auto packed = std::ranges::count_if(files, is_packed); packed > 0 && packed < std::ssize(files))
        warnings.add("both packed and text lists are given; any lines that are in both count twice");
    for (std::size_t k = 0; k < files.size(); k++) {
        const Progress share = progress.share(k, files.size());
        if (is_packed(files[k]))
            read_packed(open_packed(files[k]), selection, sink, share);
        else if (is_transitions(files[k]))
            reader.read_transitions(files[k], share);
        else if (is_line_table(files[k]))
            reader.read_table(files[k]);
        else
            reader.read_records(files[k], share);
    }
}

void copy_lines(const trifid_line_arrays &arrays, const LineSink &sink)
{
    constexpr std::size_t batch_lines = 8192;
    std::vector<LineBatch> batches(batches_in_a_round());
    for (std::size_t start = 0; start < arrays.count; start += batches.size() * batch_lines) {
        parallel_for(batches.size(), [&](std::size_t k) {
            LineBatch batch = std::move(batches[k]); // neighbours share cache lines
            batch.reset();
            for (std::size_t at = start + k * batch_lines; at < arrays.count && batch.size() < batch_lines; at++) {
                try {
                    add_checked(batch, line_at(arrays, at));
                } catch (const RecordFault &fault) {
                    throw Error(TRIFID_ERROR_ARGUMENT, text("element ", at, " of the line arrays: ", fault.problem,
                                                            "; correct it or leave it out"));
                }
            }
            batches[k] = std::move(batch);
        });
        deliver(batches, sink);
    }
}

} // namespace trifid
