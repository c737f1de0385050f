// One spectral line, in HITRAN's terms and units.
#include "lines/line.hpp"

#include "runtime/text.hpp"

namespace trifid {

std::string line_fault(const Line &line)
{
    struct Limit {
        const char *name;
        double Line::*value;
        double least, greatest;
    };
    static constexpr Limit limits[] = {
        {"the wavenumber", &Line::wavenumber, 0, highest_wavenumber},
        {"the intensity", &Line::intensity, 0, 1},
        {"the lower-state energy", &Line::lower_state_energy, -1e3, 1e7},
        {"the air width", &Line::air_hwhm, 0, 100},
        {"the self width", &Line::self_hwhm, 0, 100},
        {"the air exponent", &Line::air_exponent, -10, 10},
        {"the self exponent", &Line::self_exponent, -10, 10},
        {"the air shift", &Line::air_shift, -100, 100},
    };
#pragma GCC unroll 8
    for (const Limit &limit : limits) {
        const double value = line.*limit.value;
        if (!(value >= limit.least && value <= limit.greatest))
            return text(limit.name, " is ", value, ", and must be from ", limit.least, " to ", limit.greatest);
    }
    return {};
}

} // namespace trifid
