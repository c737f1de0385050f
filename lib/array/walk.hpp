// Lays strided arrays out as rows for the kernels of array/walk.h, and launches the element-wise ones.
#pragma once

#include <cstring>

#include "array/array.hpp"
#include "runtime/kernel_types.hpp"

namespace trifid {

/// An array of real numbers or integers, or one number, as a kernel finds it.
struct Operand {
    /// Broadcast to `shape`.
    Operand(const Array &array, const Shape &shape);
    /// `type` is float32, float64 or int64.
    template <class Number>
    Operand(Number value, trifid_type number_type, const Shape &shape) : type(number_type), strides(shape.size())
    {
        const auto store = [this](auto number) { std::memcpy(&bits, &number, sizeof number); };
        if (type == TRIFID_TYPE_FLOAT32)
            store(static_cast<float>(value));
        else if (type == TRIFID_TYPE_FLOAT64)
            store(static_cast<double>(value));
        else
            store(static_cast<tf_index>(value));
    }

    const Memory *memory = nullptr; ///< null for a number
    trifid_type type;
    std::int64_t first = 0;
    std::vector<std::int64_t> strides; ///< in elements, like `first`
    tf_index bits = 0;
};

using Walk = Float32::walk; ///< the same in both precisions, like the jobs

/// The integers that describe a launch's walks.
class WalkTable {
public:
    /// Orders the axes by the first operand's strides, and joins those that continue each other. Its rows lie along
    /// the first that has `least_width` elements, or else the longest.
    Walk add(const Shape &shape, std::span<const Operand> operands, std::int64_t least_width);
    /// How far apart an operand's elements lie along a row.
    [[nodiscard]] std::int64_t step(const Walk &walk, int operand) const;
    /// Whether the last walk's rows cut across some operand's, so that square tiles suit it.
    [[nodiscard]] bool crosses() const { return crosses_; }
    /// Good until the device's next.
    const Memory &upload(Device &device) const;

private:
    std::vector<tf_index> words_;
    bool crosses_ = false;
};

/// A kernel whose parameters are a table, a walk_job, a buffer for each operand, and then `more`.
struct Elementwise {
    Kernel kernel;
    Precision precision = Precision::float32;
    int operation = 0;
    std::span<const Argument> more = {};
    const Program *program = nullptr;

    /// The first operand is the output.
    void run(Device &device, const Shape &shape, std::span<const Operand> operands) const;
};

/// The precision in which arrays of `type` are computed. Throws if the device lacks it.
Precision precision_for(trifid_type type, const Device &device);

} // namespace trifid
