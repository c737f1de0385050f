"""Run the examples of the README and the manual in the current folder: commands, Python, and pieces of C++.

tutorial.py follows the tasks and the tutorial, and the commands that build and install are what CI runs.
"""

import bz2
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from astropy.io import fits

import trifid

TOP = Path(sys.argv[1])
PAGES = [TOP / "README.md", *(page for page in sorted(TOP.glob("doc/*.md")) if page.name != "tutorial.md")]
#: What the pieces of C++ take for granted.
PRELUDE = """#include <trifid/arrays.hpp>
#include <trifid/reduction.hpp>
using namespace trifid;
int main() {
const Lines lines({"co.par"});
const SpectrumOptions options(2000, 2300, 0.01);
const Array x(TRIFID_TYPE_FLOAT32, {4}), y(TRIFID_TYPE_FLOAT32, {4});
"""


def make_inputs():
    trifid.example_co("co.par")
    Path("02_HITEMP2024.par.bz2").write_bytes(bz2.compress(Path("co.par").read_bytes()))
    sharp = np.pad(trifid.profile("gaussian:2"), 20)
    images = {"field": trifid.example_field(200, 200), "sharp": sharp, "blurry": trifid.convolve(sharp, "gaussian:3")}
    for name, image in {**images, "cube": np.random.default_rng(1).random((12, 20, 30))}.items():
        fits.writeto(f"{name}.fits", image)
    sky = {"CTYPE1": "RA---SIN", "CTYPE2": "DEC--SIN", "CDELT1": -1e-4, "CDELT2": 1e-4}
    for name, angle in ("radio", 20), ("other", 80):
        beam = {"BUNIT": "Jy/beam", "BMAJ": 0.002, "BMIN": 0.0015, "BPA": angle}
        fits.writeto(f"{name}.fits", images["field"], fits.Header(sky | beam))
    parts = {"SCI": images["field"], "ERR": np.ones((200, 200)), "DQ": np.eye(200, dtype="i2")}
    hdus = [fits.ImageHDU(part, fits.Header(sky | {"BUNIT": "adu"}), name) for name, part in parts.items()]
    fits.HDUList([fits.PrimaryHDU(), *hdus]).writeto("exposure.fits")
    sys.path.insert(0, str(TOP / "tests/python"))
    importlib.import_module("frames").write_dithers(Path())
    for example in TOP.glob("doc/examples/*.*"):
        Path(example.name).write_bytes(example.read_bytes())


def run(command):
    print("$", command, flush=True)
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)


def has_what_it_needs(command):
    needs = {"opencl": any(one.backend == "opencl" for one in trifid.devices())}
    needs |= dict.fromkeys(["trifid grid", "trifid batch"], b" grid " in subprocess.check_output(["trifid", "--help"]))
    return all(is_there for word, is_there in needs.items() if word in command)


def serve_names():
    """Data by name come from a server on loopback."""
    sys.path.insert(0, str(TOP / "tests/python"))
    from mirror import Mirror

    data = Path(os.environ["TRIFID_TEST_DATA"])
    os.environ.update(Mirror(data).environment(Path("cache").resolve()))
    sky = {"atmosphere": "us-standard", "altitude": 2.635, "airmass": 1.3, "slit": "gaussian:R=45000"}
    flux = trifid.spectrum(data / "lines/hapi/O2.data", (766, 769), 0.005, axis="nm-air", **sky).values
    cards = {"CTYPE1": "AWAV", "CUNIT1": "nm", "CRVAL1": 766, "CDELT1": 0.005}
    fits.writeto("star.fits", np.random.default_rng(1).normal(1000 * flux, 3), fits.Header(cards))


make_inputs()
serve_names()
commands, programs, pieces = 0, 0, []
for page in PAGES:
    text, names = page.read_text(), {}
    for command in re.findall(r"^    ((?:trifid|cc|gfortran) (?:.*\\\n)*.*)", text, re.MULTILINE):
        if "..." not in command and has_what_it_needs(command):  # with dots it is a synopsis
            run(command.replace("cuda", "check").replace("750nm 2500nm", "760nm 761nm"))
            commands += 1
    for language, block in re.findall(r"^```(\S+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(compile(block, page, "exec"), names)
            programs += 1
        elif language in ("cpp", "c++"):
            pieces.append(f"{{\n{block}}}\n")
        elif block.startswith("TF_KERNEL"):
            trifid.Kernel(block)
Path("pieces.cpp").write_text(PRELUDE + "".join(pieces) + "}\n")
run(f"{os.environ['CXX']} -std=c++17 pieces.cpp $(pkg-config --cflags --libs trifid) && ./a.out")
print(f"{commands} commands, {programs} programs in Python, and {len(pieces)} pieces of C++")
assert commands >= 20 and programs >= 4 and len(pieces) >= 3, "some examples were not found"
