/* What an instrument reads: mixtures of gases along a line of sight, through a slit, with derivatives and fits.
 *
 * Absorption coefficient, cross-section, optical depth and absorbance with no slit keep the contract of
 * <trifid/spectrum.h>. The other quantities, and all derivatives, are within `tolerance` of their greatest size. */
#ifndef TRIFID_MODEL_H
#define TRIFID_MODEL_H

#include <trifid/spectrum.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum trifid_quantity {
    TRIFID_QUANTITY_ABSORPTION_COEFFICIENT = 0, /* cm-1, of one layer */
    TRIFID_QUANTITY_CROSS_SECTION = 1,          /* cm2 for each molecule, of one layer with one absorbing gas */
    TRIFID_QUANTITY_OPTICAL_DEPTH = 2,
    TRIFID_QUANTITY_TRANSMITTANCE = 3,
    TRIFID_QUANTITY_EMISSIVITY = 4,   /* one less the transmittance; only in equilibrium */
    TRIFID_QUANTITY_RADIANCE = 5,     /* W/cm2/sr, for each unit of the axis */
    TRIFID_QUANTITY_ABSORBANCE = 6,   /* -log10 of the transmittance, after any slit */
    TRIFID_QUANTITY_TRANSIT_DEPTH = 7 /* the share of a star that a planet hides; only in a request */
} trifid_quantity;

typedef enum trifid_axis {
    TRIFID_AXIS_CM1 = 0, /* these three are in vacuum */
    TRIFID_AXIS_NM = 1,
    TRIFID_AXIS_UM = 2,
    TRIFID_AXIS_NM_AIR = 3, /* these two are in Ciddor's standard air, from 200 nm on */
    TRIFID_AXIS_UM_AIR = 4
} trifid_axis;

TRIFID_API trifid_status trifid_axis_convert(double value, trifid_axis from, trifid_axis to, double *converted,
                                             trifid_error *error);

typedef enum trifid_slit_shape {
    TRIFID_SLIT_NONE = 0,
    TRIFID_SLIT_GAUSSIAN = 1,
    TRIFID_SLIT_TRIANGULAR = 2,
    TRIFID_SLIT_TRAPEZOIDAL = 3,
    TRIFID_SLIT_SINC = 4, /* sin(x) / x, tapered to nothing from its 32nd zero to its 64th */
    TRIFID_SLIT_MEASURED = 5,
    TRIFID_SLIT_LORENTZIAN = 6, /* tapered to nothing from 64 widths to 128 */
    TRIFID_SLIT_VOIGT = 7       /* a Gaussian of slit_width and a Lorentzian of slit_top, tapered as that is */
} trifid_slit_shape;

/* In which a slit has the same shape all along the axis. */
typedef enum trifid_slit_unit {
    TRIFID_SLIT_CM1 = 0,
    TRIFID_SLIT_NM = 1,             /* in air, if the axis is */
    TRIFID_SLIT_RESOLVING_POWER = 2 /* a width is given as the wavenumber over it */
} trifid_slit_unit;

/* What it points to is copied. */
typedef struct trifid_model_options {
    size_t size;
    trifid_quantity quantity;
    trifid_axis axis;
    /* The axis runs from its least to its greatest value, in its own unit: by a step, by a factor
     * exp(1 / resolving_power) or, if both are 0, by a step that resolves the result. */
    double axis_min, axis_max, step, resolving_power;
    const double *points; /* in place of those four: ascending or descending */
    size_t point_count;
    /* Formulas, such as "CO" and "He". Each absorbs if there are lines of it, and broadens the others' lines. The rest
     * of a layer is the lists' own broadener. With none, the lines must be of one molecule. */
    const char *const *gases;
    size_t gas_count;
    double background_k;    /* of a black body behind the first layer; 0 for none */
    double wing_cut_cm1;    /* profiles are zero past this distance from their centres; 0 for no cut */
    trifid_slit_shape slit; /* for transmittance, absorbance, emissivity and radiance */
    trifid_slit_unit slit_unit;
    double slit_width; /* full, at half its height */
    double slit_top;   /* of a trapezoid; 0 as a resolving power is no flat top */
    /* What a sharp line is recorded as, at any scale. Unless the places span zero, they are taken from its centroid. */
    const double *slit_places, *slit_values;
    size_t slit_count;
    /* As in trifid_spectrum_options. Average sampling needs a step or a resolving power, and no slit. */
    double tolerance;
    trifid_method method;
    trifid_sampling sampling;
    trifid_progress_fn progress;
    void *progress_user;
    uint64_t memory_limit_bytes;
    trifid_line_profile profile;
    int mixes_lines; /* to first order, where the lists have the parameters */
} trifid_model_options;

