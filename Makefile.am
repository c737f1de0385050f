# One make for the whole tree. Each folder's Module.am adds its part.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(srcdir)/lib/include -I$(srcdir)/lib -I$(srcdir)/kernels-common
AM_CXXFLAGS = $(CXX_STANDARD) $(OPENMP_CXXFLAGS) $(WARNINGS) -fvisibility=hidden -fno-math-errno
if SHARED
# Both libraries are made of the same position-independent objects, so each source is compiled once.
AM_LIBTOOLFLAGS = --tag=disable-static
endif

noinst_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = LICENSE README.md bootstrap doc pyproject.toml \
	build-aux/install-packages.sh build-aux/make_isotopologue_table.py

include kernels-common/Module.am
include backends/Module.am
include lib/Module.am
include lib/python/Module.am
include bin/Module.am
include tests/Module.am
