// What is done to one image: its kernel, or one for each plane, and the beam that it has afterwards.
#include "image/smoothing.hpp"

#include "array/slices.hpp"
#include "image/gaussian.hpp"
#include "image/resample.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// Each plane by itself.
Array resampled_planes(const Array &taps, const Matrix2 &onto)
{
    const Shape plane(taps.shape().end() - 2, taps.shape().end());
    std::vector<double> values;
    Shape shape = taps.shape();
    std::optional<Stamp> first;
    for (std::int64_t at = 0; at < element_count(taps.shape()); at += element_count(plane)) {
        const Stamp stamp = stamp_of(dense_view(&taps.elements<double>()[at], TRIFID_TYPE_FLOAT64, plane));
        if (!first) first = stamp;
        const Array made = resampled({stamp.pixels, first->x, first->y}, onto);
        std::ranges::copy(made.shape(), shape.end() - 2);
        require(element_count(shape) <= most_taps,
                "at the image's scale the kernel would pass the limit of 2^26 taps; crop it");
        std::ranges::copy(made.elements<double>(), std::back_inserter(values));
    }
    Array result(TRIFID_TYPE_FLOAT64, shape);
    std::ranges::copy(values, result.elements<double>().begin());
    return result;
}

/// The sum of a kernel of the image's rank over every axis but these two.
Array on_sky(const Array &kernel, const std::array<int, 2> &axes)
{
    std::vector<std::int64_t> lengths(kernel.shape().rbegin(), kernel.shape().rend()), strides = {1};
    lengths.push_back(1);
    for (const std::int64_t length : lengths) strides.push_back(strides.back() * length);
    Array sum(TRIFID_TYPE_FLOAT64, {lengths[axes[1]], lengths[axes[0]]});
    std::ranges::fill(sum.elements<double>(), 0);
    const auto index = [&](std::int64_t at, int axis) { return at / strides[axis] % lengths[axis]; };
    std::int64_t at = 0;
    for (const std::span<double> to = sum.elements<double>(); const double tap : kernel.elements<double>()) {
        to[index(at, axes[1]) * lengths[axes[0]] + index(at, axes[0])] += tap;
        at++;
    }
    return sum;
}

} // namespace

Profile KernelChoice::for_image(const Shape &shape, int axis, const World &world) const
{
    if (profile) return profile->make(profile_axes, axis, shape, world);
    if (!taps) refuse_argument("a beam needs an image with a header; give a FITS file, an HDU or an NDData");
    if (!scale || !world.scale || axis != 0 || taps->rank() < 2) return {*taps};
    const Matrix2 onto = scale->onto(*world.scale);
    const Shape plane(taps->shape().end() - 2, taps->shape().end());
    Profile made = {changes_nothing(onto, plane) ? *taps : resampled_planes(*taps, onto)};
    if (element_count(plane) == element_count(taps->shape())) made.axes = {world.sky_axes[0], world.sky_axes[1]};
    return made;
}

Section::Section(const Shape &image, const std::vector<int> &apart, std::int64_t number)
    : shape_(image), lengths_(image.rbegin(), image.rend()), indices_(image.size(), -1)
{
    for (const int axis : apart) {
        indices_[axis] = number % lengths_[axis];
        number /= lengths_[axis];
        shape_[shape_.size() - 1 - axis] = 1;
    }
    for (std::size_t axis = 0; axis < lengths_.size() && indices_[axis] < 0; axis++) together_ *= lengths_[axis];
}

void Section::in_image(const Run &run, const Pieces::Use &use) const
{
    for (std::int64_t done = 0, count = 0; done < run.count; done += count) {
        std::int64_t rest = run.in_image + done, first = 0, stride = 1;
        count = std::min(run.count - done, together_ - rest % together_);
        for (std::size_t axis = 0; axis < lengths_.size(); stride *= lengths_[axis++])
            first += stride * (indices_[axis] >= 0 ? indices_[axis]
                                                   : std::exchange(rest, rest / lengths_[axis]) % lengths_[axis]);
        use({first, run.in_buffer + done, count});
    }
}

