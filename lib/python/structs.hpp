// The members of the C API's structs, by name. Python sees each struct as a dict.
#pragma once

#include <trifid/trifid.h>

namespace binding {

#define PARENTHESES ()
#define RESCAN(...) RESCAN_4(RESCAN_4(RESCAN_4(RESCAN_4(RESCAN_4(RESCAN_4(RESCAN_4(__VA_ARGS__)))))))
#define RESCAN_4(...) RESCAN_1(RESCAN_1(RESCAN_1(RESCAN_1(__VA_ARGS__))))
#define RESCAN_1(...) __VA_ARGS__
#define VISIT_AGAIN() VISIT
#define VISIT(member, ...) \
    visit(#member, of.member); \
    __VA_OPT__(VISIT_AGAIN PARENTHESES(__VA_ARGS__))

#define STRUCT(name, ...) \
    template <class Visit> void members(trifid_##name &of, Visit visit) \
    { \
        RESCAN(VISIT(__VA_ARGS__)) \
    }
/// One that begins with its size.
#define SIZED(name, ...) \
    STRUCT(name, __VA_ARGS__) \
    inline void initialise(trifid_##name &of) \
    { \
        trifid_##name##_init(&of, sizeof of); \
    }

// clang-format off
STRUCT(backend_info, name, absence)
STRUCT(column, name, row_count, values)
STRUCT(comparison_row, report, setup_seconds, speedup, difference, index, value, reference, agrees)
STRUCT(device_info, id, backend, name, details, kind, compute_units, has_float64, memory_bytes)
STRUCT(fit_parameter, name, unit, value, uncertainty, is_at_bound, is_degenerate)
STRUCT(fit_summary, converged, message, iterations, covariance, residual_rms, reduced_chi_square, source)
STRUCT(isotopologue, molecule, isotopologue, formula, name, abundance, molar_mass_g, max_temperature_k)
STRUCT(level, isotopologue, state, quanta, energy_cm1)
STRUCT(parameter, name, type, is_array, is_written)
STRUCT(report, device, device_name, method, precision, seconds, transfer_seconds, fft)
STRUCT(specline, name, vacuum_angstrom)
STRUCT(species, isotopologue, line_count, wavenumber_min_cm1, wavenumber_max_cm1, intensity_sum_cm)
STRUCT(step, number, kernel, argument, index, extent, member, member_count, value, reference, difference, agrees)
STRUCT(view, data, type, rank, shape, strides)

SIZED(convolve_options, boundary, blanks, fill_value, convolve_blanks, infinity_is_data, no_normalize, no_flip,
      fits_axis, fits_channels, method, precision)
SIZED(cosmology_options, hubble_km_s_mpc, omega_matter, omega_lambda, omega_radiation)
SIZED(formula_options, derivative, real)
SIZED(frame, header, image, mask, uncertainty, flags, uncertainty_kind)
SIZED(kernel_options, name, file, real)
SIZED(line_arrays, count, molecule, isotopologue, wavenumber_cm1, intensity_cm, lower_state_energy_cm1,
      air_hwhm_cm1_atm, air_exponent, self_hwhm_cm1_atm, self_exponent, air_shift_cm1_atm)
SIZED(match_quality, difference, negative_weight, growth_error, least_amplitude, pixel_arcsec)
SIZED(observation, header, image, mask, uncertainty, flags, uncertainty_kind)
SIZED(pack_options, broadeners, broadener_count, with_quanta, memory_limit_bytes)
SIZED(pair_options, tolerance, folder)
SIZED(preparation, merged_lines, bytes, seconds)
SIZED(reduce_options, axes, axis_count, keep_axes, skip_nan, ddof)
SIZED(request_options, spelling)
// clang-format on

} // namespace binding
