// Distances and ages in a Lambda-CDM universe, from tables that are integrated once on the host.
#pragma once

#include <trifid/cosmology.h>

#include "array/array.hpp"
#include "runtime/kernel_types.hpp"

namespace trifid {

class Cosmology {
public:
    explicit Cosmology(const trifid_cosmology_options &options);

    /// In float64, on the redshifts' device.
    Array evaluate(trifid_cosmic_quantity quantity, const Array &redshifts, const Array *into) const;

    /// A function of u = ln(1 + z), as REDSHIFT_TERMS terms for each piece.
    using Terms = std::vector<double>;

private:
    Float64::redshift_table range_ = {};
    Terms comoving_, transverse_; ///< in Mpc, divided by u so that small redshifts keep their digits
    Terms age_;                   ///< in Gyr; empty if the universe has no beginning
};

} // namespace trifid
