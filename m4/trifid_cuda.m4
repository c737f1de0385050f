dnl TRIFID_CUDA: finds the CUDA Toolkit, and sets have_cuda, cuda_summary and the CUDA_* hooks.
AC_DEFUN([TRIFID_CUDA], [
AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [build the CUDA backend, with the toolkit in DIR @<:@if found@:>@])],
    [], [with_cuda=check])
AC_ARG_WITH([cuda-arch],
    [AS_HELP_STRING([--with-cuda-arch=LIST], [GPU architectures: a list such as 80,90, all, or native for the GPUs present @<:@native@:>@])],
    [], [with_cuda_arch=native])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [more flags for it, such as -ccbin g++-12])

have_cuda=no
cuda_summary="left out by --without-cuda"
AS_IF([test "$with_cuda" != no], [
    AS_CASE([$with_cuda],
        [yes|check], [cuda_path="$PATH:${CUDA_HOME:-/usr/local/cuda}/bin"],
        [cuda_path="$with_cuda/bin"])
    AC_PATH_PROG([NVCC], [nvcc], [], [$cuda_path])
    AS_IF([test -z "$NVCC"], [cuda_summary="nvcc was not found"], [_TRIFID_CUDA_TOOLKIT])
    AS_IF([test $have_cuda = no && test "$with_cuda" != check],
        [AC_MSG_ERROR([CUDA was asked for, but $cuda_summary])])
])
AS_IF([test $have_cuda = yes], [
    AC_DEFINE([TRIFID_WITH_CUDA], [1], [Whether the CUDA backend is built.])
    AC_DEFINE_UNQUOTED([TRIFID_CUDA_ARCH_FLAGS], ["$CUDA_ARCH_FLAGS"], [Here so that a change rebuilds the kernels.])
    AC_DEFINE_UNQUOTED([TRIFID_CUDA_LIBDIR], ["$cuda_libdir"], [The last place to look for cuFFT and NVRTC.])
], [CUDA_CPPFLAGS= CUDA_LIBS=])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_LIBS])
AC_SUBST([CUDA_ARCH_FLAGS])
AM_CONDITIONAL([WITH_CUDA], [test $have_cuda = yes])
])

AC_DEFUN([_TRIFID_CUDA_TOOLKIT], [
cuda_root=$(dirname "$(dirname "$(readlink -f "$NVCC")")")
cuda_libdir=$cuda_root/lib64
test -d "$cuda_libdir" || cuda_libdir=$cuda_root/lib
CUDA_LIBS="-lcudart_static -ldl -lrt -lpthread"
dnl A distribution's toolkit is on the compiler's own paths.
AS_IF([test "$cuda_root" != /usr], [
    CUDA_CPPFLAGS="-isystem $cuda_root/include"
    CUDA_LIBS="-L$cuda_libdir $CUDA_LIBS"
])

cuda_known=$("$NVCC" --list-gpu-code 2>/dev/null | sed -n 's/^sm_//p' | sort -n)
AS_CASE([$with_cuda_arch],
    [all], [cuda_archs=$cuda_known],
    [native], [cuda_archs=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d '. ' |
        grep -xF "$cuda_known" | sort -nu)],
    [cuda_archs=$(echo "$with_cuda_arch" | tr , ' ')])
cuda_arch=$(echo "$cuda_known" | sed 1q)
CUDA_ARCH_FLAGS=
cuda_names=
for cuda_arch in $cuda_archs; do
    CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$cuda_arch,code=sm_$cuda_arch"
    cuda_names="${cuda_names}sm_$cuda_arch, "
done
dnl A driver compiles PTX for any later GPU. It is for the last architecture, or with none for the oldest that nvcc knows.
CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$cuda_arch,code=compute_$cuda_arch"

AC_MSG_CHECKING([whether nvcc compiles a kernel, and static cudart links])
echo '__global__ void kernel(float *x) { *x = 1; }' >conftest.cu
trifid_saved_CPPFLAGS=$CPPFLAGS trifid_saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $CUDA_CPPFLAGS" LIBS="$CUDA_LIBS $LIBS"
AS_IF(["$NVCC" -std=c++17 $CUDA_ARCH_FLAGS $NVCCFLAGS -c conftest.cu -o conftest.cu.o >&AS_MESSAGE_LOG_FD 2>&1],
    [AC_LINK_IFELSE(
        [AC_LANG_PROGRAM([[#include <cuda_runtime_api.h>
#include <cufft.h>
#include <nvrtc.h>]], [[int count; return cudaGetDeviceCount(&count);]])],
        [have_cuda=yes cuda_summary="$NVCC, for ${cuda_names}PTX $cuda_arch"],
        [cuda_summary="cufft.h, nvrtc.h or libcudart_static.a is not in $cuda_root"])],
    [cuda_summary="$NVCC cannot compile a kernel (see config.log; NVCCFLAGS=-ccbin=g++-N picks its host compiler)"])
CPPFLAGS=$trifid_saved_CPPFLAGS LIBS=$trifid_saved_LIBS
rm -f conftest.cu conftest.cu.o
AC_MSG_RESULT([$have_cuda])
])
