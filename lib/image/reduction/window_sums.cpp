// A kernel's plain sums over arrays on the device, by convolution's own plans, with zeros outside.
#include "image/reduction/window_sums.hpp"

#include "image/reduction/task.hpp"
#include "runtime/text.hpp"

namespace trifid::reduction {

PsfTaps::PsfTaps(const KernelChoice &choice, const InputImage &image, Warnings &warnings)
{
    ConvolveOptions options;
    options.precision = TRIFID_TYPE_FLOAT64;
    FitsHeader header = image.header; // whose beam, if it has one, is not being smoothed
    for (Cards *cards : {&header.cards, &header.primary_cards}) drop_cards(*cards, " BUNIT ");
    const ImageSmoothing smoothing(choice, options, image.shape, header, {}, image.label, warnings);
    const Array given = smoothing.kernel(Section(image.shape, {}, 0));
    const Size3 own = size_of(given.shape());
    if (own[2] > 1) check_is_cube(image);
    size = {own[0] | 1, own[1] | 1, own[2] | 1};
    taps.resize(volume(size));
    const std::vector<double> values = as_doubles(given.view());
    double positive = 0, negative = 0;
    for_each_run({{}, own}, size, [&](std::int64_t to, std::int64_t from, std::int64_t count) {
        for (std::int64_t k = 0; k < count; k++) {
            taps[to + k] = std::fmax(values[from + k], 0);
            positive += taps[to + k];
            negative -= std::fmin(values[from + k], 0);
        }
    });
    require(std::isnormal(positive) && negative < 0.1 * positive,
            "the kernel is no PSF, since it is empty, infinite or largely negative; give the image of a point source");
    if (negative > 1e-6 * positive)
        warnings.add(
            text("the kernel's negative values, ", number_text(100 * negative / positive, 2), "% of it, count as 0"));
    for (double &tap : taps) tap /= positive;
}

void WindowSums::run(const Array &from, Array &to, const Progress &progress)
{
    if (!plan_ || plan_->problem().shape != from.shape()) {
        ConvolveOptions options;
        options.boundary = TRIFID_BOUNDARY_FILL;
        options.blanks = TRIFID_BLANKS_FILL;
        options.normalizes = options.keeps_blanks = false;
        options.flips = flips_;
        options.precision = work_.precision;
        plan_.reset();
        plan_ = std::make_unique<ConvolvePlan>(
            work_.device, pose(from.shape(), dense_view(psf_.taps.data(), TRIFID_TYPE_FLOAT64, shape_of(psf_.size)),
                               options, work_.warnings));
    }
    work_.watch.stage("convolve");
    for (const std::string &method : plan_->run(from, nullptr, to, progress).methods)
        work_.watch.note_method(method.c_str());
}

} // namespace trifid::reduction
