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
EXTRA_DIST = LICENSE NEWS README.md CITATION.cff CONTRIBUTING.md bootstrap doc pyproject.toml \
	build-aux/install-packages.sh build-aux/make_afgl_table.py build-aux/make_global_numbers.py build-aux/make_isotopologue_table.py build-aux/merge-sources.sh \
	build-aux/install-conda-packages.sh build-aux/list-compile-commands.sh

include kernels-common/Module.am
include backends/Module.am
include lib/Module.am
include lib/python/Module.am
include bin/Module.am
include tests/Module.am
include tests/sanitizers/Module.am
include doc/Module.am

# merged/NAME.cpp is the files of NAME_sources, one after another. Compiling them together takes under half the time.
library_parts = spectrum sums fetch lines image reduction array api request fit opacity io runtime jobs optional interface cpu check opencl cuda
merged_parts = $(library_parts) program readers conformance unit cli hardening
# NAME_units is what the compiler is given. Automake must see each of these spelt out.
if MERGED
spectrum_units = merged/spectrum.cpp
sums_units = merged/sums.cpp
fetch_units = merged/fetch.cpp
lines_units = merged/lines.cpp
image_units = merged/image.cpp
reduction_units = merged/reduction.cpp
array_units = merged/array.cpp
api_units = merged/api.cpp
request_units = merged/request.cpp
fit_units = merged/fit.cpp
opacity_units = merged/opacity.cpp
io_units = merged/io.cpp
runtime_units = merged/runtime.cpp
jobs_units = merged/jobs.cpp
interface_units = merged/interface.cpp
cpu_units = merged/cpu.cpp
check_units = merged/check.cpp
opencl_units = merged/opencl.cpp
cuda_units = merged/cuda.cpp
program_units = merged/program.cpp
readers_units = merged/readers.cpp
conformance_units = merged/conformance.cpp
unit_units = merged/unit.cpp
cli_units = merged/cli.cpp
hardening_units = merged/hardening.cpp
else
spectrum_units = $(spectrum_sources)
sums_units = $(sums_sources)
fetch_units = $(fetch_sources)
lines_units = $(lines_sources)
image_units = $(image_sources)
reduction_units = $(reduction_sources)
array_units = $(array_sources)
api_units = $(api_sources)
request_units = $(request_sources)
fit_units = $(fit_sources)
opacity_units = $(opacity_sources)
io_units = $(io_sources)
runtime_units = $(runtime_sources)
jobs_units = $(jobs_sources)
interface_units = $(interface_sources)
cpu_units = $(cpu_sources)
check_units = $(check_sources)
opencl_units = $(opencl_sources)
cuda_units = $(cuda_sources)
program_units = $(program_sources)
readers_units = $(readers_sources)
conformance_units = $(conformance_sources)
unit_units = $(unit_sources)
cli_units = $(cli_sources)
hardening_units = $(hardening_sources)
endif
merge_sources = $(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/merge-sources.sh $(filter %.cpp,$^) >$@.new && \
	{ cmp -s $@.new $(@:.stamp=.cpp) || cp $@.new $(@:.stamp=.cpp); } && mv $@.new $@
EXTRA_DIST += $(foreach part,$(merged_parts),$($(part)_sources))
CLEANFILES += $(merged_parts:%=merged/%.cpp) $(merged_parts:%=merged/%.stamp)
# A file that comes out the same keeps its date, so that configuring again does not rebuild everything.
$(merged_parts:%=merged/%.cpp): %.cpp: %.stamp ; @:
$(merged_parts:%=merged/%.stamp): Makefile
	$(AM_V_at)$(merge_sources)
$(foreach part,$(merged_parts),$(eval merged/$(part).stamp: $(filter %.cpp,$($(part)_sources))))
merged-sources: $(merged_parts:%=merged/%.cpp)

# One set of flags under which any source can be read, by clangd or a linter.
reader_flags = $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) $(FFTW_CFLAGS) $(ZLIB_CFLAGS) $(WCSLIB_CFLAGS) $(EIGEN_CFLAGS:-I%=-isystem %) \
	$(OPENCL_CFLAGS) $(CUDA_CPPFLAGS) $(HDF5_CFLAGS) $(NETCDF_CFLAGS) $(CURL_CFLAGS) $(MPI_CFLAGS) $(python_flags) $(AM_CXXFLAGS) \
	-DTF_DOUBLE=0 -DTF_TABLE=baseline_float32
print-lint-flags:
	@echo $(reader_flags)
CLEANFILES += compile_commands.json
compile_commands.json: $(BUILT_SOURCES) Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/build-aux/list-compile-commands.sh $(srcdir) $(CXX) $(reader_flags) >$@.new && mv $@.new $@
.PHONY: merged-sources print-lint-flags
