/* What a gas makes of a line: its strength, centre and widths, each with its slope. */
#ifndef TF_SPECTRUM_LINE_PHYSICS_H
#define TF_SPECTRUM_LINE_PHYSICS_H

#include "spectrum/slopes.h"

/* A list's further columns are these for each partner gas, and then the numbers of the lower and upper levels. */
enum { PARTNER_HWHM, PARTNER_EXPONENT, PARTNER_SHIFT, PARTNER_COLUMNS };

/* As the list has them. log_intensity is log2 of S with the Boltzmann and stimulated-emission factors at 296 K divided
 * out, and `remainder` is what a float position lacks. */
typedef struct {
    vreal wavenumber, remainder, log_intensity, energy, shift, air_hwhm, self_hwhm, air_exponent, self_exponent;
    vint species;
} line_record;

typedef struct {
    tf_dual excess; /* log2 of the fuller level's population, over the lower one's in equilibrium */
    tf_dual gap;    /* ln of the fuller level's population over the other's */
} level_balance;

typedef struct {
    tf_dual log_strength; /* log2, before stimulated emission */
    tf_dual offset, lorentz;
    vreal gauss;
} line_shape;

TF_FUNCTION vreal further_column(TF_IN(float) more, gas_state gas, tf_index column, tf_index at)
{
    return TF_LOAD(more, column * gas.more_stride + at);
}

/* `departures` has log2 of each level's population over that in equilibrium, and then their slopes. */
TF_FUNCTION tf_dual departure_of(TF_IN(float) more, TF_IN(real) departures, gas_state gas, int is_upper, tf_index at)
{
    const vint level = tf_to_int(further_column(more, gas, gas.partners * PARTNER_COLUMNS + is_upper, at));
    return tf_dual_of(TF_GATHER(departures, gas.departures_start, level),
                      TF_GATHER(departures, gas.departures_start + gas.levels, level));
}

/* Emission is counted as the absorption that would give it beside the source's black body. */
TF_FUNCTION level_balance balance_of(vreal wavenumber, TF_IN(float) more, TF_IN(real) departures, gas_state gas,
                                     tf_index at)
{
    level_balance balance;
    balance.excess = tf_dual_constant(0);
    balance.gap = d_times(d_uniform(gas.boltzmann), wavenumber);
    if (gas.process == IN_EQUILIBRIUM) return balance;
    const tf_dual lower = departure_of(more, departures, gas, 0, at),
                  upper = departure_of(more, departures, gas, 1, at);
    const tf_dual photon = balance.gap, gap = tf_dual_add(photon, d_times(tf_dual_subtract(lower, upper), TF_LN2));
    if (gas.process == EMISSION) {
        const tf_dual hotter = tf_dual_subtract(d_uniform(gas.source_boltzmann), d_uniform(gas.boltzmann));
        balance.excess = tf_dual_add(upper, d_times(hotter, wavenumber * TF_LOG2_E));
        balance.gap = d_times(d_uniform(gas.source_boltzmann), wavenumber);
    } else if (gas.process == ABSORPTION) {
        balance.excess = lower;
        balance.gap = gap;
    } else {
        balance.excess = tf_dual_subtract(upper, d_times(photon, TF_LOG2_E));
        balance.gap = tf_dual_negate(gap);
    }
    balance.excess = tf_dual_select(balance.gap.value > 0, balance.excess, tf_dual_constant(TF_R(-1e30)));
    balance.gap = tf_dual_select(balance.gap.value > 0, balance.gap, tf_dual_constant(0));
    return balance;
}

/* The slope of the logarithm of a strength, once stimulated emission has left it 1 - exp(-gap). */
TF_FUNCTION vreal growth_of(tf_dual log_strength, tf_dual gap)
{
    const vreal net = tf_one_minus_exp(gap.value);
    return TF_LN2 * log_strength.slope + (1 - net) * gap.slope / TF_MAX(net, tf_splat(TF_R(1e-20)));
}

