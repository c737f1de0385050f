dnl TRIFID_CPU: chooses the instruction sets that the kernels are compiled for, and sets cpu_summary.
AC_DEFUN([TRIFID_CPU], [
AC_ARG_WITH([cpu-arch],
    [AS_HELP_STRING([--with-cpu-arch=all|native], [instruction sets: all, or only the widest that this processor has @<:@all@:>@])],
    [], [with_cpu_arch=all])
AS_CASE([$with_cpu_arch,$host_cpu],
    [all,x86_64], [cpu_summary="baseline avx2 avx512"],
    [native,x86_64], [AC_RUN_IFELSE([AC_LANG_PROGRAM([[#define HAS __builtin_cpu_supports]], [[
        if (!HAS("avx2") || !HAS("fma")) return 0;
        return HAS("avx512f") && HAS("avx512dq") && HAS("avx512bw") && HAS("avx512vl") ? 12 : 11;]])],
        [cpu_summary=baseline],
        [AS_CASE([$?], [11], [cpu_summary=avx2], [12], [cpu_summary=avx512], [cpu_summary=baseline])],
        [AC_MSG_ERROR([a cross build cannot have --with-cpu-arch=native])])],
    [all,*|native,*], [cpu_summary=baseline],
    [AC_MSG_ERROR([--with-cpu-arch is '$with_cpu_arch'; give all or native])])
m4_foreach_w([cpu_set], [baseline avx2 avx512], [
AS_CASE([$cpu_summary],
    [*cpu_set*], [have_set=yes
        AC_DEFINE([TRIFID_WITH_]m4_toupper(cpu_set), [1], [Whether the CPU's kernels are built for this instruction set.])],
    [have_set=no])
AM_CONDITIONAL([WITH_]m4_toupper(cpu_set), [test $have_set = yes])])
])