TRIFID_API void trifid_model_options_init(trifid_model_options *options, size_t size);

/* The share of an isotopologue's molecules that are in one vibrational level of the ground electronic state. */
typedef struct trifid_population {
    int molecule, isotopologue; /* HITRAN's numbers; 0 matches any */
    int quanta[5];              /* as in trifid_level */
    double fraction;
} trifid_population;

/* A uniform stretch of a line of sight. In an array of these, every element has the same size. */
typedef struct trifid_layer {
    size_t size;
    double temperature_k;         /* by default 296; with 0 it follows rotational_k, in derivatives and fits too */
    double pressure_atm;          /* total; by default 1 */
    double length_cm;             /* by default 1 */
    const double *mole_fractions; /* one for each of the model's gases, or one if it names none. NULL is a pure gas, or
                                     for a cross-section a trace. */
    /* With any of these the gas is out of equilibrium, and the lines must have been loaded with their levels. A
     * temperature of 0 follows temperature_k, and levels with no population follow the vibrational temperature. */
    double vibrational_k, rotational_k;
    const trifid_population *populations;
    size_t population_count;
} trifid_layer;

TRIFID_API void trifid_layer_init(trifid_layer *layer, size_t size);

typedef enum trifid_variable_kind {
    TRIFID_VARIABLE_TEMPERATURE = 0, /* at constant pressure */
    TRIFID_VARIABLE_PRESSURE = 1,
    TRIFID_VARIABLE_MOLE_FRACTION = 2, /* at the cost of the rest of the gas */
    TRIFID_VARIABLE_LENGTH = 3,
    TRIFID_VARIABLE_VIBRATIONAL = 4,
    TRIFID_VARIABLE_ROTATIONAL = 5
} trifid_variable_kind;

typedef struct trifid_variable {
    trifid_variable_kind kind;
    int layer; /* from 0, or -1 for the same change in all of them */
    int gas;   /* of a mole fraction, from 0 */
} trifid_variable;

/* Keeps lines on a device, for spectra along any lines of sight. */
typedef struct trifid_model trifid_model;

/* `device` may be NULL for TRIFID_DEVICE, or else "auto". A list may hold several molecules. */
TRIFID_API trifid_status trifid_model_create(trifid_device *device, const trifid_lines *const *lists, size_t list_count,
                                             const trifid_model_options *options, trifid_model **model,
                                             trifid_error *error);
TRIFID_API void trifid_model_destroy(trifid_model *model);

/* `layers` holds one line of sight after another, each of `layer_count` layers from the farthest to the nearest. Each
 * becomes one of the spectrum's conditions, with a derivative along each variable. */
TRIFID_API trifid_status trifid_model_run(trifid_model *model, const trifid_layer *layers, size_t layer_count,
                                          size_t sight_count, const trifid_variable *variables, size_t variable_count,
                                          trifid_spectrum **spectrum, trifid_error *error);

/* As trifid_spectrum_plan_prepare, for the range of conditions that these layers span. Runs without derivatives use
 * it, and so do fits, as long as the range is not flat in a condition that they free. */
