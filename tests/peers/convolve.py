"""Set `trifid convolve` against astconvolve, Astropy and the reference oracle, with Astropy reading every file."""

import argparse
import importlib.util
import struct
import subprocess
import sys
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from astropy import convolution
from astropy.io import fits

Array = Any
RANDOM = np.random.default_rng(1)


class Checks:
    def __init__(self, program: str, data: Path) -> None:
        self.program, self.images = program, data / "images"
        spec = importlib.util.spec_from_file_location("oracle", data.parent / "tools" / "convolve_oracle.py")
        assert spec and spec.loader
        self.oracle: Any = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.oracle)

    def trifid(self, image: Path | str, *words: str) -> Array:
        subprocess.run([self.program, "convolve", str(image), *words, "--output=trifid.fits"], check=True)
        return fits.getdata("trifid.fits").astype(float)

    def agree(self, label: str, got: Array, expected: Array, scale: Array, eps: float = 1e-5) -> None:
        assert got.shape == expected.shape, label
        assert np.array_equal(np.isnan(got), np.isnan(expected)), f"{label}: the blanks differ"
        excess = np.abs(got - expected) > eps * scale
        assert not excess.any(), f"{label}: {excess.sum()} pixels are wrong"

    def against_oracle(self, path: Path) -> None:
        plain = path
        if path.suffix == ".fz":  # Debian 12's Astropy loses the blanks of quantised tiles
            plain = Path(f"plain-{path.stem}")
            subprocess.run(["funpack", "-O", str(plain), str(path)], check=True)
        image = self.oracle.read(plain)[0]
        kernel = save_kernel((3, 5)).reshape((1,) * (image.ndim - 2) + (3, 5))
        got = self.trifid(path, "--kernel=kernel.fits")
        eps = 1e-10 if self.oracle.read("trifid.fits")[1]["BITPIX"] == -64 else 1e-5
        self.agree(path.name, got, self.oracle.convolve(image, kernel), self.oracle.convolve(abs(image), kernel), eps)

    def every_storage(self) -> None:
        for kind in ("u1", "i1", "i2", "u2", "i4", "u4", "i8", "f4", "f8"):
            counts = RANDOM.integers(0, 100, (4, 20, 30)).astype(kind)
            plain = fits.PrimaryHDU(counts)
            if kind in ("u1", "i2", "i4", "i8"):
                plain.header.update(BLANK=7, BSCALE=0.25, BZERO=-3.0)
            plain.writeto("stored.fits", overwrite=True)
            self.against_oracle(Path("stored.fits"))
        masked = fits.PrimaryHDU(RANDOM.integers(65530, 65536, (20, 30)).astype("u2"))
        masked.header["BLANK"] = 32767
        masked.writeto("masked.fits")
        subprocess.run(["fpack", "-p", "masked.fits"], check=True)
        self.against_oracle(Path("masked.fits.fz"))
        cube = RANDOM.integers(0, 1000, (5, 40, 50)).astype("i2")
        fits.PrimaryHDU(cube).writeto("cube.fits", overwrite=True)
        expected = self.trifid("cube.fits", "--kernel=box:3", "--kernel-axes=3")
        for packing in ("-r", "-g", "-h"):
            subprocess.run(["fpack", packing, "-t", "16,16,1", "-O", f"cube{packing}.fz", "cube.fits"], check=True)
            got = self.trifid(f"cube{packing}.fz", "--kernel=box:3", "--kernel-axes=3", "--memory-limit=30kB")
            self.agree(f"fpack {packing}", got, expected, expected)

    def against_astconvolve(self) -> None:
        kernel = save_kernel((5, 7))
        path = self.images / "gc_bolocam_gps.fits"
        scale = self.oracle.convolve(abs(self.oracle.read(path)[0]), kernel)
        for options, size in [
            ([], 1),
            (["--noedgecorrection"], 1),
            (["--nokernelflip"], 10),  # the scale is for the flipped kernel
            (["--noedgecorrection", "--nokernelnorm"], kernel.sum()),
            (["--numchannels=4,2"], 10),
            (["--numchannels=4,2", "--workoverch"], 1),
        ]:
            words = ["--hdu=0", "--kernel=kernel.fits", "--khdu=0", "--domain=spatial", "--numthreads=1", *options]
            self.agree(" ".join(options), self.trifid(path, *words), astconvolve(path, *words), size * scale)

        kernel = save_kernel((3, 5, 3))
        path = self.images / "l1448_13co.fits"
        words = ["--hdu=0", "--kernel=kernel.fits", "--khdu=0", "--domain=spatial", "--numchannels=1,1,1"]
        scale = self.oracle.convolve(abs(self.oracle.read(path)[0]), kernel)
        self.agree("cube", self.trifid(path, *words), astconvolve(path, *words, "--tilesize=20,20,20"), scale)

    def against_astropy(self) -> None:
        kernel = save_kernel((7, 5))
        path = self.images / "gc_bolocam_gps.fits"
        image = self.oracle.read(path)[0]
        cases: list[tuple[list[str], dict[str, Any]]] = [
            ([], {}),
            (["--boundary=extend", "--keep-blanks"], {"boundary": "extend", "preserve_nan": True}),
            (["--boundary=wrap", "--nokernelnorm"], {"boundary": "wrap", "normalize_kernel": False}),
            (["--blanks=fill", "--fill-value=2"], {"nan_treatment": "fill", "fill_value": 2}),
        ]
        for words, options in cases:
            got = self.trifid(path, "--kernel=kernel.fits", "--like=astropy", *words)
            expected, scale = (convolution.convolve(pixels, kernel, **options) for pixels in (image, abs(image)))
            self.agree(f"like Astropy {options}", got, expected, scale)
        sigma, path = 2, self.images / "gc_msx_e.fits"  # which has no beam to grow
        image = self.oracle.read(path)[0]
        got = self.trifid(path, f"--kernel=gaussian:{sigma * 2.35482}", "--like=astropy")
        gaussian = convolution.Gaussian2DKernel(sigma)
        self.agree("Gaussian", got, convolution.convolve(image, gaussian), convolution.convolve(abs(image), gaussian))

    def the_plot(self) -> None:
        image = RANDOM.normal(size=(512, 512))
        image[:100, :100], image[-1, -1] = 50, np.nan
        fits.PrimaryHDU(image).writeto("noise.fits", overwrite=True)
        self.trifid("noise.fits", "--kernel=box:9", "--plot=plot.png", "--memory-limit=1MB")
        picture = read_png(Path("plot.png").read_bytes())
        assert picture.shape == (512, 1032, 3)
        before, after = picture[:, :512], picture[:, -512:]
        assert before[-50, 50].tolist() == after[-50, 50].tolist() == [255] * 3, "the first row is not at the bottom"
        assert before[0, -1, 0] > before[0, -1, 1], "a blank is not red"
        assert after[100:300, :, 0].std() < before[100:300, :, 0].std() / 3, "the right is not the smoother"


