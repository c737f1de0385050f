"""What `trifid grid` writes, against SciPy's Voigt sum, and as Exo_k reads it."""

import gzip
import itertools
import os
import re
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import Run
from numpy.testing import assert_allclose, assert_array_equal
from voigt_sum import cross_section

import trifid

GRID = "grid co.par --range 2100 2110 -T 300:3000:4 -p 1e-6:100:5:log"


def read(path):
    with h5py.File(path) as file:
        return {name: file[name][()] for name in file}


def check_contract(path, lines, points=200, tolerance=1e-3, **more):
    table, random = read(path), np.random.default_rng(1)
    for (i, bar), (j, kelvin) in itertools.product(enumerate(table["p"]), enumerate(table["t"])):
        row = table["xsecarr"][i, j]
        at = [row.argmax(), 0, -1, *random.integers(row.size, size=points)]
        exact = cross_section(table["bin_edges"][at], kelvin, bar / 1.01325, lines, **more)
        assert_allclose(row[at], exact, rtol=tolerance, atol=1e-15 * tolerance * exact.max())


def test_one_two_and_three_ranks_write_the_same_table(few):
    Run(f"{GRID} -o plain.h5").end()
    check_contract("plain.h5", few)
    table = read("plain.h5")
    assert_allclose(table["p"], np.geomspace(1e-6, 100, 5) * 1.01325, rtol=1e-12)
    assert_array_equal(table["t"], [300, 1200, 2100, 3000])
    assert np.diff(table["bin_edges"]).max() < 0.0025 / 5  # the least Doppler half-width
    for ranks in 1, 2, 3:
        Run(f"{GRID} -o {ranks}.h5", ranks).end()
        assert Path(f"{ranks}.h5").read_bytes() == Path("plain.h5").read_bytes()
    assert sorted(os.listdir()) == ["1.h5", "2.h5", "3.h5", "co.par", "plain.h5"]


def test_two_workers_share_the_cpu_and_write_the_same_table(few):
    for threads in 1, 2:
        shares = Run(f"{GRID} --step 0.001 -o {threads}.h5 --timing", OMP_NUM_THREADS=str(threads)).end()
        assert len(re.findall(r"cpu +\d+ parts", shares)) == threads, shares
    assert Path("1.h5").read_bytes() == Path("2.h5").read_bytes()


def test_prepared_lists_keep_the_contract_on_any_number_of_ranks(crowd):
    job = "grid co.par --range 2100 2101 --step 0.002 -T 1000:1500:50 -p 0.1:0.15:4"
    Run(f"{job} -o one.h5").end()
    Run(f"{job} -o two.h5", 2).end()
    Run(f"{job} -o full.h5 --no-prepare").end()
    one, two, full = (read(name)["xsecarr"] for name in ("one.h5", "two.h5", "full.h5"))
    assert_array_equal(one, two)
    assert not np.array_equal(one, full)
    assert_allclose(one, full, rtol=1e-3)
    axis = read("one.h5")["bin_edges"]
    assert_allclose(one[-1, 0, ::50], cross_section(axis[::50], 1000, 0.15, crowd), rtol=1e-3)


def test_cpu_and_opencl_together_agree_with_cpu(crowd):
    if "opencl" in trifid.absent_backends():
        pytest.skip("no OpenCL")
    start = "grid co.par --range 2100 2101 --step 0.002 --no-prepare --timing"
    job = f"{start} -T 1000:1500:100 -p 0.1:0.15:10"
    Run(f"{start} -T 1000:1500:5 -p 0.1,0.15 -o compiles.h5 --device opencl").end()
    Run(f"{job} -o cpu.h5").end()
    for name, ranks in ("both.h5", 0), ("ranks.h5", 2):
        shares = Run(f"{job} -o {name} --device cpu,opencl", ranks).end()
        assert re.search(rf"opencl:0{' of rank 1.*' if ranks else ''} +[1-9]\d* parts", shares), shares
    cpu = read("cpu.h5")["xsecarr"]
    for name in "both.h5", "ranks.h5":
        assert (abs(read(name)["xsecarr"] - cpu) <= 1e-3 * (cpu + 1e-3 * cpu.max(axis=2, keepdims=True))).all()


def test_a_long_axis_is_cut_into_bands(few):
    Run("grid co.par --range 2000 2200 --step 4e-5 -T 500 -p 1,2 -o long.h5").end()
    assert_allclose(read("long.h5")["bin_edges"], np.linspace(2000, 2200, 5_000_001), rtol=1e-14)
    check_contract("long.h5", few, 2000)


def test_a_resolving_power_with_a_wing_cut(few):
    Run("grid co.par --range 500 2500 --resolving-power 15000 --wing-cut 25 -T 500,900 -p 1bar,10bar -o r.h5").end()
    table = read("r.h5")
    assert_array_equal(table["p"], [1, 10])
    assert_allclose(np.diff(np.log(table["bin_edges"])), 1 / 15000, rtol=1e-9)
    check_contract("r.h5", few, 20000, cut=25)


