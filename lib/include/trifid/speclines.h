/* Rest wavelengths of common astronomical lines, and redshifts from them. Wavelengths are in angstroms.
 *
 * Only a name's letters and digits count, in any case: "[O III] 5007" is also "oiii_5007". Air is Ciddor's standard
 * air, in which there is no wavelength below 2000 angstroms. */
#ifndef TRIFID_SPECLINES_H
#define TRIFID_SPECLINES_H

#include <trifid/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trifid_specline {
    const char *name;
    double vacuum_angstrom;
} trifid_specline;

/* In order of wavelength. NULL when index is past the end. */
TRIFID_API const trifid_specline *trifid_specline_at(size_t index);

/* Where a line is seen at each redshift; 0 gives its rest wavelength. Here and below, NaN gives NaN. */
TRIFID_API trifid_status trifid_specline_observe(const char *name, int in_air, const double *redshifts, size_t count,
                                                 double *angstroms, trifid_error *error);
/* The redshift at which it is seen at each wavelength. */
TRIFID_API trifid_status trifid_specline_redshift(const char *name, int in_air, const double *angstroms, size_t count,
                                                  double *redshifts, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
