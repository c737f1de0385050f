#include <stdio.h>
#include <trifid/trifid.h>
int main(int argc, const char **argv)
{
    trifid_error error;
    trifid_lines *lines;
    trifid_spectrum *k = NULL;
    trifid_conditions gas = {.size = sizeof gas, .temperature_k = 1500, .pressure_atm = 1, .mole_fraction = 0.01};
    trifid_spectrum_options grid;
    trifid_spectrum_options_init(&grid, sizeof grid);
    grid.wavenumber_min_cm1 = 2000, grid.wavenumber_max_cm1 = 2300, grid.step_cm1 = 0.01;
    if (trifid_lines_load(argv + 1, (size_t)argc - 1, NULL, &lines, &error) == TRIFID_OK &&
        trifid_spectrum_compute(NULL, lines, &grid, &gas, 1, &k, &error) == TRIFID_OK)
        printf("k(%.2f cm-1) = %.4f cm-1\n", trifid_spectrum_axis(k)[20316], trifid_spectrum_values(k, 0)[20316]);
    else
        fprintf(stderr, "%s\n", error.message);
    trifid_spectrum_destroy(k);
    trifid_lines_destroy(lines);
    return error.code != TRIFID_OK;
}
