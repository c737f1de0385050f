/* Distances and ages for arrays of redshifts, in a Lambda-CDM universe. */
#ifndef TRIFID_COSMOLOGY_H
#define TRIFID_COSMOLOGY_H

#include <trifid/array.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Today's values. Each density is a fraction of the critical one, of at most 10, and curvature makes up the rest. The
 * defaults are a flat universe with the values of Planck 2018 (TT,TE,EE+lowE+lensing+BAO). */
typedef struct trifid_cosmology_options {
    size_t size;
    double hubble_km_s_mpc; /* 67.66 */
    double omega_matter;    /* 0.3111; not negative */
    double omega_lambda;    /* 0.6889 */
    double omega_radiation; /* 0; photons and massless neutrinos; not negative */
} trifid_cosmology_options;

TRIFID_API void trifid_cosmology_options_init(trifid_cosmology_options *options, size_t size);

typedef struct trifid_cosmology trifid_cosmology;

/* A universe that had no big bang, because it once stopped contracting, is an error. */
TRIFID_API trifid_status trifid_cosmology_create(const trifid_cosmology_options *options, trifid_cosmology **cosmology,
                                                 trifid_error *error);
TRIFID_API void trifid_cosmology_destroy(trifid_cosmology *cosmology);

typedef enum trifid_cosmic_quantity {
    TRIFID_COSMIC_COMOVING_DISTANCE_MPC = 0, /* along the line of sight */
    TRIFID_COSMIC_LUMINOSITY_DISTANCE_MPC = 1,
    TRIFID_COSMIC_ANGULAR_DIAMETER_DISTANCE_MPC = 2,
    TRIFID_COSMIC_AGE_GYR = 3
} trifid_cosmic_quantity;

/* The result is float64, on the redshifts' device; <trifid/operations.h> explains `into`. It is NaN for a redshift that
 * is NaN, above 1e10, or below -0.917; that limit is nearer to 0 in a universe whose expansion is about to stop. */
TRIFID_API trifid_status trifid_cosmology_evaluate(const trifid_cosmology *cosmology, trifid_cosmic_quantity quantity,
                                                   const trifid_array *redshifts, trifid_array *into,
                                                   trifid_array **result, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
