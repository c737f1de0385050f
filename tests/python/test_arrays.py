"""Arrays, their exchange with NumPy, and the work on them, against NumPy and Astropy."""

import gc
import operator
import pickle
import weakref

import astropy.units as u
import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from astropy.io import fits
from numpy.testing import assert_allclose, assert_array_equal

import trifid

X = np.random.default_rng(1).normal(size=(4, 6, 5))


def test_numpy_views_an_array_on_the_cpu_and_outlives_it():
    array = trifid.Array(X, name="flux", unit="Jy")
    view = np.asarray(array)
    view[1, 2, 3] = 42
    assert array[1, 2, 3] == 42 and X[1, 2, 3] != 42
    assert (array.name, array.unit, array.device, array.shape) == ("flux", "Jy", "cpu", X.shape)
    del array
    gc.collect()
    assert_array_equal(view[0], X[0])


@pytest.mark.parametrize("dtype", ["f4", "f8", "i2", "u1", "i8", "c8"])
def test_dlpack_shares_both_ways(dtype):
    mine = np.arange(24).astype(dtype).reshape(4, 6)[:, ::2].T
    shared = trifid.from_dlpack(mine)
    back = np.from_dlpack(shared[1:])
    shared[2, 1] = 99
    assert mine[2, 1] == 99 and np.shares_memory(back, mine)
    del shared
    assert_array_equal(back, mine[1:])


class BeforeDlpackOne:
    def __init__(self, array):
        self.array, self.__dlpack_device__ = array, array.__dlpack_device__

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


@pytest.mark.parametrize("offer", [BeforeDlpackOne, lambda array: array])
def test_dlpack_keeps_memory_as_long_as_it_is_shared(offer):
    mine = np.arange(6.0)
    is_alive = weakref.ref(mine)
    shared = trifid.from_dlpack(offer(mine))
    back, untaken = np.from_dlpack(offer(shared)), shared.__dlpack__()
    del mine, shared
    assert is_alive() is not None and back[5] == 5
    del back
    assert is_alive() is not None
    del untaken
    assert is_alive() is None
    with pytest.raises(TypeError, match="__dlpack__"):
        trifid.from_dlpack([1.0])


def test_read_only_memory_stays_so():
    mine = X.copy()
    mine.flags.writeable = False
    shared = trifid.from_dlpack(mine)
    with pytest.raises(trifid.ArgumentError, match="read-only"):
        shared[0] += 1
    assert not np.asarray(shared).flags.writeable and not np.from_dlpack(shared).flags.writeable
    assert not trifid.from_dlpack(shared).writeable
    assert_array_equal(mine, X)


@pytest.mark.parametrize("key", [1, np.s_[::-1], np.s_[..., 2], np.s_[1:3, None, 4:0:-2], np.s_[-1, -1, -1]])
def test_indexing(device, key):
    assert_array_equal(np.asarray(trifid.Array(X, device)[key]), X[key])


def test_arithmetic_and_statistics(device):
    a = trifid.Array(X, device)
    assert_allclose(np.asarray((2 - a) * X[0] / 3 + a.T.T), (2 - X) * X[0] / 3 + X, rtol=1e-12)
    assert_array_equal(np.asarray(trifid.maximum(a, 0)), np.maximum(X, 0))
    assert_allclose(np.asarray(a.std((0, 2), ddof=1)), X.std((0, 2), ddof=1))
    assert_allclose([a.sum(), np.mean(a), a.min(), a.max()], [X.sum(), X.mean(), X.min(), X.max()])
    a[1] = 7
    a *= 2
    assert a.reshape(-1)[30] == 14
    assert_array_equal(np.asarray(pickle.loads(pickle.dumps(a))), np.asarray(a))


def test_units_follow_and_convert():
    length = trifid.Array([1.0, 2.0] * u.km, unit="m")
    assert_array_equal(np.asarray(length + [1, 1] * u.cm), [1000.01, 2000.01])
    assert u.Unit((length / trifid.Array([1.0, 2.0], unit="s")).unit) == u.m / u.s
    with pytest.raises(trifid.ArgumentError, match="convert"):
        length + trifid.Array([1.0, 2.0], unit="s")


def test_transforms_and_repeats(device):
    assert_allclose(trifid.fftn(X, device=device), np.fft.fftn(X), atol=1e-11)
    assert_allclose(trifid.ifftn(X, 1, device=device), np.fft.ifft(X), atol=1e-11)
    assert_allclose(trifid.irfftn(trifid.rfftn(X, 2), 2, length=5, device=device), X, atol=1e-11)
    assert_array_equal(trifid.repeat(X, (1, 2, 1), 2, device=device), np.tile(X.repeat(2, 1), (2, 2, 2)))
    assert_allclose(trifid.repeat_gradient(X, (1, 2, 1), device=device), X[:, ::2] + X[:, 1::2])


def test_formulas(device):
    got = trifid.elementwise("a*x + exp(y)", a=2, x=X, y=X[0], device=device)
    assert_allclose(got, 2 * X + np.exp(X[0]), rtol=1e-12)
    slope = trifid.elementwise("sin(x) * x", derivative="x")
    assert_allclose(np.asarray(slope(trifid.Array(X, device))), np.cos(X) * X + np.sin(X), atol=1e-12)
    with pytest.raises(trifid.SourceError):
        trifid.elementwise("x +* 2", x=X)


