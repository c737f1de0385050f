// An image with its mask, errors and flags, in a file or in arrays, that is brought to a device a region at a time.
#include "image/reduction/input_image.hpp"

#include "array/fits.hpp"
#include "array/slices.hpp"
#include "runtime/text.hpp"

namespace trifid::reduction {

/// One plane of an image: an array of three axes, or else a file's pixels.
struct PlaneSource {
    /// In `type`, on the device. Unless `must_own`, it may be a view of the array.
    [[nodiscard]] Array fetch(const Workspace &work, const Region &region, const Size3 &size, trifid_type type,
                              bool must_own) const
    {
        const bool is_words = !is_real(type);
        Array found =
            array ? part_of(*array, region) : Array(work.host, is_words ? pixels.type : type, shape_of(region.size));
        if (!array) {
            work.watch.stage("read");
            for_each_run(region, size, [&](std::int64_t first, std::int64_t at, std::int64_t count) {
                pixels.read(first, count, found.view().data + at * element_bytes(found.type()), found.type());
            });
        }
        if (!found.device().shares_memory_with(*work.device)) {
            work.watch.upload();
            const Array on_host = found.view().data != nullptr ? found : found.on_host();
            found = work.make(region.size, is_words ? on_host.type() : type);
            found.upload(on_host.view());
            must_own = false;
        }
        if (found.type() == type && !(must_own && array)) return found;
        work.watch.stage("prepare");
        const Array copy = work.make(region.size, type);
        assign(copy, found);
        return copy;
    }

    [[nodiscard]] trifid_type type() const { return array ? array->type() : pixels.type; }

    std::optional<Array> array;
    Pixels pixels = {};
    int role = Constants::PLANE_MASK;
    std::uint64_t bad_bits = 0;
};

namespace {

int role_of(trifid_uncertainty kind)
{
    return kind == TRIFID_UNCERTAINTY_STANDARD_DEVIATION ? Constants::PLANE_DEVIATION
           : kind == TRIFID_UNCERTAINTY_VARIANCE         ? Constants::PLANE_VARIANCE
                                                         : Constants::PLANE_WEIGHT;
}

Array in_three_axes(const Array &given, const Shape &shape, const std::string &name)
{
    check_same_shape(given.shape(), shape, name.c_str());
    require(!is_complex(given.type()), text(name, " is complex; give real numbers"));
    const Array dense = is_dense(given.view(), given.type()) ? given : converted(given, given.type());
    return dense.viewed_as(dense_view(nullptr, dense.type(), shape_of(size_of(shape))));
}

/// The same bits.
Array as_unsigned(const Array &words)
{
    View layout = words.view();
    if (!is_unsigned(layout.type)) layout.type = static_cast<trifid_type>(layout.type + 1);
    return words.viewed_as(layout);
}

} // namespace

struct InputImage::Readers {
    Readers() = default;
    Readers(std::shared_ptr<const InputFile> input, std::size_t group, const Blanking &blanking)
        : file(std::move(input)), mask(std::move(file->masks(blanking)[group]))
    {
        const Observation &all = images.emplace(*file, file->groups()[group], mask.get(), blanking).observation();
        values = {{}, all.science};
        if (mask) reals.push_back({{}, all.mask});
        for (const Uncertainty &one : all.uncertainties) reals.push_back({{}, one.pixels, role_of(one.kind)});
        for (const Flags &one : all.flags) flags.push_back({{}, one.pixels, 0, one.bad_bits});
    }

