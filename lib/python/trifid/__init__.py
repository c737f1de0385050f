"""Line-by-line molecular spectra and convolution, on CPUs and GPUs.

Bare numbers are in cm-1, K, atm and cm, and Astropy's quantities are converted. Work on arrays returns NumPy arrays,
unless an input is a `trifid.Array`.
"""

from . import _core, _hooks, cosmology, speclines
from ._arithmetic import maximum, minimum
from ._array import Array, empty, from_dlpack, read_fits, zeros
from ._compare import Comparison, compare
from ._convolve import ConvolvePlan, convolve, convolve_fits, example_field, profile
from ._device import Device, DeviceInfo, Report, Step, absent_backends, devices
from ._errors import (
    ArgumentError,
    CancelledError,
    DataError,
    DeviceError,
    Error,
    FileError,
    FormatError,
    InternalError,
    KernelError,
    NoDeviceError,
    OutOfMemoryError,
    SourceError,
    TrifidWarning,
)
from ._fetch import fetch
from ._fit import Fit, Scans, fit
from ._grid import grid
from ._hooks import progress
from ._instrument import Slit, convert_axis
from ._kernel import Formula, Kernel, Parameter, elementwise
from ._lines import Isotopologue, Level, Lines, Packer, Species, example_co, isotopologues, pack, partition_sum
from ._match import Match, match, match_psf
from ._operations import fftn, ifftn, irfftn, repeat, repeat_gradient, rfftn
from ._reduction import Frame, deconvolve, detect, filter, sky, stack, warp
from ._spectrum import Preparation, Spectrum, SpectrumPlan, spectrum
from ._table import read_table

__version__: str = _core.version()
__all__ = [
    "ArgumentError", "Array", "CancelledError", "Comparison", "ConvolvePlan", "DataError", "Device", "DeviceError",
    "DeviceInfo", "Error", "FileError", "Fit", "FormatError", "Formula", "Frame", "InternalError", "Isotopologue",
    "Kernel", "KernelError", "Level", "Lines", "Match", "NoDeviceError", "OutOfMemoryError", "Packer", "Parameter",
    "Preparation", "Report", "Scans", "Slit", "SourceError", "Species", "Spectrum", "SpectrumPlan", "Step",
    "TrifidWarning", "absent_backends", "compare", "convert_axis", "convolve", "convolve_fits", "cosmology",
    "deconvolve", "detect", "devices", "elementwise", "empty", "example_co", "example_field", "fetch", "fftn", "filter",
    "fit", "from_dlpack", "grid", "ifftn", "irfftn", "isotopologues", "match", "match_psf", "maximum", "minimum",
    "pack", "partition_sum", "profile", "progress", "read_fits", "read_table", "repeat", "repeat_gradient", "rfftn",
    "sky", "speclines", "spectrum", "stack", "warp", "zeros",
]  # fmt: skip

_hooks.install()
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
