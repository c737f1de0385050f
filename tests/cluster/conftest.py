"""What the tests of grids and batches share: the program, alone or on real MPI ranks over the loopback."""

import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from voigt_sum import TABLE, random_lines

PROGRAM = Path(os.environ["TRIFID_PROGRAM"])
EMULATED = PROGRAM.parents[1] / "tests/emulated_trifid"
MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


class Run:
    """The words are split at spaces."""

    def __init__(self, words, ranks=0, program=PROGRAM, before=None, **variables):
        launcher = ["mpirun", "--bind-to", "none", "-np", str(ranks)] if ranks else []
        self.process = subprocess.Popen(
            [*launcher, program, *shlex.split(words)], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
            env=os.environ | MPI | {"TRIFID_DEVICE": "cpu"} | variables, preexec_fn=before,
        )  # fmt: skip

    def end(self, status=0):
        """What it said. A status of None is any."""
        try:
            said = self.process.communicate(timeout=120)[1]
        finally:
            self.process.terminate()
        has_crashed = "PMIx_server_finalize" in said  # Open MPI 4.1's own launcher can, as it ends an aborted job
        assert status is None or has_crashed or self.process.returncode == status, said
        return said

    def signal(self, rank, number=signal.SIGKILL):
        children = "".join(path.read_text() for path in Path(f"/proc/{self.process.pid}/task").glob("*/children"))
        for child in children.split():
            if f"OMPI_COMM_WORLD_RANK={rank}" in Path(f"/proc/{child}/environ").read_text().split("\0"):
                return os.kill(int(child), number)
        raise AssertionError(f"there is no rank {rank}")

    def wait_for(self, condition):
        while not condition():
            assert self.process.poll() is None, self.end(None)
            time.sleep(0.002)


def write_hitran(path, table):
    """Rounds the table as the file does."""
    for name, form in (("wavenumber", ".6f"), ("intensity", ".3E"), ("lower_state_energy", ".4f"), ("air_hwhm", ".3f")):
        table = table | {name: [float(format(value, form)) for value in table[name]]}
    rows = zip(table["wavenumber"], table["intensity"], table["lower_state_energy"], table["air_hwhm"], strict=True)
    path.write_text(
        "".join(
            f" 51{nu:12.6f}{s:10.3E} 1.000E+00{g:5.3f}{g:5.3f}{e:10.4f}0.700.000000".ljust(146) + "    1.0    1.0\n"
            for nu, s, e, g in sorted(rows)
        )
    )
    return {name: np.array(values) for name, values in table.items()}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def few(scratch):
    return write_hitran(Path("co.par"), TABLE)


@pytest.fixture
def crowd(scratch):
    return write_hitran(Path("co.par"), random_lines(150_000, 2099, 2102, 12, seed=5))