ImageSmoothing::ImageSmoothing(const KernelChoice &choice, const ConvolveOptions &options, const Shape &shape,
                               const FitsHeader &header, Beams beams, const std::string &label, Warnings &warnings)
    : options_(options), shape_(shape), world_(header, shape, label), is_per_beam_(is_per_beam(header)),
      before_(std::move(beams))
{
    if (choice.is_beam) {
        aim_at_beam(choice.beam);
        return;
    }
    Shape unpolarized = shape;
    if (world_.stokes_axis >= 0) unpolarized[shape.size() - 1 - world_.stokes_axis] = 1;
    if (choice.scale && !world_.scale && !header.cards.empty() && options.axis == 0)
        warnings.add(text(label, " states no pixel scale, so it is taken to have the kernel's"));
    const Profile profile = choice.for_image(unpolarized, options.axis, world_);
    lay(profile);
    follow_beams(profile, warnings);
}

Array ImageSmoothing::on_axes(const Array &taps, const std::vector<int> &axes) const
{
    Shape laid(shape_.size(), 1);
    for (std::size_t k = 0; k < axes.size(); k++) {
        require(axes[k] < world_.rank, text(world_.label, " has too few axes for the kernel; use one with fewer"));
        laid[laid.size() - 1 - axes[k]] = taps.shape()[taps.shape().size() - 1 - k];
    }
    return reshaped(taps, laid);
}

void ImageSmoothing::lay(const Profile &profile)
{
    const int stokes = world_.stokes_axis >= 0 && length_of(world_.stokes_axis) > 1 ? world_.stokes_axis : -1;
    const std::string mixing = text("the kernel would mix the Stokes planes, on axis ", stokes + 1, " of ",
                                    world_.label, "; use one that does not reach along that axis");
    require(stokes < 0 || options_.axis != stokes + 1, mixing);
    if (profile.axes.empty()) {
        Shape unpolarized = shape_;
        if (stokes >= 0) unpolarized[shape_.size() - 1 - stokes] = 1;
        const std::vector<std::int64_t> laid = lay_kernel(unpolarized, profile.taps.shape(), options_.axis);
        kernel_ = reshaped(profile.taps, {laid.rbegin(), laid.rend()});
    } else {
        kernel_ = on_axes(profile.taps, profile.axes);
    }
    if (stokes < 0) return;
    const Shape &taps = kernel_->shape();
    require(taps[taps.size() - 1 - stokes] == 1, mixing);
    if (std::any_of(taps.begin(), taps.end() - 1 - stokes, [](std::int64_t length) { return length > 1; }))
        apart_ = {stokes};
}

void ImageSmoothing::take_planes_apart()
{
    if (!before_.is_table) return;
    for (int axis = 0; axis < world_.rank && channel_axis_ < 0 && before_.channels > 1; axis++)
        if (axis != world_.sky_axes[0] && axis != world_.sky_axes[1] && axis != world_.stokes_axis &&
            length_of(axis) == before_.channels)
            channel_axis_ = axis;
    const bool by_stokes = before_.polarizations > 1;
    if ((before_.channels > 1 && channel_axis_ < 0) ||
        (by_stokes && (world_.stokes_axis < 0 || length_of(world_.stokes_axis) != before_.polarizations)))
        throw Error(TRIFID_ERROR_FORMAT, text("the BEAMS table has ", before_.channels, " channels and ",
                                              before_.polarizations, " polarisations, but ", world_.label, " is ",
                                              shape_text(shape_), "; give it a row for each plane"));
    if (channel_axis_ >= 0) apart_.push_back(channel_axis_);
    if (by_stokes && std::ranges::count(apart_, world_.stokes_axis) == 0) apart_.push_back(world_.stokes_axis);
    std::ranges::sort(apart_);
}

void ImageSmoothing::aim_at_beam(const std::optional<Ellipse> &target)
{
    const std::vector<Ellipse> known = beams_to_smooth(before_, world_.label);
    require(world_.scale.has_value(),
            text(world_.label,
                 " has no celestial WCS or pixel scale, which a beam needs; add one, or give a kernel in pixels"));
    if (target) check_target(*target, known, world_.label);
    after_ = Beams{{target ? target : enclosing(known)}};
    take_planes_apart();
}

