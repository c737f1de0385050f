"""Makes the manylinux wheel, on Debian or Ubuntu: make_wheel.py TARBALL FOLDER

It is the wheel that pip builds, with neither CUDA nor MPI, and with the libraries that it needs and their licences.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

OPTIONS = "--without-cuda --without-mpi --with-opencl --with-hdf5 --with-curl --with-netcdf --with-cpu-arch=all"

# The licences of others' code in the wheel. GPL 3 accommodates them all, so check that of any that you add.
# Libraries are known by their names, and what is compiled in by its Debian package.
LIBRARIES = {
    "libaec": "BSD-2-Clause",
    "libbz2": "bzip2-1.0.6",
    "libfftw3": "GPL-2.0-or-later",
    "libfftw3_threads": "GPL-2.0-or-later",
    "libfftw3f": "GPL-2.0-or-later",
    "libfftw3f_threads": "GPL-2.0-or-later",
    "libgomp": "GPL-3.0-or-later WITH GCC-exception-3.1",
    "libminizip": "Zlib",
    "libsz": "BSD-2-Clause",
    "libunistring": "LGPL-3.0-or-later",
    "libwcs": "LGPL-3.0-or-later",
}
COMPILED_IN = {
    "libcli11-dev": "BSD-3-Clause",
    "libeigen3-dev": "MPL-2.0",
    "libfast-float-dev": "MIT",
    "libhdf5-dev": "BSD-3-Clause",
    "libvkfft-dev": "MIT",
    "libxxhash-dev": "BSD-2-Clause",
    "nlohmann-json3-dev": "MIT",
}
NOTICE = """\
Trifid's own code is under the BSD 3-Clause licence, in LICENSE. This wheel joins it with FFTW and the other libraries
below, so the wheel as a whole may be given away only under the GNU GPL, version 3 or later, in common-licenses/GPL-3.
Whoever gives it away must also offer its source: Trifid's tarball, and these source packages of {system}
('apt-get source NAME=VERSION'). Each one's terms are in the file named beside it.

{packages}
"""

# HDF5's static library was compiled for programs, which have their own copies of these two variables.
HDF5_STREAMS = """
#include <stdio.h>
extern FILE *__real_stdout, *__real_stderr;
__attribute__((visibility("hidden"))) FILE *__wrap_stdout, *__wrap_stderr;
__attribute__((constructor)) static void copy(void) { __wrap_stdout = __real_stdout, __wrap_stderr = __real_stderr; }
"""


def run(*command: str | Path, **environment: str) -> str:
    done = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{command[0]} failed. './bootstrap --packages' installs what a wheel needs.")
    return done.stdout.strip()


def only(folder: Path, pattern: str = "*") -> Path:
    (found,) = folder.glob(pattern)
    return found


def link_hdf5(work: Path) -> Path:
    """HDF5 without its driver for Amazon S3, which would bring libcurl and thirty more libraries."""
    archive = run("cc", "-print-file-name=libhdf5_serial.a")
    symbols = run("nm", "--defined-only", "--extern-only", "--quiet", archive)
    wanted = [name for name in re.findall(r" T (H5[A-Z]*[a-z]\w*)", symbols) if "ros3" not in name]
    streams, library = work / "streams.c", work / "libhdf5_trifid.so"
    streams.write_text(HDF5_STREAMS)
    flags = f"-Wl,-Bsymbolic,--no-undefined,--wrap=stdout,--wrap=stderr,-soname,{library.name}"
    inputs = [*(f"-u{name}" for name in wanted), str(streams), archive, "-lsz", "-lz", "-lm"]
    run("cc", "-shared", "-fPIC", flags, *inputs, "-o", library)
    return library


def unpack(wheel: Path, folder: Path) -> Path:
    run("wheel", "unpack", wheel, "--dest", folder)
    wheel.unlink()
    return only(folder)


def owners(tree: Path, loaded: list[str]) -> dict[str, str]:
    """The licence of each package with code in the wheel. auditwheel has put a hash in each library's name."""
    packages = dict(COMPILED_IN)
    for library in (tree / "trifid.libs").iterdir():
        name = library.name.split("-")[0]
        if name not in LIBRARIES:
            sys.exit(f"The wheel would carry {library.name}. Check its licence, and add it to LIBRARIES in {__file__}.")
        original = Path(next(path for path in loaded if Path(path).name.startswith(f"{name}.so"))).resolve()
        packages[run("dpkg-query", "--search", f"*/{original.name}").split(":")[0]] = LIBRARIES[name]
    return packages


def add_licences(tree: Path, packages: dict[str, str]) -> None:
    folder = only(tree, "*.dist-info") / "licenses"
    (folder / "common-licenses").mkdir()
    rows, common = [], {"GPL-3", "MPL-2.0"}
    for package in sorted(packages):
        terms = Path(f"/usr/share/doc/{package}/copyright").read_text()
        (folder / f"{package}.txt").write_text(terms)
        common.update(re.findall(r"common-licenses/([\w.-]*\w)", terms))
        source = run("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}\n", package).split()[0]
        rows.append(f"{source:<40} {package}.txt")
    for text in Path("/usr/share/common-licenses").iterdir():
        if text.name in common:
            shutil.copy(text, folder / "common-licenses")
    system = run("sh", "-c", '. /etc/os-release && echo "$PRETTY_NAME"')
    (folder / "NOTICE").write_text(NOTICE.format(system=system, packages="\n".join(rows)))

    metadata = folder.with_name("METADATA")
    head, body = metadata.read_text().split("\n\n", 1)
    fields = [line for line in head.splitlines() if not line.startswith("License-")]
    fields.append("License-Expression: " + " AND ".join(sorted({"GPL-3.0-or-later", *packages.values()})))
    fields += [f"License-File: {file.relative_to(folder)}" for file in sorted(folder.rglob("*")) if file.is_file()]
    metadata.write_text("\n".join(fields) + "\n\n" + body)


def make_wheel(tarball: Path, result: Path, work: Path) -> None:
    hdf5 = link_hdf5(work)
    run("tar", "xf", tarball, "-C", work)
    headers = run("pkg-config", "--cflags", "hdf5-serial")
    options = f"{OPTIONS} {os.environ.get('TRIFID_CONFIGURE_OPTIONS', '')}"
    run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", work, only(work, "trifid-*"),
        TRIFID_CONFIGURE_OPTIONS=options, HDF5_CFLAGS=headers, HDF5_LIBS=str(hdf5))  # fmt: skip

    # The library opens HDF5 on first use, and looks for it in its own folder.
    package = unpack(only(work, "*.whl"), work / "plain") / "trifid"
    shutil.copy(hdf5, package)
    binaries = [*package.glob("*.so*"), package / "trifid"]
    run("strip", "--strip-unneeded", *binaries)
    run("patchelf", "--set-rpath", "$ORIGIN", package / "libtrifid.so.0")
    loaded = re.findall(r"=> (/\S+)", run("ldd", *binaries))
    run("wheel", "pack", package.parent, "--dest-dir", work)
    run("auditwheel", "repair", only(work, "*.whl"), "--wheel-dir", work / "audited")

    tree = unpack(only(work / "audited"), work / "repaired")
    add_licences(tree, owners(tree, loaded))
    shutil.rmtree(result, ignore_errors=True)
    result.mkdir()
    run("wheel", "pack", tree, "--dest-dir", result)
    print(f"{only(result)}: {only(result).stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make_wheel(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
