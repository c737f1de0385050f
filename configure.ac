AC_PREREQ([2.69])
AC_INIT([Trifid], [0.2.0], [], [trifid])
AC_CONFIG_SRCDIR([lib/include/trifid/trifid.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability -Werror])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

given_CXXFLAGS=${CXXFLAGS+yes}
: "${CXXFLAGS=-O2}" "${ARFLAGS=cr}" "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS])
AC_PROG_CC
AC_PROG_CXX
AC_PROG_CXXCPP
AM_PROG_AR
LT_INIT([pic-only])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])
AC_LANG([C++])
dnl GCC spends a tenth of its time collecting its own garbage. With 2 GB for each core it can mostly leave that.
kilobytes=$(sed -n 's/^MemAvailable: *\(.*\) kB/\1/p' /proc/meminfo 2>/dev/null)
AS_IF([test -z "$given_CXXFLAGS" && test "${kilobytes:-0}" -gt $((2000000 * $(getconf _NPROCESSORS_ONLN)))],
    [AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#if !defined __GNUC__ || defined __clang__
#error
#endif]])], [CXXFLAGS="$CXXFLAGS --param=ggc-min-heapsize=786432"])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

CXX_STANDARD=-std=c++20
AC_SUBST([CXX_STANDARD])
saved_CXXFLAGS=$CXXFLAGS
CXXFLAGS="$CXX_STANDARD $CXXFLAGS"
AC_MSG_CHECKING([for C++20])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <charconv>
#include <span>]], [[char text[32]; std::to_chars(text, text + std::span(text).size(), 0.5);]])],
    [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([Trifid needs C++20: GCC 11, Clang 14, or later])])
AC_OPENMP
AS_IF([test "$ac_cv_prog_cxx_openmp" = unsupported], [AC_MSG_ERROR([Trifid needs OpenMP])])
dnl These take seconds to compile, so they are only looked for.
for header in CLI/CLI.hpp fast_float/fast_float.h nlohmann/json.hpp; do
    AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#if !__has_include(<$header>)
#error
#endif]])], [], [AC_MSG_ERROR([$header is missing; ./bootstrap installs or lists what Trifid needs])])
done
CXXFLAGS=$saved_CXXFLAGS

AC_SEARCH_LIBS([dlopen], [dl])
PKG_CHECK_MODULES([FFTW], [fftw3 fftw3f])
AC_CHECK_LIB([fftw3f_threads], [fftwf_make_planner_thread_safe], [FFTW_LIBS="-lfftw3_threads -lfftw3f_threads $FFTW_LIBS"],
    [AC_MSG_ERROR([FFTW's threads library is missing; build FFTW with --enable-threads])], [$FFTW_LIBS -lpthread])
PKG_CHECK_MODULES([EIGEN], [eigen3 >= 3.4])
PKG_CHECK_MODULES([WCSLIB], [wcslib >= 7])
AC_CHECK_HEADER([uniconv.h], [AC_SUBST([UNISTRING_LIBS], [-lunistring])],
    [AC_MSG_ERROR([libunistring's uniconv.h is missing; ./bootstrap installs or lists what Trifid needs])])
PKG_CHECK_MODULES([ZLIB], [zlib minizip])
AC_CHECK_HEADER([bzlib.h], [ZLIB_LIBS="$ZLIB_LIBS -lbz2"],
    [AC_MSG_ERROR([bzlib.h is missing; ./bootstrap installs or lists what Trifid needs])])
AC_CHECK_HEADER([xxhash.h], [],
    [AC_MSG_ERROR([xxhash.h is missing; ./bootstrap installs or lists what Trifid needs])])
PKG_CHECK_MODULES([TEST], [gtest_main libcerf cfitsio], [have_tests=yes tests_summary=yes],
    [have_tests=no tests_summary="no: pkg-config finds no GoogleTest, libcerf or CFITSIO"])
AM_CONDITIONAL([WITH_TESTS], [test $have_tests = yes])
TRIFID_CPU
AC_ARG_WITH([check-device], [AS_HELP_STRING([--without-check-device], [leave out the device that finds faults in kernels])])
AS_IF([test "$with_check_device" = no], [check_summary="no: left out by --without-check-device"],
    [check_summary=yes
     AC_DEFINE([TRIFID_WITH_CHECK], [1], [Whether the check device is built.])])
AM_CONDITIONAL([WITH_CHECK], [test "$with_check_device" != no])
TRIFID_OPENCL
TRIFID_CUDA
TRIFID_OPTIONAL([hdf5], [HDF5], [hdf5-serial hdf5], [opacity grids])
AS_IF([test $have_hdf5 = yes], [TRIFID_SHARED_NAME([HDF5], [hdf5], [H5open])])
TRIFID_OPTIONAL([curl], [CURL], [libcurl], [fetching data by name])
TRIFID_OPTIONAL([netcdf], [NETCDF], [netcdf], [the MT_CKD continuum])
AS_IF([test $have_netcdf = yes], [TRIFID_SHARED_NAME([NETCDF], [netcdf], [nc_close])])
TRIFID_OPTIONAL([mpi], [MPI], [mpi-c ompi-c mpich], [runs on a cluster])

dnl Looking for warnings lengthens the build, and they are of use only to those who change the code.
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [turn on compiler warnings, as errors])])
AS_IF([test "$enable_werror" = yes],
    [WARNINGS="-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Werror" CUDA_WARNINGS=--Werror=all-warnings])
AC_SUBST([WARNINGS])
AC_SUBST([CUDA_WARNINGS])

AC_ARG_ENABLE([merged-build],
    [AS_HELP_STRING([--disable-merged-build], [compile each source by itself: slower at first, and quicker after an edit])])
AM_CONDITIONAL([MERGED], [test "$enable_merged_build" != no])
AM_CONDITIONAL([NATIVE], [test "$cross_compiling" != yes])
AC_CONFIG_FILES([Makefile lib/trifid.pc])
AC_OUTPUT

AS_ECHO(["
Trifid $PACKAGE_VERSION
  prefix     $prefix
  libraries  shared: $enable_shared, static: $enable_static
  cpu        yes: OpenMP and FFTW; $cpu_summary
  check      $check_summary
  opencl     $have_opencl: $opencl_summary
  cuda       $have_cuda: $cuda_summary
  hdf5       $have_hdf5: $hdf5_summary
  curl       $have_curl: $curl_summary
  netcdf     $have_netcdf: $netcdf_summary
  mpi        $have_mpi: $mpi_summary
  tests      $tests_summary
"])
