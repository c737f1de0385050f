"""Makes a wheel for this machine. The Autotools build does the work, in build-python/ beside this file.

TRIFID_CONFIGURE_OPTIONS may hold options for configure, such as --with-cpu-arch=native or --without-cuda.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

TOP = Path(__file__).resolve().parent
BUILD = TOP / "build-python"


def run(*command: str, folder: Path = BUILD) -> None:
    try:
        subprocess.run(command, cwd=folder, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\nTrifid needs the system packages in its README; './bootstrap --packages' installs them.")


class Autotools(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        if not (TOP / "configure").exists():
            run("autoreconf", "--install", folder=TOP)
        options = shlex.split(os.environ.get("TRIFID_CONFIGURE_OPTIONS", ""))
        run("sh", "../configure", "--quiet", "--disable-static", *options)
        run("make", f"-j{len(os.sched_getaffinity(0))}", "python-package", f"PYTHON={sys.executable}")
        module = Path(self.get_ext_fullpath(extension.name))
        shutil.copytree(BUILD / "python/trifid", module.parent, dirs_exist_ok=True)


BUILD.mkdir(exist_ok=True)
setup(
    version=re.findall(r"AC_INIT\(\[Trifid\], \[(.*?)\]", (TOP / "configure.ac").read_text())[0],
    packages=[],
    package_dir={"": "lib/python"},
    py_modules=["_trifid_program"],
    ext_modules=[Extension("trifid._core", [], py_limited_api=True)],
    cmdclass={"build_ext": Autotools},
    options={
        "bdist_wheel": {"py_limited_api": "cp311"},
        "build": {"build_base": "build-python/wheel"},
        "egg_info": {"egg_base": "build-python"},
    },
)