    std::shared_ptr<const InputFile> file;
    std::unique_ptr<FitsImage> mask;
    std::optional<FileObservation> images;
    PlaneSource values;
    std::vector<PlaneSource> reals, flags; ///< the first uncertainty gives the errors
};

InputImage::InputImage(const std::shared_ptr<const InputFile> &file, std::size_t group, const Blanking &blanking)
    : open_(std::make_shared<Readers>(file, group, blanking))
{
    const FitsImage &image = open_->images->science(); // NOLINT(bugprone-unchecked-optional-access)
    label = image.label();
    shape = image.shape();
    check_shape(shape, label.c_str());
    header = image.header();
    type = natural_type(image);
    number = image.hdu().number;
    is_model = file->is_whole() && file->groups()[group].like != number;
    if (card_number(image.hdu().cards, "ZBITPIX", card_number(image.hdu().cards, "BITPIX", 0)) > 0)
        quantum = std::abs(card_number(header.cards, "BSCALE", 1));
    describe(*open_);
    require(has_flags() || !blanking.bad_bits,
            text(label, " has no flags, such as a DQ HDU, for the bad bits to be in; leave them out, or give a mask"));
    Blanking kept = blanking;
    const bool masks_itself = blanking.mask == file->file();
    if (masks_itself) kept.mask = nullptr;
    reopen_ = [path = image.path(), hdu = file->is_whole() ? "" : text(number), group, kept, masks_itself,
               expected = shape] {
        const auto bytes = std::make_shared<FitsFile>(path);
        bytes->skip_datasums();
        const auto again = std::make_shared<InputFile>(FitsImage(bytes, hdu));
        require(group < again->groups().size() && again->members()[again->groups()[group].science].shape == expected,
                text(printable(path), " has changed since it was opened; try again"));
        return std::make_shared<Readers>(
            again, group, Blanking{masks_itself ? again->file() : kept.mask, kept.mask_hdu, kept.bad_bits});
    };
}

InputImage::InputImage(const FrameArrays &arrays, std::string its_label, std::uint64_t bad_bits)
    : label(std::move(its_label)), shape(arrays.image.shape()), header{arrays.cards, false, {}},
      type(real_type_for(arrays.image.type())), quantum(is_integer(arrays.image.type()) ? 1 : 0),
      home(arrays.image.shared_device())
{
    const auto readers = std::make_shared<Readers>();
    readers->values = {in_three_axes(arrays.image, shape, label)};
    if (arrays.mask) readers->reals.push_back({in_three_axes(*arrays.mask, shape, "the mask of " + label)});
    if (arrays.uncertainty)
        readers->reals.push_back(
            {in_three_axes(*arrays.uncertainty, shape, "the uncertainty of " + label), {}, role_of(arrays.kind)});
    if (arrays.flags) {
        require(is_integer(arrays.flags->type()), text("the flags of ", label, " are not integers; give integers"));
        readers->flags.push_back(
            {as_unsigned(in_three_axes(*arrays.flags, shape, "the flags of " + label)), {}, 0, bad_bits});
    }
    describe(*readers);
    open_ = readers;
}

void InputImage::describe(const Readers &readers)
{
    size = size_of(shape);
    for (const PlaneSource &one : readers.reals) has_errors = has_errors || one.role != Constants::PLANE_MASK;
    for (const PlaneSource &one : readers.flags) flags_type = std::max(flags_type, one.type());
}

Patch InputImage::read(const Workspace &work, const Region &region, bool wants_errors, bool wants_flags) const
{
    const std::shared_ptr<const Readers> from = readers();
    const auto blanks = [](const PlaneSource &one) {
        return one.role == Constants::PLANE_MASK || one.role == Constants::PLANE_WEIGHT;
    };
    const bool reads_flags =
        (wants_flags && has_flags()) || std::ranges::any_of(from->flags, std::identity(), &PlaneSource::bad_bits);
    const bool must_own = (wants_errors && has_errors) || reads_flags || std::ranges::any_of(from->reals, blanks);
    Patch patch = {from->values.fetch(work, region, size, work.precision, must_own)};
    const tf_index count = volume(region.size);
    for (const PlaneSource &one : from->reals) {
        const bool gives_errors = wants_errors && !patch.errors && one.role != Constants::PLANE_MASK;
        if (!gives_errors && !blanks(one)) continue;
        const Array plane = one.fetch(work, region, size, work.precision, true);
        work.watch.stage("prepare");
        work.launch(Kernel::frame_apply, flat_groups(count), patch.values, plane, count, one.role);
        if (gives_errors) patch.errors = plane;
    }
    if (!reads_flags) return patch;
    const Array all = work.zeros(region.size, TRIFID_TYPE_UINT64);
    for (const PlaneSource &one : from->flags) {
        const Array words = one.fetch(work, region, size, TRIFID_TYPE_UINT64, true);
        work.watch.stage("prepare");
        work.launch(Kernel::frame_apply_flags, flat_groups(count), patch.values, words, all, count,
                    tf_uint64{one.bad_bits});
    }
    if (wants_flags) patch.flags = all;
    return patch;
}

InputImage InputImage::kept_on(const Workspace &work, double reals, bool wants_errors, bool wants_flags) const
{
    if (work.device == work.host || home == work.device || volume(size) > work.preferred_pixels(reals)) return *this;
    const Patch whole = read(work, {{}, size}, wants_errors, wants_flags);
    InputImage kept({whole.values, {}, whole.errors, whole.flags}, label, 0);
    kept.shape = shape;
    return kept;
}

std::vector<double> InputImage::sample() const
{
    const std::shared_ptr<const Readers> from = readers();
    if (from->images) return sample_of(from->images->science());
    const Array &array = *from->values.array; // NOLINT(bugprone-unchecked-optional-access)
    if (array.view().data != nullptr) return sample_of(array.view());
    const std::int64_t count = volume(size), step = count / 1024 | 1;
    return as_doubles(sliced(reshaped(array, {count}), 0, 0, count, step).on_host().view());
}

std::shared_ptr<const InputFile> InputImage::file() const
{
    return readers()->file;
}

void InputImage::close()
{
    if (!reopen_ || !open_) return;
    // The first read of each plane checks its DATASUM, which need not be done again.
    alignas(double) std::byte pixel[sizeof(double)];
    for (const std::vector<PlaneSource> &planes : {{open_->values}, open_->reals, open_->flags})
        for (const PlaneSource &plane : planes) plane.pixels.read(0, 1, pixel, plane.type());
    open_.reset();
}

} // namespace trifid::reduction