/* It is quicker if the temperature is known to be `moderate`, so that its power is within a float's range. */
TF_FUNCTION vreal width_per_atm(vreal hwhm, vreal exponent, gas_state gas, bool moderate)
{
    const vreal power = exponent * gas.log_temperature.value;
    return hwhm * (moderate ? tf_normal_exp2(power) : tf_quick_exp2(power));
}

TF_FUNCTION tf_dual collision_width(sloped_real pressure, vreal per_atm, vreal exponent, gas_state gas)
{
    return tf_dual_of(pressure.value * per_atm,
                      per_atm * (pressure.slope + (pressure.value * TF_LN2 * gas.log_temperature.slope) * exponent));
}

TF_FUNCTION tf_dual pressure_shift(vreal per_atm, gas_state gas)
{
    return tf_dual_of(gas.shift_pressure.value * per_atm, gas.shift_pressure.slope * per_atm + gas.drift.slope);
}

TF_FUNCTION sloped_real partner_pressure(TF_IN(real) table, gas_state gas, tf_index partner)
{
    const tf_index at = gas.table_start + PARTNER_ROW + 2 * partner;
    const sloped_real pressure = {table[at], table[at + 1]};
    return pressure;
}

/* What a further broadener adds. */
TF_FUNCTION void add_partner(line_shape *shape, sloped_real pressure, vreal hwhm, vreal exponent, vreal shift,
                             gas_state gas)
{
    shape->lorentz = tf_dual_add(shape->lorentz,
                                 collision_width(pressure, width_per_atm(hwhm, exponent, gas, false), exponent, gas));
    shape->offset = tf_dual_add(shape->offset, d_times(d_uniform(pressure), shift));
}

TF_FUNCTION vreal of_species(TF_IN(real) table, int row, vint species, gas_state gas)
{
    return TF_LOOK_UP(table, gas.table_start + row + gas.first_species, species - (int)gas.first_species,
                      (int)gas.species);
}

/* log2 of a strength in equilibrium, before stimulated emission. A species's log_scale is log2 of Q(296) / Q(T) times a
 * common scale that keeps strengths in range. */
TF_FUNCTION tf_dual equilibrium_strength(TF_IN(real) table, vint species, vreal log_intensity, vreal energy,
                                         gas_state gas)
{
    const tf_dual log_scale =
        tf_dual_of(of_species(table, SCALE_ROW, species, gas), of_species(table, SCALE_SLOPE_ROW, species, gas));
    return tf_dual_subtract(d_plus(log_scale, log_intensity),
                            d_times(d_times(d_uniform(gas.boltzmann), TF_LOG2_E), energy));
}

/* A plain gas has no partners, and a moderate temperature. */
TF_FUNCTION line_shape shape_of(const line_record *line, level_balance balance, TF_IN(float) more, TF_IN(real) table,
                                gas_state gas, tf_index at, bool is_plain)
{
    line_shape shape;
    shape.log_strength =
        tf_dual_add(equilibrium_strength(table, line->species, line->log_intensity, line->energy, gas), balance.excess);
    shape.offset = d_plus(pressure_shift(line->shift, gas), line->remainder);
    shape.lorentz = tf_dual_add(
        collision_width(gas.air_pressure, width_per_atm(line->air_hwhm, line->air_exponent, gas, is_plain),
                        line->air_exponent, gas),
        collision_width(gas.self_pressure, width_per_atm(line->self_hwhm, line->self_exponent, gas, is_plain),
                        line->self_exponent, gas));
    shape.gauss = line->wavenumber * of_species(table, DOPPLER_ROW, line->species, gas);
    for (tf_index partner = 0; !is_plain && partner < gas.partners; partner++) {
        const sloped_real pressure = partner_pressure(table, gas, partner);
        const tf_index first = partner * PARTNER_COLUMNS;
        if (pressure.value != 0 || pressure.slope != 0)
            add_partner(&shape, pressure, further_column(more, gas, first + PARTNER_HWHM, at),
                        further_column(more, gas, first + PARTNER_EXPONENT, at),
                        further_column(more, gas, first + PARTNER_SHIFT, at), gas);
    }
    return shape;
}

#endif
