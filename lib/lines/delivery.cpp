// What every reader of lines does with its batches: tallies them, and hands them on.
#include "lines/delivery.hpp"

#include <omp.h>

namespace trifid {
namespace {

constexpr std::size_t chunks_per_thread = 4; // between appends, so that threads rarely wait for each other
constexpr std::size_t most_chunks = 128;

} // namespace

void deliver(std::span<const LineBatch> batches, const LineSink &sink)
{
    for (const LineBatch &batch : batches) {
        sink.catalogue.tally.add(batch.tally());
        sink.catalogue.add_collisions(batch.collisions);
    }
    sink.take(batches);
}

std::size_t batches_in_a_round()
{
    return std::min(chunks_per_thread * static_cast<std::size_t>(omp_get_max_threads()), most_chunks);
}

void note_coverage(std::span<const LineBatch> batches, const LineSelection &selection, const std::vector<bool> &lacking,
                   Catalogue &catalogue)
{
    for (std::size_t k = 0; k < lacking.size(); k++)
        for (const LineBatch &batch : batches)
            for (const auto &[species, count] : batch.tally().species) {
                Coverage &coverage = catalogue.coverage[{selection.partners[k], species}];
                (lacking[k] ? coverage.lacks : coverage.has) = true;
            }
}

} // namespace trifid
