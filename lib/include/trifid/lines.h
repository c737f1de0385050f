/* Line lists: from files or the caller's arrays, with the masses and partition sums of their isotopologues. */
#ifndef TRIFID_LINES_H
#define TRIFID_LINES_H

#include <trifid/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trifid_isotopologue {
    int molecule, isotopologue; /* HITRAN's numbers; CO2's codes 0, A and B are 10, 11 and 12; 0 if it has none */
    const char *formula;        /* "CO2" */
    const char *name;           /* "(13C)(16O)2" */
    double abundance;
    double molar_mass_g;
    double max_temperature_k; /* of the built-in partition sum */
} trifid_isotopologue;

/* Every isotopologue that HITRAN lists, in its order. NULL when index is past the end. */
TRIFID_API const trifid_isotopologue *trifid_isotopologue_at(size_t index);

/* The built-in total internal partition sum, TIPS-2025. */
TRIFID_API trifid_status trifid_partition_sum(int molecule, int isotopologue, double temperature_k, double *sum,
                                              trifid_error *error);

typedef struct trifid_lines trifid_lines;

typedef struct trifid_load_options {
    size_t size;
    int molecule;             /* keep only this one; 0 keeps all */
    const int *isotopologues; /* keep only these; none keeps all */
    size_t isotopologue_count;
    double wavenumber_min_cm1; /* keep only lines in here, and so give up the others' wings; by default all */
    double wavenumber_max_cm1;
    trifid_progress_fn progress;
    void *progress_user;
    const char *broadener; /* a gas, such as "H2", whose widths in a HAPI table or ExoMol set replace air's */
} trifid_load_options;

TRIFID_API void trifid_load_options_init(trifid_load_options *options, size_t size);

/* Reads HITRAN, HITEMP, HAPI, CDSD, GEISA and ExoMol files into one list. They may be packed by gzip, bzip2 or zip. A
 * folder stands for the files in it, and "-" for the standard input. */
TRIFID_API trifid_status trifid_lines_load(const char *const *paths, size_t path_count,
                                           const trifid_load_options *options, trifid_lines **lines,
                                           trifid_error *error);

/* Lines in the caller's arrays, each of `count` elements, in any order and in HITRAN's units. They are copied. */
typedef struct trifid_line_arrays {
    size_t size;
    size_t count;
    const int *molecule;
    const int *isotopologue;
    const double *wavenumber_cm1;
    const double *intensity_cm; /* cm/molecule at 296 K, abundance included */
    const double *lower_state_energy_cm1;
    const double *air_hwhm_cm1_atm;
    const double *air_exponent;
    const double *self_hwhm_cm1_atm; /* NULL: the air width */
    const double *self_exponent;     /* NULL: the air exponent */
    const double *air_shift_cm1_atm; /* NULL: no shift */
} trifid_line_arrays;

TRIFID_API void trifid_line_arrays_init(trifid_line_arrays *arrays, size_t size);
TRIFID_API trifid_status trifid_lines_from_arrays(const trifid_line_arrays *arrays, trifid_lines **lines,
                                                  trifid_error *error);

TRIFID_API void trifid_lines_destroy(trifid_lines *lines);
TRIFID_API size_t trifid_lines_count(const trifid_lines *lines);

/* The lines of one isotopologue in a list. */
typedef struct trifid_species {
    const trifid_isotopologue *isotopologue;
    size_t line_count;
    double wavenumber_min_cm1, wavenumber_max_cm1;
    double intensity_sum_cm; /* at 296 K */
} trifid_species;

/* In HITRAN's order, and then ExoMol's sets. NULL when index is past the end. */
TRIFID_API const trifid_species *trifid_lines_species(const trifid_lines *lines, size_t index);

/* Replaces one isotopologue's partition sum, for plans made afterwards. The temperatures ascend and span 296 K.
 * Zero for `molecule` or `isotopologue` matches any, as long as exactly one in the list matches. */
TRIFID_API trifid_status trifid_lines_set_partition(trifid_lines *lines, int molecule, int isotopologue,
                                                    const double *temperatures_k, const double *sums, size_t count,
                                                    trifid_error *error);

/* The same from a text file of two columns, T and Q, such as HITRAN's q files and ExoMol's .pf. */
TRIFID_API trifid_status trifid_lines_load_partition(trifid_lines *lines, int molecule, int isotopologue,
                                                     const char *path, trifid_error *error);

/* Writes a carbon monoxide list in HITRAN's format, modelled from molecular constants, for trying Trifid out.
 * It goes to `path` or, if that is NULL, to `write`. */
TRIFID_API trifid_status trifid_example_co(const char *path, trifid_write_fn write, void *user, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