def test_named_gases_broaden_a_trace():
    files = Path(os.environ["TRIFID_TEST_DATA"]) / "lines/exomol"
    if not files.exists():
        pytest.skip("no reference data")
    Path("co").symlink_to(files)
    same = "co --range 2100 2110 --step 0.01 -T 1000 -p 1 --broadener H2"
    assert Run(f"grid {same} -x He=0.15 -o mixed.h5").end() == ""
    Run(f"spectrum {same} -x He=0.15,CO=1e-9 --quantity cross-section -o mixed.npy").end()
    Run(f"grid {same} -o pure.h5").end()
    mixed, pure = (read(name)["xsecarr"][0, 0] for name in ("mixed.h5", "pure.h5"))
    assert_allclose(mixed, np.load("mixed.npy")[:, 1], rtol=1e-3)
    assert mixed.max() > 1.02 * pure.max()


@pytest.mark.parametrize("bins", ["2100,2101.5,2106,2110", "edges.txt", "R=700 --range 2100 2109"])
def test_a_k_table_gives_each_bins_transmittance(few, bins):
    Path("edges.txt").write_text("vacuum wavelength (um)\n4.74\n4.75\n4.76\n")
    Run(f"grid co.par --bins {bins} --gauss-points 20 -T 300,2000 -p 1e-3,0.1,30 -o k.h5").end()
    table = read("k.h5")
    nodes, weights = np.polynomial.legendre.leggauss(20)
    assert_allclose([table["samples"], table["weights"]], [(nodes + 1) / 2, weights / 2], rtol=1e-12)
    assert table["kcoeff"].shape == (3, 2, 2 if bins == "edges.txt" else 3, table["ngauss"])
    for i, j, at in np.ndindex(table["kcoeff"].shape[:3]):
        axis = np.linspace(*table["bin_edges"][at : at + 2], 20001)
        exact, ours = cross_section(axis, table["t"][j], table["p"][i] / 1.01325, few), table["kcoeff"][i, j, at]
        # Each coefficient lies between the exact quantiles a little to either side.
        below, above = (np.quantile(exact, np.clip(table["samples"] + side, 0, 1)) for side in (-4e-3, 4e-3))
        floor = 1e-6 * exact.max()
        assert (0.999 * below - floor <= ours).all() and (ours <= 1.001 * above + floor).all()
        column = 1 / np.median(exact)
        assert table["weights"] @ np.exp(-column * ours) == pytest.approx(np.exp(-column * exact).mean(), abs=2e-3)


@pytest.mark.filterwarnings("ignore")
def test_exo_k_reads_both_kinds(few):
    import exo_k

    Run("grid co.par --range 2100 2110 --step 0.01 -T 300,900 -p 0.1bar,1bar,3bar -o CO_x.h5").end()
    Run("grid co.par --bins 2100:2110:6 -T 300,900 -p 0.1bar,1bar,3bar -o CO_k.h5").end()
    sections, bins = exo_k.Xtable(filename="CO_x.h5"), exo_k.Ktable(filename="CO_k.h5")
    for table in sections, bins:
        assert (table.mol, table.p_unit, table.kdata_unit, table.wn_unit) == ("CO", "bar", "cm^2/molecule", "cm^-1")
        table.convert_to_mks()
        assert_allclose(table.pgrid, [1e4, 1e5, 3e5])
        assert_allclose(table.tgrid, [300, 900])
    assert_allclose(sections.kdata[1, 1], 1e-4 * cross_section(sections.wns, 900, 1 / 1.01325, few), rtol=2e-3)
    assert_allclose(bins.wnedges, np.linspace(2100, 2110, 6))
    exact = cross_section(np.linspace(2102, 2104, 20001), 900, 1 / 1.01325, few)
    assert_allclose(bins.kdata[1, 1, 1], 1e-4 * np.quantile(exact, bins.ggrid), rtol=1e-2)


def test_a_table_of_version_1_is_still_what_is_written(few):
    Path("old.h5").write_bytes(gzip.decompress((Path(__file__).parents[1] / "fixtures/version-1.h5.gz").read_bytes()))
    job = "grid co.par --range 2100 2101 --step 0.05 -T 300,900 -p 1"
    check_contract("old.h5", few)
    Run(f"{job} -o new.h5").end()
    with h5py.File("old.h5") as old, h5py.File("new.h5") as new:
        assert old.attrs["trifid_format_version"] == 1 and set(old.attrs) <= set(new.attrs)
        assert "co.par" in new.attrs["trifid_files"] and "tolerance: 0.001" in new.attrs["trifid_inputs"]
        for name in old:
            assert (old[name].shape, dict(old[name].attrs)) == (new[name].shape, dict(new[name].attrs))
    assert "done already" in Run(f"{job} -o old.h5 --resume").end()


