// A one-line formula, or its derivative, as one fused kernel that is compiled for each device at its first use.
#pragma once

#include "array/expression.hpp"
#include "array/user_kernel.hpp"

namespace trifid {

class Formula {
public:
    /// With a variable's name, it is the derivative with respect to that.
    Formula(const std::string &formula, const std::string &variable, trifid_type real);

    [[nodiscard]] const std::vector<std::string> &variables() const { return expression_.variables; }

    Array evaluate(std::span<const Value> given, const Array *into);

private:
    [[nodiscard]] trifid_type type_for(std::span<const Value> values) const;
    const Program &program_for(const std::shared_ptr<Device> &device, Precision precision);

    trifid_type real_; ///< or TRIFID_TYPE_AUTO
    std::string title_;
    Expression expression_;
    std::string source_;
    std::mutex mutex_;
    std::list<Compiled> compiled_[2]; ///< for each precision
};

} // namespace trifid
