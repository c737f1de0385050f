"""Arrays through the C API, on each device, against the real NumPy and Astropy.

Usage: arrays.py LIBRARY DEVICE...
"""

import ctypes as c
import itertools
import sys

import numpy as np
from astropy.cosmology import LambdaCDM
from scipy.integrate import quad

library = c.CDLL(sys.argv[1])
TYPES = "- float32 float64 int8 uint8 int16 uint16 int32 uint32 int64 uint64 complex64 complex128".split()  # noqa: SIM905
Lengths = c.c_int64 * 8
random = np.random.default_rng(1)


def struct(**members):
    return type("Struct", (c.Structure,), {"_fields_": list(members.items())})


View = struct(
    size=c.c_size_t, data=c.c_void_p, type=c.c_int, order=c.c_int, rank=c.c_int, shape=Lengths, strides=Lengths
)
Argument = struct(
    name=c.c_char_p, kind=c.c_int, array=c.c_void_p, integer=c.c_int64, real=c.c_double, reserved=c.c_double
)
Error = struct(code=c.c_int, causes=c.c_int, warnings=c.c_int, message=c.c_char * 1024, rest=c.c_char * (12 * 1024))
Universe = struct(size=c.c_size_t, hubble=c.c_double, matter=c.c_double, dark=c.c_double, radiation=c.c_double)
library.trifid_array_view.restype = c.POINTER(View)
library.trifid_array_argument.restype = Argument


def call(name, *arguments):
    error = Error()
    assert getattr(library, "trifid_" + name)(*arguments, c.byref(error)) == 0, error.message


def make(name, *arguments):
    handle = c.c_void_p()
    call(name, *arguments, c.byref(handle))
    return handle


def view_of(array):
    layout = array.ndim, Lengths(*array.shape), Lengths(*array.strides)
    return c.byref(View(c.sizeof(View), array.ctypes.data, TYPES.index(array.dtype.name), 0, *layout))


def put(device, array):
    return make("array_from_view", device, view_of(array), 0)


def get(handle):
    view = library.trifid_array_view(handle).contents
    array = np.empty(view.shape[: view.rank], TYPES[view.type])
    call("array_download", handle, view_of(array))
    return array


def expect(handle, expected, tolerance=0.0, floor=0.0):
    found = get(handle)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape), (found.dtype, expected.dtype, found.shape)
    if tolerance:
        np.testing.assert_allclose(found, expected, rtol=tolerance, atol=floor)
    else:
        np.testing.assert_array_equal(found, expected)


def sample(dtype, shape):
    if np.issubdtype(dtype, np.integer):
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype) | 1
    values = random.normal(size=shape) + 1j * random.normal(size=shape)
    return (values if dtype.startswith("complex") else values.real).astype(dtype)


def arithmetic(device):
    operations = [np.add, np.subtract, np.multiply, np.divide, np.minimum, np.maximum]
    for types in itertools.product(TYPES[1:], repeat=2):
        a, b = sample(types[0], (3, 1, 19)), sample(types[1], (2, 1))
        for code, operation in enumerate(operations[: 4 if "complex" in "".join(types) else 6]):
            arguments = [library.trifid_array_argument(None, put(device, array)) for array in (a, b)]
            expected = operation(a, b)
            tolerance = 0 if expected.dtype.kind in "iu" else 4 * np.finfo(expected.dtype).eps
            expect(make("array_combine", code, *arguments, None), expected, tolerance)


def slices(device):
    array = sample("int16", (3, 7))
    handle = put(device, array)
    ends = [-(2**63), -8, -7, -2, 0, 3, 6, 7, 2**63 - 1]
    for bounds in itertools.product(ends, ends, [-(2**63), -3, -1, 1, 2, 2**63 - 1]):
        if (expected := array[:, slice(*bounds)]).size > 0:
            expect(make("array_slice", handle, 1, *map(c.c_int64, bounds)), expected)


def repeats(device):
    for dtype, rank in zip(TYPES[1:], itertools.cycle([1, 2, 3, 5]), strict=False):
        shape, inner, outer = random.integers(1, 4, (3, rank))
        array = expected = sample(dtype, shape)
        for axis, count in enumerate(inner):
            expected = np.repeat(expected, count, axis)
        expect(make("array_repeat", put(device, array), Lengths(*inner), Lengths(*outer)), np.tile(expected, outer))


def transforms(device):
    array = sample("float64", (4, 6))
    for kind, transform in enumerate([np.fft.fftn, np.fft.ifftn, np.fft.rfftn, np.fft.irfftn]):
        given = array if kind == 2 else sample("complex128", (4, 4 if kind == 3 else 6))
        for axes in ([-1], [-2, -1]):
            found = make("array_fft", put(device, given), kind, len(axes), c.c_int64(0))
            expect(found, transform(given, axes=axes), 1e-14, 1e-14)


def age_in(peer, z):
    hubble_times = quad(lambda a: peer.inv_efunc(1 / a - 1) / a, 0, 1 / (1 + z), epsabs=0, epsrel=1e-12, limit=200)[0]
    return peer.hubble_time.value * hubble_times


def cosmology(device):
    redshifts = np.concatenate([[-0.01, 1e-4, 1100], 10 ** random.uniform(-3, 1.5, 12)])
    methods = ["comoving_distance", "luminosity_distance", "angular_diameter_distance", "age"]
    for densities in [(0.3111, 0.6889), (0.3, 0.5), (0.4, 0.9), (1, 0), (0.3, 1.7), (2.5, -0.5), (0.05, 0)]:
        # With no radiation Astropy uses elliptic integrals, which give half of Hubble's law for this one.
        for kelvin in (0, 2.7255) if densities != (2.5, -0.5) else (2.7255,):
            peer = LambdaCDM(67.66, *densities, Tcmb0=kelvin)
            options = Universe(c.sizeof(Universe), 67.66, *densities, peer.Ogamma0 + peer.Onu0)
            universe = make("cosmology_create", c.byref(options))
            for quantity, method in enumerate(methods):
                found = make("cosmology_evaluate", universe, quantity, put(device, redshifts), None)
                # Astropy integrates an age only to 1.5e-8 of the Hubble time, so its integrand is also used directly.
                floor = 1.5e-8 * peer.hubble_time.value if method == "age" else 0
                expect(found, getattr(peer, method)(redshifts).value, 1e-8, floor)
                if method == "age":
                    expect(found, np.array([age_in(peer, z) for z in redshifts]), 1e-10)


for device_name in sys.argv[2:]:
    opened = make("device_open", device_name.encode())
    for check in (arithmetic, slices, repeats, transforms, cosmology):
        with np.errstate(all="ignore"):
            check(opened)
        print(f"{device_name}: {check.__name__} agree")
