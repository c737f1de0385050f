/* A program with its own signal handlers, floating-point mode, FFTW plans and OpenMP team. It opens the library, uses
 * each named device, and closes it, three times over; and fails if any of those has changed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <fftw3.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <trifid/trifid.h>

#define EXPECT(condition) expect(condition, #condition)
#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))

enum { SIDE = 200, TAPS = 31, THREADS = 3, TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
static const int signals[] = {SIGINT, SIGTERM, SIGFPE, SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGPIPE, SIGUSR1, SIGHUP};
static trifid_error error;

static void expect(int is_true, const char *what)
{
    if (is_true) return;
    fprintf(stderr, "not so: %s\n%s\n", what, error.message);
    _Exit(1);
}

static void handler(int number)
{
    _Exit(128 + number);
}

/* A flat image stays flat, and its blank stays blank. */
static void convolve(void *library, const char *name, trifid_convolve_method method)
{
    static float image[SIDE * SIDE], out[SIDE * SIDE], kernel[TAPS * TAPS];
    for (int k = 0; k < SIDE * SIDE; k++) image[k] = k == 777 ? NAN : 5;
    for (int k = 0; k < TAPS * TAPS; k++) kernel[k] = (float)(1 + k % 7);
    trifid_view views[3];
    CALL(trifid_view_init)(&views[0], sizeof *views, image, TRIFID_TYPE_FLOAT32, 2, (int64_t[]){SIDE, SIDE});
    CALL(trifid_view_init)(&views[1], sizeof *views, kernel, TRIFID_TYPE_FLOAT32, 2, (int64_t[]){TAPS, TAPS});
    CALL(trifid_view_init)(&views[2], sizeof *views, out, TRIFID_TYPE_FLOAT32, 2, (int64_t[]){SIDE, SIDE});
    const trifid_convolve_options options = {.size = sizeof options, .method = method};
    trifid_device *device;
    EXPECT(CALL(trifid_device_open)(name, &device, &error) == TRIFID_OK);
    EXPECT(CALL(trifid_convolve)(device, &views[0], &views[1], NULL, &options, &views[2], NULL, &error) == TRIFID_OK);
    CALL(trifid_device_destroy)(device);
    for (int k = 0; k < SIDE * SIDE; k++) EXPECT(k == 777 ? isnan(out[k]) : fabsf(out[k] - 5) < 5e-5F);
}

static void check_threads(void)
{
    int team = 0;
#pragma omp parallel reduction(+ : team)
    {
        volatile float tiny = 1e-38F;
        team += fegetround() == FE_UPWARD && fegetexcept() == TRAPS && tiny / 16 > 0;
    }
    EXPECT(team == THREADS && omp_get_max_threads() == THREADS);
}

int main(int argc, char **argv)
{
    for (size_t k = 0; k < sizeof signals / sizeof *signals; k++) signal(signals[k], handler);
    fftwf_complex *data = fftwf_alloc_complex(64);
    fftwf_plan plan = fftwf_plan_dft_1d(64, data, data, FFTW_FORWARD, FFTW_ESTIMATE);
    omp_set_num_threads(THREADS);
#pragma omp parallel
    {
        fesetround(FE_UPWARD);
        feenableexcept(TRAPS);
    }
    for (int round = 0; round < 3; round++) {
        void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        EXPECT(library != NULL);
        for (int k = 2; k < argc; k++) convolve(library, argv[k], TRIFID_CONVOLVE_FFT);
#pragma omp parallel
#pragma omp single
        convolve(library, "cpu", TRIFID_CONVOLVE_DIRECT);
        EXPECT(dlclose(library) == 0);

        check_threads();
        for (size_t k = 0; k < sizeof signals / sizeof *signals; k++) EXPECT(signal(signals[k], handler) == handler);
        for (int k = 0; k < 64; k++) data[k][0] = 1, data[k][1] = 0;
        fftwf_execute(plan);
        EXPECT(data[0][0] == 64);
    }
    fftwf_destroy_plan(plan);
    fftwf_free(data);
    return 0;
}