def save_kernel(shape: tuple[int, ...]) -> Array:
    kernel = RANDOM.uniform(0.1, 1, shape).astype("f4")
    fits.PrimaryHDU(kernel).writeto("kernel.fits", overwrite=True)
    return kernel.astype(float)


def astconvolve(image: Path | str, *words: str) -> Array:
    Path("gnuastro.fits").unlink(missing_ok=True)
    subprocess.run(["astconvolve", str(image), *words, "--quiet", "--output=gnuastro.fits"], check=True)
    return fits.getdata("gnuastro.fits", 1).astype(float)  # --makekernel leaves rubbish after this HDU


def read_png(contents: bytes) -> Array:
    assert contents.startswith(b"\x89PNG\r\n\x1a\n")
    chunks, at = {}, 8
    while at < len(contents):
        end = at + 8 + int.from_bytes(contents[at : at + 4], "big")
        assert zlib.crc32(contents[at + 4 : end]) == int.from_bytes(contents[end : end + 4], "big")
        chunks[contents[at + 4 : at + 8]], at = contents[at + 8 : end], end + 4
    width, height = struct.unpack(">II", chunks[b"IHDR"][:8])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), "u1").reshape(height, 1 + width)
    return np.frombuffer(chunks[b"PLTE"], "u1").reshape(-1, 3)[rows[:, 1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # Astropy has much to say about real files' headers
    checks = Checks(arguments.program, arguments.data)
    paths = sorted(checks.images.glob("*.fits*"))
    if not paths:
        sys.exit("there are no images")
    for path in paths:
        checks.against_oracle(path)
    checks.every_storage()
    checks.against_astconvolve()
    checks.against_astropy()
    checks.the_plot()


if __name__ == "__main__":
    main()
