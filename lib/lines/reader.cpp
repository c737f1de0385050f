// Builds line lists: from files, which it streams and parses in parallel, or from a caller's arrays.
#include "lines/reader.hpp"

#include <omp.h>

#include <functional>
#include <mutex>

#include "io/text_file.hpp"
#include "lines/exomol.hpp"
#include "lines/records.hpp"
#include "lines/sources.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t chunks_per_thread = 4; // between appends, so that threads rarely wait for each other
constexpr std::size_t most_chunks = 128;

/// A species that is not the built-in table's.
struct Own {
    Species species = 0;
    const trifid_isotopologue *facts = nullptr;
};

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

bool is_selected(const Line &line, const LineSelection &selection)
{
    const std::vector<int> &wanted = selection.isotopologues;
    return (selection.molecule == 0 || line.molecule == selection.molecule) &&
           (wanted.empty() || std::ranges::find(wanted, line.isotopologue) != wanted.end()) &&
           std::max(line.wavenumber, 0.0) >= selection.wavenumber_min && line.wavenumber <= selection.wavenumber_max;
}

/// What came of one chunk.
struct Outcome {
    std::size_t lines = 0; ///< of text: all of them, or up to the one that failed
    std::exception_ptr failure;
};

class FileReader {
public:
    /// `recognise` is given the first record.
    FileReader(const FileRef &file, const LineSelection &selection,
               std::function<std::unique_ptr<Format>(std::string_view)> recognise, Own own = {})
        : file_(file), selection_(selection), recognise_(std::move(recognise)), own_(own),
          storage_(static_cast<std::size_t>(omp_get_max_threads())),
          batches_(std::min(chunks_per_thread * storage_.size(), most_chunks))
    {
    }

    void read_into(LineList &list, const Progress &progress, Warnings &warnings)
    {
        while (!at_end_) {
            for (const Outcome &outcome : parse_round()) account_for(outcome);
            list.append(batches_);
            progress.report(file_.fraction_read());
        }
        if (format_ == nullptr)
            warnings.add(text(file_.name(), " has no records"));
        else
            format_->warn(file_.name(), warnings);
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
            std::unique_lock lock(turn);
            const std::size_t at = next++;
            if (at >= batches_.size()) break;
            batches_[at].clear();
            try {
                const std::string_view chunk = read_chunk(outcomes[at]);
                const Format *format = format_.get();
                lock.unlock();
                parse_chunk(chunk, format, batches_[at], outcomes[at]);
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
        for (std::string_view rest = chunk; format_ == nullptr && !rest.empty();) {
            outcome.lines++;
            if (const std::string_view line = take_line(rest); is_record(line)) format_ = recognise_(line);
        }
        outcome.lines = 0;
        at_end_ = was_empty;
        return chunk;
    }

    void parse_chunk(std::string_view chunk, const Format *format, LineBatch &into, Outcome &outcome) const
    {
        // Neighbouring batches and outcomes share cache lines, so each is worked on in a local copy.
        LineBatch batch = std::move(into);
        std::size_t lines = 0;
        try {
            for (; !chunk.empty(); lines++) {
                const std::string_view record = take_line(chunk);
                if (!is_record(record)) continue;
                if (Line line; format->parse(record, line) && is_selected(line, selection_))
                    add_checked(batch, line, own_);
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
    std::function<std::unique_ptr<Format>(std::string_view)> recognise_;
    Own own_;
    std::vector<std::vector<char>> storage_; ///< one for each thread
    std::vector<LineBatch> batches_;
    std::unique_ptr<Format> format_;
    std::size_t lines_read_ = 0;
    bool at_end_ = false;
};

void check_selection(const LineSelection &selection)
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

void warn_of_missing(const LineList &list, const LineSelection &selection, Warnings &warnings)
{
    if (list.size() == 0) {
        warnings.add("no lines are selected, so the spectrum is zero");
        return;
    }
    for (const int wanted : selection.isotopologues)
        if (std::ranges::none_of(list.tally().species,
                                 [&](const auto &known) { return known.second.isotopologue->isotopologue == wanted; }))
            warnings.add(text("there are no lines of isotopologue ", wanted));
}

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

LineList read_lines(std::span<const std::string> paths, const LineSelection &selection, const Progress &progress,
                    Warnings &warnings)
{
    check_selection(selection);
    const std::vector<FileRef> files = files_of_lines(paths, warnings);
    LineList list;
    std::map<std::string, std::pair<ExomolSet, Species>> sets;
    for (std::size_t k = 0; k < files.size(); k++) {
        const FileRef &file = files[k];
        if (!plain_name(file).ends_with(".trans")) {
            const std::vector<std::string> extras = hapi_extras(file);
            FileReader(file, selection, [&](std::string_view first) {
                return recognise_record(first, extras, selection.broadener);
            }).read_into(list, progress.share(k, files.size()), warnings);
            continue;
        }
        const std::string stem = ExomolSet::stem_of(file);
        if (!sets.contains(stem)) {
            ExomolSet set(file, selection.broadener, warnings);
            const Species species = list.adopt(set.species());
            sets.try_emplace(stem, std::move(set), species);
        }
        const ExomolSet &set = sets.at(stem).first;
        FileReader(file, selection, [&](std::string_view) { return set.format(); },
                   {sets.at(stem).second, &set.species()->facts})
            .read_into(list, progress.share(k, files.size()), warnings);
    }
    if (!sets.empty() && list.tally().species.size() > 1)
        warnings.add(
            "an ExoMol set's intensities have no abundance in them, so each set will get the whole mole fraction");
    warn_of_missing(list, selection, warnings);
    std::vector<std::string> sources(paths.begin(), paths.end());
    if (!selection.broadener.empty()) sources.back() += ", with the widths for " + selection.broadener;
    list.finish(std::move(sources), warnings);
    return list;
}

LineList copy_lines(const trifid_line_arrays &arrays, Warnings &warnings)
{
    constexpr std::size_t batch_lines = 8192;
    LineList list;
    LineBatch batch;
    for (std::size_t at = 0; at < arrays.count; at++) {
        try {
            add_checked(batch, line_at(arrays, at));
        } catch (const RecordFault &fault) {
            throw Error(TRIFID_ERROR_ARGUMENT,
                        text("element ", at, " of the line arrays: ", fault.problem, "; correct it or leave it out"));
        }
        if (batch.size() == batch_lines || at + 1 == arrays.count) {
            list.append({&batch, 1});
            batch.clear();
        }
    }
    list.finish({"the caller's arrays"}, warnings);
    return list;
}

} // namespace trifid