TRIFID_API trifid_status trifid_model_prepare(trifid_model *model, const trifid_layer *layers, size_t layer_count,
                                              trifid_preparation *preparation, trifid_error *error);

/* A run on several devices, as trifid_spectrum_compare does it. The derivatives' rows follow the conditions'. */
TRIFID_API trifid_status trifid_model_compare(const char *const *devices, size_t device_count,
                                              const trifid_lines *const *lists, size_t list_count,
                                              const trifid_model_options *options, const trifid_layer *layers,
                                              size_t layer_count, size_t sight_count, const trifid_variable *variables,
                                              size_t variable_count, trifid_comparison **comparison,
                                              trifid_spectrum **reference, trifid_error *error);

/* The data are matched by gain(axis) * model(axis - shift) + baseline(axis). */
typedef struct trifid_fit_options {
    size_t size;
    const double *data;   /* one for each of the model's points */
    const double *errors; /* their standard deviations; if NULL, all are alike, and are judged from the residual */
    const trifid_variable *variables;
    size_t variable_count;
    const double *least, *greatest; /* one for each variable, or NULL; the physical limits hold in any case */
    int gain_terms, baseline_terms; /* of Chebyshev series over the axis; none is a gain of 1 and a baseline of 0 */
    int fits_shift;
    int most_iterations; /* by default 100 */
} trifid_fit_options;

TRIFID_API void trifid_fit_options_init(trifid_fit_options *options, size_t size);

typedef struct trifid_fit_parameter {
    const char *name, *unit; /* such as "T" and "K" */
    double value;
    double uncertainty; /* one standard deviation; infinite if the data leave it open */
    int is_at_bound;
    int is_degenerate; /* the other parameters make its uncertainty over 30 times what it would be alone */
} trifid_fit_parameter;

typedef struct trifid_fit_summary {
    int converged;
    const char *message; /* why not, and what to try; else empty */
    int iterations;
    size_t parameter_count;
    const double *covariance; /* a square matrix */
    double residual_rms;
    double reduced_chi_square; /* NaN if no errors were given */
    const char *source;        /* of one of several scans: its file or column; else empty */
} trifid_fit_summary;

typedef struct trifid_fit trifid_fit;

/* Bounded least squares, from these layers as a start, for a model that was made with points. A fit that does not
 * converge is no error: its summary says so. */
TRIFID_API trifid_status trifid_model_fit(trifid_model *model, const trifid_layer *layers, size_t layer_count,
                                          const trifid_fit_options *options, trifid_fit **fit, trifid_error *error);
TRIFID_API void trifid_fit_destroy(trifid_fit *fit);
TRIFID_API const trifid_fit_summary *trifid_fit_describe(const trifid_fit *fit);
/* The variables, the shift, the gain's terms, and the baseline's. NULL when index is past the end. */
TRIFID_API const trifid_fit_parameter *trifid_fit_parameter_at(const trifid_fit *fit, size_t index);
/* Its three conditions are the data, the model and the residual, and its report is of the whole fit. Several spectra
 * follow one another, and a fourth condition has their numbers. NULL for a scan that could not be begun. */
TRIFID_API const trifid_spectrum *trifid_fit_spectrum(const trifid_fit *fit);
/* After a request's fit of an atmosphere's transmittance, and else NULL. At all of the data's points, it has the data
 * over that transmittance, their errors, and the transmittance. */
TRIFID_API const trifid_spectrum *trifid_fit_corrected(const trifid_fit *fit);
/* A request's scans, if it has several that share nothing, are each a fit of their own. NULL when index is past the
 * end. The whole has converged if they all have. Its parameters are the mean and the scatter over those that did, and
 * its spectrum is a table with a row for each scan. */
TRIFID_API const trifid_fit *trifid_fit_scan(const trifid_fit *fit, size_t index);
/* Writes the lines with their fitted parameters, as a CSV list in the layout of MATS. */
TRIFID_API trifid_status trifid_fit_save_lines(const trifid_fit *fit, const char *path, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
