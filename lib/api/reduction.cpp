// C entry points for <trifid/reduction.h>.
#include <trifid/reduction.h>

#include "api/array.hpp"
#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "request/reduction.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_product {
    explicit trifid_product(reduction::Product made) : product(std::move(made)), report(product.report)
    {
        for (const std::string &card : product.cards) header += card + std::string(fits_card - card.size(), ' ');
        for (const reduction::Catalog::Column &column : product.catalog.columns)
            columns.push_back({column.name.c_str(), column.values.size(), column.values.data(), nullptr});
    }
    reduction::Product product;
    ReportView report;
    std::string header;
    std::vector<trifid_column> columns;
};

namespace {

std::vector<reduction::FrameArrays> read_frames(const trifid_frame *frames, std::size_t count)
{
    const auto if_given = [](const trifid_array *array) {
        return array != nullptr ? std::optional(array->array) : std::nullopt;
    };
    std::vector<reduction::FrameArrays> read;
    for (const trifid_frame &frame :
         read_sized_array(frames, count, {}, TRIFID_END_OF(trifid_frame, uncertainty_kind), "trifid_frame")) {
        check_enum(frame.uncertainty_kind, TRIFID_UNCERTAINTY_INVERSE_VARIANCE, "trifid_uncertainty");
        Cards cards = cards_in(frame.header != nullptr ? frame.header : "");
        std::erase_if(cards, [](const std::string &card) { return is_among(trimmed(card), "  END "); });
        read.push_back({required(frame.image, "a frame's image").array, if_given(frame.mask),
                        if_given(frame.uncertainty), if_given(frame.flags), frame.uncertainty_kind, cards});
    }
    return read;
}

trifid_status run_reduction(const char *name, const char *task, trifid_device *device, const trifid_request *request,
                            const trifid_frame *frames, std::size_t count, trifid_product **product,
                            trifid_error *error)
{
    return create(product, error, [&](Warnings &warnings) {
        Settings settings = required(request, "request").settings;
        return std::make_unique<trifid_product>(
            reduction::reduce_requested(device != nullptr ? device->device : nullptr, name, settings,
                                        read_frames(frames, count), request->progress.named(task), warnings));
    });
}

} // namespace

void trifid_frame_init(trifid_frame *frame, size_t size)
{
    initialise(frame, size, {});
}

#define REDUCTION(name, task) \
    trifid_status trifid_##name(trifid_device *device, const trifid_request *request, const trifid_frame *frames, \
                                size_t frame_count, trifid_product **product, trifid_error *error) \
    { \
        return run_reduction(#name, task, device, request, frames, frame_count, product, error); \
    }
REDUCTION(stack, "stacking")
REDUCTION(warp, "warping")
REDUCTION(sky, "measuring the sky")
REDUCTION(filter, "filtering")
REDUCTION(detect, "detecting")
REDUCTION(deconvolve, "deconvolving")
#undef REDUCTION

trifid_status trifid_product_plane(const trifid_product *product, const char *name, trifid_array **plane,
                                   trifid_error *error)
{
    return create(plane, error, [&](Warnings &) {
        const std::string wanted = lower_case(&required(name, "name"));
        for (const auto &[kind, array] : required(product, "product").product.planes)
            if (wanted == reduction::plane_names[static_cast<std::size_t>(kind)])
                return std::make_unique<trifid_array>(array);
        refuse_argument(
            text("the product has no plane '", printable(name), "'; ask for it among the planes, and give no output"));
    });
}

const char *trifid_product_header(const trifid_product *product)
{
    return product != nullptr ? product->header.c_str() : nullptr;
}

const trifid_column *trifid_product_column(const trifid_product *product, size_t index)
{
    return product != nullptr ? element_or_null(product->columns, index) : nullptr;
}

const trifid_report *trifid_product_report(const trifid_product *product)
{
    return product != nullptr ? &product->report : nullptr;
}

void trifid_product_destroy(trifid_product *product)
{
    destroy(product);
}

trifid_status trifid_reduction_compare(const char *const *devices, size_t device_count, const char *name,
                                       const trifid_request *request, const trifid_frame *frames, size_t frame_count,
                                       trifid_comparison **comparison, trifid_product **reference, trifid_error *error)
{
    if (reference != nullptr) *reference = nullptr;
    return create(comparison, error, [&](Warnings &warnings) {
        Settings settings = required(request, "request").settings;
        const reduction::Task task =
            reduction::requested_task(&required(name, "name"), settings, read_frames(frames, frame_count), warnings);
        reduction::Product first;
        auto found = std::make_unique<trifid_comparison>(
            compare_task(choose_devices(elements_at(devices, device_count, "devices")), task, first,
                         request->progress.named("comparing"), warnings),
            tolerance_of(task));
        if (reference != nullptr) *reference = std::make_unique<trifid_product>(std::move(first)).release();
        return found;
    });
}