void ImageSmoothing::follow_beams(const Profile &profile, Warnings &warnings)
{
    if (!kernel_ || (before_.each.empty() && !is_per_beam_)) return;
    const Array sky = on_sky(*kernel_, world_.sky_axes);
    const bool spans_channels = element_count(sky.shape()) < element_count(kernel_->shape());
    const std::vector<Ellipse> known = before_.known();
    if (before_.is_table && spans_channels && !known.empty()) {
        constexpr double most_change = 1.1; // of a beam's area, between channels that are mixed
        const std::int64_t reach = element_count(kernel_->shape()) / element_count(sky.shape()) / 2;
        bool is_even = element_count(sky.shape()) == 1;
        for (std::int64_t at = 0; at < std::ssize(known); at++)
            for (const std::int64_t other : {at + 1, at + reach})
                if (other < std::ssize(known))
                    is_even =
                        is_even && std::abs(std::log(known[at].area() / known[other].area())) < std::log(most_change);
        require(is_even, text("the kernel would mix channels of ", world_.label,
                              " whose beams differ; smooth it to a common beam first"));
    }
    if (element_count(sky.shape()) == 1) return;
    if (known.empty()) {
        warnings.add(text(world_.label, " has a BUNIT per beam but no BMAJ, so its values are not rescaled to the new "
                                        "beam; add BMAJ and BMIN to its header"));
        return;
    }
    after_ = before_;
    const bool lies_on_sky = profile.gaussian && profile.taps.shape() == sky.shape();
    const std::optional<Ellipse> gaussian = profile.is_another_shape ? std::nullopt
                                            : lies_on_sky            ? profile.gaussian
                                                                     : gaussian_in(sky);
    if (gaussian && !world_.scale)
        warnings.add(text(world_.label, " has no celestial WCS or pixel scale, so its new beam is not known; its "
                                        "values stay those for the old one"));
    after_->is_gaussian = before_.is_gaussian && gaussian && world_.scale;
    if (!gaussian || !world_.scale || !after_->is_gaussian) return;
    for (std::optional<Ellipse> &beam : after_->each)
        if (beam) beam = *beam + gaussian->mapped(world_.scale->to_sky);
    if (is_per_beam_) take_planes_apart();
}

std::int64_t ImageSmoothing::section_count() const
{
    std::int64_t count = 1;
    for (const int axis : apart_) count *= length_of(axis);
    return count;
}

std::optional<Ellipse> ImageSmoothing::beam_of(const Beams &beams, const Section &section) const
{
    if (!beams.is_table) return beams.each[0];
    return beams.each[(beams.polarizations > 1 ? section.index_on(world_.stokes_axis) * beams.channels : 0) +
                      section.index_on(channel_axis_)];
}

Array ImageSmoothing::kernel(const Section &section) const
{
    if (kernel_) return *kernel_;
    // NOLINTBEGIN(bugprone-unchecked-optional-access): with no kernel there is a target beam, and so a scale
    const Ellipse target = *after_->each[0], wanted = target - beam_of(before_, section).value_or(target);
    const auto size = [&](double squared) { return squared > 1e-6 * target.minor_squared() ? std::sqrt(squared) : 0; };
    const Ellipse possible = Ellipse::of(size(wanted.major_squared()), size(wanted.minor_squared()), wanted.angle());
    return on_axes(gaussian_taps(possible.mapped(world_.scale->to_sky.inverse())),
                   {world_.sky_axes[0], world_.sky_axes[1]});
    // NOLINTEND(bugprone-unchecked-optional-access)
}

SectionProblem ImageSmoothing::section(std::int64_t number, Warnings &warnings) const
{
    const Section section(shape_, apart_, number);
    ConvolveOptions options = options_;
    options.axis = 0;
    for (const int axis : apart_)
        if (axis < 3) options.channels[axis] = 1;
    SectionProblem made = {section, pose(section.shape(), kernel(section).view(), options, warnings), false};
    if (!after_ || !after_->is_gaussian) return made;
    const std::optional<Ellipse> before = beam_of(before_, section), after = beam_of(*after_, section);
    if (before && after && is_per_beam_) made.problem.taps.scale *= after->area() / before->area();
    if (before || kernel_) return made;
    made.is_blank = true;
    warnings.add(text(before_.each.size() - before_.known().size(), " planes of ", world_.label,
                      " have no beam in its table, so they are made blank"));
    return made;
}

std::vector<std::string> ImageSmoothing::history() const
{
    std::vector<std::string> lines = {describe(options_)};
    if (!after_) return lines;
    if (!after_->is_gaussian) {
        lines.emplace_back("The beam is no longer Gaussian. The old one still gives the unit's area.");
        return lines;
    }
    lines.push_back(text(before_.is_table ? "Each plane's beam" : "The beam " + beam_text(before_.known()[0]),
                         after_->is_table ? " was widened" : " became " + beam_text(after_->known()[0]),
                         is_per_beam_ ? ", and the values grew with its area" : ""));
    return lines;
}

} // namespace trifid
