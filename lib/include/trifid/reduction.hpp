// The C++17 wrapper's part for stacking, warping, the sky, filters, detection and deconvolution.
#ifndef TRIFID_REDUCTION_HPP
#define TRIFID_REDUCTION_HPP

#include <trifid/request.hpp>

namespace trifid {
inline namespace v1 {

/// Its arrays and its header must outlast it.
struct Frame : trifid_frame {
    explicit Frame(const Array &pixels, const char *cards = nullptr) : trifid_frame()
    {
        trifid_frame_init(this, sizeof(trifid_frame));
        image = pixels.get();
        header = cards;
    }
};

class Product : public Handle<trifid_product, trifid_product_destroy> {
public:
    /// `function` is trifid_stack, trifid_warp or the like.
    Product(decltype(trifid_stack) *function, const Request &request, const std::vector<Frame> &frames = {},
            const Device &device = Device())
    {
        create(function, device.get(), request.get(), frames.data(), frames.size());
    }
    explicit Product(trifid_product *adopted = nullptr) : Handle(adopted) {}

    [[nodiscard]] Array plane(const std::string &name = "image") const
    {
        return Array::made_by(trifid_product_plane, get(), name.c_str());
    }
    [[nodiscard]] const char *header() const { return trifid_product_header(get()); }
    [[nodiscard]] std::vector<trifid_column> columns() const { return collect(trifid_product_column, get()); }
    [[nodiscard]] const trifid_report &report() const { return *trifid_product_report(get()); }
};

class ReductionComparison : public Handle<trifid_comparison, trifid_comparison_destroy> {
public:
    ReductionComparison(const std::vector<std::string> &devices, const std::string &name, const Request &request,
                        const std::vector<Frame> &frames = {})
    {
        create([&](trifid_comparison **made, trifid_error *error) {
            trifid_product *first = nullptr;
            const trifid_status status =
                trifid_reduction_compare(detail::c_strings(devices).data(), devices.size(), name.c_str(), request.get(),
                                         frames.data(), frames.size(), made, &first, error);
            reference_ = Product(first);
            return status;
        });
    }

    [[nodiscard]] std::vector<trifid_comparison_row> rows() const { return collect(trifid_comparison_device, get()); }
    [[nodiscard]] const Product &reference() const { return reference_; }

private:
    Product reference_;
};

} // namespace v1
} // namespace trifid

#endif