SCALE = """TF_KERNEL(scale, TF_IN(real) x, TF_OUT(real) y, real factor, tf_index n)
{
    TF_ITEMS(i, 64) {
        const tf_index at = TF_GROUP(0) * 64 + i;
        if (at < n) y[at] = factor * x[at];
    }
}"""


def test_a_kernel_writes_numpy_arrays_in_any_layout(device):
    kernel, x, y = trifid.Kernel(SCALE, device=device), np.arange(100, dtype="f4"), np.zeros(200, "f4")
    kernel(2, 64, x, y[::2], factor=3, n=100)
    assert_array_equal(y.reshape(-1, 2), np.c_[3 * x, 0 * x])
    assert [one.is_written for one in kernel.parameters] == [False, True, False, False]


def test_the_check_device_raises_for_a_fault():
    with pytest.raises(trifid.KernelError, match="100"):
        trifid.Kernel(SCALE, device="check")(2, 64, np.ones(100, "f4"), np.ones(100, "f4"), 3, 101)


def test_cosmology():
    z, universe = np.array([0.1, 1, 9]), FlatLambdaCDM(70, 0.3)
    ours = trifid.cosmology.Cosmology(70 * u.km / u.s / u.Mpc, 0.3)
    for name in ("comoving_distance", "luminosity_distance", "angular_diameter_distance", "age"):
        assert_allclose(getattr(ours, name)(z), getattr(universe, name)(z).value, rtol=1e-7)
    assert trifid.cosmology.age(0) == pytest.approx(FlatLambdaCDM(67.66, 0.3111).age(0).value)


def test_fits_files(tmp_path):
    trifid.Array(X).save(tmp_path / "x.fits", history="made here")
    assert_array_equal(fits.getdata(tmp_path / "x.fits"), X)
    assert_array_equal(np.asarray(trifid.read_fits(tmp_path / "x.fits")), X)


def test_no_unit_is_dropped():
    a = np.arange(1.0, 4)
    assert_allclose(trifid.Array(a) + 50 * u.percent, a + 0.5)
    assert trifid.cosmology.age(50 * u.percent) == trifid.cosmology.age(0.5)
    with pytest.raises(trifid.ArgumentError, match="km"):
        trifid.Array(a, unit="m")[:] = trifid.Array(a, unit="km")
    with pytest.raises(trifid.ArgumentError, match="unlike units"):
        trifid.elementwise("x + y", x=a * u.m, y=a * u.km)


@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge", "pow", "mod", "floordiv", "matmul"])
def test_operators_are_numpys(name, device):
    x, function = np.arange(1.0, 5), getattr(operator, name)
    array = trifid.Array(x, device)
    for ours, theirs in [((array, x[::-1]), (x, x[::-1])), ((x[::-1], array), (x[::-1], x)), ((array, array), (x, x))]:
        assert_array_equal(function(*ours), function(*theirs))


def test_numpys_protocols(device):
    array, rows = trifid.Array(np.arange(-2.0, 2), device, unit="Jy"), np.zeros((2, 4))
    assert (array == 0).tolist() == [False, False, True, False] and 1 in array and 7 not in array
    assert (abs(array).numpy().tolist(), abs(array).unit, (array**2).unit) == ([2, 1, 0, 1], "Jy", "Jy**2")
    assert abs(array).device == array.device
    row = rows[0]
    row += array
    assert rows.tolist() == [[-2, -1, 0, 1], [0] * 4]
    same = array
    array[array < 0] = 3
    array **= 2
    assert same is array and array[array > 0].tolist() == [9, 9, 1]
    assert_array_equal(np.sqrt(array), [3, 3, 0, 1])
    assert np.add.reduce(array) == 19 and array.astype(float, copy=False) is array
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray(array, np.float32, copy=False)


def test_units_survive():
    flux, array = [1, 3] * u.Jy, trifid.Array([2.0, 2], unit="Jy")
    assert_array_equal(trifid.minimum(flux, 2000 * u.mJy), [1, 2] * u.Jy, strict=True)
    assert trifid.minimum(flux, 2000 * u.mJy).unit == trifid.repeat(flux, 2).unit == u.Jy
    for result in trifid.repeat(array, 2), np.repeat(array, 2), np.minimum(array, flux), trifid.maximum(flux, array):
        assert result.unit == "Jy"
    assert (array > 1500 * u.mJy).all() and (flux.to("mJy") < array).tolist() == [True, False]
    total = flux.to("mJy") + array
    assert_allclose(u.Quantity(np.asarray(total), total.unit).to_value("Jy"), [3, 5])


def test_promotion_and_reshaping_are_numpys():
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    for work in (lambda a: a * np.float64(2), lambda a: a * 1j, lambda a: np.int64(3) + a, lambda a: a.T.reshape(6)):
        np.testing.assert_array_equal(work(trifid.Array(x)).numpy(), work(x), strict=True)