def test_an_unfinished_table_of_version_1_resumes(few):
    partial = Path(__file__).parents[1] / "fixtures/version-1.h5.partial.gz"
    Path("old.h5.partial").write_bytes(gzip.decompress(partial.read_bytes()))
    job = "grid co.par --bins 2100,2101,2102 --step 1e-6 -T 300:900:4 -p 1"
    assert "of 4 parts were done already" in Run(f"{job} -o old.h5 --resume").end()
    Run(f"{job} -o new.h5 --gauss-points 20").end()
    assert_allclose(read("old.h5")["kcoeff"], read("new.h5")["kcoeff"], rtol=1e-3)


def test_two_runs_on_one_output_leave_one_whole_table(few):
    job = "grid co.par --range 2100 2101 --step 0.01 -T 300,900 -p 1"
    Run(f"{job} -o whole.h5").end()
    for attempt in range(30):
        runs = [Run(f"{job} -o {attempt}.h5") for _ in range(2)]
        said = [run.end(None) for run in runs]
        assert 0 in [run.process.returncode for run in runs], said
        assert Path(f"{attempt}.h5").read_bytes() == Path("whole.h5").read_bytes()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--range 2100 2110 -T 300:900 -p 1", 2, "FIRST:LAST:COUNT"),
        ("--range 2100 2110 -T 300:900:1 -p 1", 2, "count of 1"),
        ("--range 2100 2110 -T 300,300 -p 1", 2, "twice"),
        ("--range 2100 2110 -T 300 -p 0:1:3:log", 2, "positive ends"),
        ("--range 2100 2110 -T 300 -p 1,05", 2, "decimal comma"),
        ("--range 2100 2110 -T 300:900:2000 -p 1:2:2000", 2, "at most 1000000"),
        ("--range 2100 2110 -T 300,30000 -p 1", 1, "30000 K"),
        ("--range 2100 2110 -T 300 -p 1 --step 1e-8", 2, "2^28"),
        ("--range 2100 2110 -T 300 -p 1 --tolerance 0.5", 2, "tolerance"),
        ("--range 2100 2110 -T 300 -p 1 --molecule CO2", 2, "lines"),
        ("--range 2100 2110 -T 300 -p 1 --bins 2100,2101", 2, "which set the range"),
        ("--bins 2100,2101 --step 2 -T 300 -p 1", 2, "narrower than the step"),
        ("--bins absent.txt -T 300 -p 1", 1, "absent.txt"),
        ("-T 300 -p 1", 2, "--range is required"),
    ],
)
def test_refusals_leave_nothing_behind(few, words, status, message):
    assert message in Run(f"grid co.par {words} -o bad.h5").end(status)
    assert os.listdir() == ["co.par"]


def test_only_one_rank_reports_a_mistake(few):
    assert Run(f"{GRID} -o grid.txt", 3).end(2).count("end grid.txt in .h5") == 1


def test_faint_gaps_are_right_and_empty_ones_have_logarithms(few):
    job = "grid co.par --range 2100 2110 -T 300 -p 1e-6"
    assert Run(f"{job} -o thin.h5").end() == ""
    check_contract("thin.h5", few, points=2000)
    Run(f"{job} --wing-cut 0.01 -o cut.h5").end()
    assert read("cut.h5")["xsecarr"].min() == 1e-60


def test_k_coefficients_are_those_of_the_curve_and_not_of_its_samples(few):
    Run("grid co.par --bins 2100,2104,2110 -T 500 -p 1e-5,1 -o CO_k.h5").end()
    table = read("CO_k.h5")
    for (i, bar), (k, edges) in itertools.product(enumerate(table["p"]), enumerate([(2100, 2104), (2104, 2110)])):
        exact = cross_section(np.linspace(*edges, 1_000_001), 500, bar / 1.01325, few)
        assert_allclose(table["kcoeff"][i, 0, k], np.quantile(exact, table["samples"]), rtol=1e-2 if i == 0 else 1e-3)


def test_mistakes_are_refused_before_anything_is_written(few):
    Path("lists").mkdir()
    Path("lists/co.par").write_bytes(Path("co.par").read_bytes())
    job = "--range 2000 2001 -T 300"
    assert "write it outside" in Run(f"grid lists {job} -p 1 -o lists/t.h5").end(2)
    assert "at both" in Run(f"grid co.par {job} -p 1e-3:100bar:6:log -o t.h5").end(2)
    assert "resolving power" in Run(f"grid co.par {job} -p 1 --resolving-power 0.3 -o t.h5").end(2)
    assert not list(Path().glob("**/t.h5*"))
    Path("t.h5").write_text("words")
    assert "damaged" in Run(f"grid co.par {job} -p 1 -o t.h5 --resume").end(1)
