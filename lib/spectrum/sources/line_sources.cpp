// One list's lines on a device. It chooses the source that serves each request: loose lines, crowded columns, packed
// pages or a prepared list.
#include "spectrum/sources/line_sources.hpp"

namespace trifid {

LineSources::LineSources(Workspace &workspace, Absorber absorber, const SpectrumOptions &options)
    : workspace_(workspace), absorber_(std::move(absorber)), streamer_(workspace.device, options.memory_bytes),
      preparations_(workspace, streamer_, absorber_, options)
{
}

/// The first run uploads the lines, so that its report counts the transfer.
void LineSources::each_loose(const SumRequest &request, const UseLines &use)
{
    Device &device = workspace_.device;
    const std::shared_ptr<const LineList> &list = absorber_.lines.list;
    const double bytes = static_cast<double>(list->size()) * LooseLines::bytes_per_line;
    if (bytes <= std::min(streamer_.limit(), 2 * static_cast<double>(device.info().largest_buffer_bytes))) {
        request.watch.upload();
        if (!whole_) {
            const auto lines =
                device.resident<DeviceLines>(list.get(), [&] { return std::make_shared<DeviceLines>(device, list); });
            if (device.info().has_group_cache && bytes <= streamer_.limit() / 2)
                crowded_.emplace(workspace_, lines, streamer_.piece_bytes());
            whole_.emplace(lines);
        }
        return use(*whole_, request);
    }
    const auto each =
        std::max(static_cast<std::size_t>(streamer_.piece_bytes() / LooseLines::bytes_per_line), layer_lines);
    const std::size_t slices = (list->size() + each - 1) / each;
    std::vector<Streamer::Piece> pieces;
    for (std::size_t k = 0; k < slices; k++) {
        const std::size_t first = k * each, end = std::min(first + each, list->size());
        pieces.push_back({{Streamer::slice, first, end},
                          static_cast<double>(end - first) * LooseLines::bytes_per_line,
                          [=, &list](Device &loader) {
                              return std::make_shared<LooseLines>(loader, list->slices({{first, end}}));
                          },
                          [&, k](void *lines) {
                              use(*static_cast<LooseLines *>(lines), request.with(request.progress.share(k, slices)));
                          }});
    }
    streamer_.run(pieces, request.watch);
}

void LineSources::add(const SumRequest &request)
{
    if (absorber_.lines.catalogue().line_count() == 0) return;
    if (request.effort == Effort::usual) streamer_.begin_spectrum();
    if (Prepared *prepared = preparations_.serving(request))
        PackedPages(workspace_, streamer_, preparations_.packed()).add(request, prepared);
    else if (absorber_.lines.packed)
        PackedPages(workspace_, streamer_, *absorber_.lines.packed).add(request, nullptr);
    else
        each_loose(request, [&](LooseLines &lines, const SumRequest &part) {
            if (!crowded_ || !crowded_->add(part)) lines.add(workspace_, part);
        });
}

double LineSources::narrowest_hwhm(const SumRequest &request)
{
    double narrowest = HUGE_VAL;
    if (absorber_.lines.catalogue().line_count() == 0) return narrowest;
    if (absorber_.lines.packed || preparations_.holds(request.gas()))
        return PackedPages(workspace_, streamer_, preparations_.packed()).narrowest_hwhm(request);
    each_loose(request, [&](LooseLines &lines, const SumRequest &part) {
        const std::optional<double> bound = crowded_ ? crowded_->narrowest_hwhm(part) : std::nullopt;
        narrowest = std::min(narrowest, bound ? *bound : lines.narrowest_hwhm(workspace_, part));
    });
    return narrowest;
}

} // namespace trifid
