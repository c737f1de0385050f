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
EXTRA_DIST = LICENSE NEWS README.md bootstrap doc pyproject.toml \
	build-aux/install-packages.sh build-aux/make_afgl_table.py build-aux/make_global_numbers.py build-aux/make_isotopologue_table.py build-aux/merge-sources.sh

include kernels-common/Module.am
include backends/Module.am
include lib/Module.am
include lib/python/Module.am
include bin/Module.am
include tests/Module.am
include tests/sanitizers/Module.am

# merged/NAME.cpp is the files of NAME_sources, one after another. Compiling them together takes under half the time.
library_parts = spectrum fetch lines image array api request fit opacity io runtime jobs interface cpu check opencl cuda
library_parts += reduction
merged_parts = $(library_parts) program readers conformance unit cli hardening
merge_sources = $(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/merge-sources.sh $(filter %.cpp,$^) >$@.new && mv $@.new $@
EXTRA_DIST += $(foreach part,$(merged_parts),$($(part)_sources))
CLEANFILES += $(merged_parts:%=merged/%.cpp)
$(merged_parts:%=merged/%.cpp): Makefile
	$(AM_V_GEN)$(merge_sources)
$(foreach part,$(merged_parts),$(eval merged/$(part).cpp: $(filter %.cpp,$($(part)_sources))))
merged-sources: $(merged_parts:%=merged/%.cpp)
.PHONY: merged-sources
