"""Grids and batches that are killed, lose a rank or a device, or fill their disk."""

import os
import random
import re
import resource
import shlex
import signal
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy as np
import pytest
from astropy.io import fits
from conftest import EMULATED, Run
from scipy import ndimage

JOB = "grid co.par --range 2000 2200 --step 0.002 -T 300:3000:20 -p 1e-3:10:10:log"
PARTS = 200
PARTIAL = Path("grid.h5.partial")


def parts_done():
    try:
        with PARTIAL.open("rb") as file:
            file.seek(-56, os.SEEK_END)
            _, frame_bytes, count = struct.unpack("3Q", file.read(24))
            file.seek(frame_bytes)
            return np.count_nonzero(np.frombuffer(file.read(8 * count), "u8"))
    except FileNotFoundError:
        return 0


def interrupted():
    run = Run(f"{JOB} -o grid.h5")
    run.wait_for(lambda: parts_done() > 10)
    run.process.kill()
    run.end(-signal.SIGKILL)


def limit_files_to(count):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (count, count))


@pytest.fixture
def whole(few):
    Run(f"{JOB} -o whole.h5").end()
    return Path("whole.h5").read_bytes()


def test_a_run_killed_at_random_moments_resumes_to_the_same_table(whole):
    seeded, done = random.Random(8), 0
    for ranks in 3, 0, 2, 1:
        run, goal = Run(f"{JOB} -o grid.h5 --resume", ranks), done + seeded.randint(1, 15)
        run.wait_for(lambda goal=goal: parts_done() >= goal)
        run.signal(seeded.randrange(ranks)) if ranks else run.process.kill()
        said = run.end(None)
        assert run.process.returncode != 0 and not Path("grid.h5").exists() and not h5py.is_hdf5(PARTIAL)
        assert done == 0 or f"{done} of {PARTS} parts were done already" in said
        done = parts_done()
    said = Run(f"{JOB} -o grid.h5 --resume --timing", 2).end()
    assert sum(int(count) for count in re.findall(r"  (\d+) parts", said)) == PARTS - done
    assert Path("grid.h5").read_bytes() == whole and not PARTIAL.exists()


def test_a_part_that_missed_the_disk_is_done_again(whole):
    interrupted()
    done = parts_done()
    with PARTIAL.open("r+b") as file:
        file.seek(2_000_000)
        file.write(bytes(512))
    assert f"{done - 1} of {PARTS}" in Run(f"{JOB} -o grid.h5 --resume").end()
    assert Path("grid.h5").read_bytes() == whole


def test_other_inputs_are_refused_and_nothing_is_lost(few):
    interrupted()
    before, lines = PARTIAL.read_bytes(), Path("co.par").read_text()
    assert "add --resume" in Run(f"{JOB} -o grid.h5").end(1)
    assert "(tolerance)" in Run(f"{JOB} -o grid.h5 --resume --tolerance 1e-4").end(1)
    assert "(temperatures in K)" in Run(f"{JOB} -T 3001 -o grid.h5 --resume", 2).end(1)
    Path("co.par").write_text(lines.replace("0.700.000000", "0.710.000000", 1))
    assert "checksums" in Run(f"{JOB} -o grid.h5 --resume").end(1)
    assert PARTIAL.read_bytes() == before
    Path("co.par").write_text(lines)
    PARTIAL.write_bytes(before[:-1000])
    assert "damaged" in Run(f"{JOB} -o grid.h5 --resume").end(1)
    PARTIAL.write_bytes(before)
    Path("co.par").rename("moved.par")
    Run(f"{JOB.replace('co.par', 'moved.par')} -o grid.h5 --resume").end()


def test_two_runs_do_not_share_an_output(few):
    first = Run(f"{JOB} -o grid.h5")
    first.wait_for(parts_done)
    first.process.send_signal(signal.SIGSTOP)
    try:
        assert "another run" in Run(f"{JOB} -o grid.h5 --resume").end(1)
    finally:
        first.process.send_signal(signal.SIGCONT)
    first.end()


def test_a_rank_that_falls_silent_is_left_behind(whole):
    run = Run(f"{JOB} -o grid.h5 --patience 3", 3)
    run.wait_for(lambda: parts_done() > 10)
    run.signal(2, signal.SIGSTOP)
    run.end()
    assert Path("grid.h5").read_bytes() == whole


def test_the_job_ends_when_the_first_rank_falls_silent(whole):
    run = Run(f"{JOB} -o grid.h5 --patience 2", 2)
    run.wait_for(lambda: parts_done() > 10)
    run.signal(0, signal.SIGSTOP)
    assert "first rank has not been heard" in run.end(1)
    Run(f"{JOB} -o grid.h5 --resume").end()
    assert Path("grid.h5").read_bytes() == whole


def test_a_full_disk(whole):
    said = Run(f"{JOB} -o grid.h5", before=limit_files_to(10**7)).end(1)
    assert "make room" in said and sorted(os.listdir()) == ["co.par", "whole.h5"]
    interrupted()
    done = parts_done()
    said = Run(f"{JOB} -o grid.h5 --resume", before=limit_files_to(10**7)).end(1)
    assert "make room" in said and "--resume" in said and parts_done() == done
    Run(f"{JOB} -o grid.h5 --resume").end()
    assert Path("grid.h5").read_bytes() == whole


@pytest.mark.skipif(not EMULATED.exists(), reason="no CUDA")
def test_a_device_that_fails_mid_run(whole):
    said = Run(f"{JOB} -o grid.h5 --device cuda,cpu", 2, EMULATED, TRIFID_EMULATOR_FAILS_AFTER="32").end()
    assert "cuda:0 of rank 0" in said and "the others will do its work" in said
    assert Path("grid.h5").read_bytes() == whole
    job = "grid co.par --range 2100 2101 --step 0.01 -T 300:3000:20 -p 1:10:10"
    said = Run(f"{job} -o grid.h5 --device cuda", program=EMULATED, TRIFID_EMULATOR_FAILS_AFTER="1000").end(1)
    assert "no other device is left" in said and 0 < parts_done() < PARTS
    Run(f"{job} -o grid.h5 --resume").end()
    Run(f"{job} -o cpu.h5").end()
    with h5py.File("grid.h5") as ours, h5py.File("cpu.h5") as cpu:
        np.testing.assert_allclose(ours["xsecarr"], cpu["xsecarr"], rtol=1e-3)


@pytest.fixture
def images(scratch):
    seeded = np.random.default_rng(2)
    made = {f"in{k}": seeded.random((40 + 30 * k, 90), "f4") for k in range(7)}
    for name, image in made.items():
        fits.writeto(f"{name}.fits", image)
    return made


def batch(images, more=""):
    return f"batch {' '.join(f'{name}.fits' for name in images)} -k box:5 --boundary wrap -o out {more}"


def check_outputs(images):
    for name, image in images.items():
        smooth = ndimage.uniform_filter(image.astype(float), 5, mode="wrap")
        np.testing.assert_allclose(fits.getdata(f"out/{name}_convolved.fits"), smooth, rtol=1e-5)


@pytest.mark.parametrize("ranks", [0, 3])
def test_a_batch_goes_past_a_bad_image_and_resumes(images, ranks):
    good = Path("in3.fits").read_bytes()
    Path("in3.fits").write_bytes(good[:5000])
    said = Run(batch(images), ranks).end(1)
    assert "in3.fits was not convolved" in said and "1 of 7 images failed" in said
    check_outputs({name: image for name, image in images.items() if name != "in3"})
    assert "add --resume" in Run(batch(images)).end(1)
    assert "(options)" in Run(batch(images, "--resume --nokernelnorm")).end(1)
    Path("in3.fits").write_bytes(good)
    Path("out/in5_convolved.fits").unlink()
    Path("out/in6_convolved.fits").write_bytes(b"")
    images["in1"] = images["in1"][::-1]
    fits.writeto("in1.fits", images["in1"], overwrite=True)
    assert "3 of 7 parts were done already" in Run(batch(images, "--resume"), 2).end()
    check_outputs(images)
    assert "7 of 7" in Run(batch(images, "--resume")).end()
    assert Run(batch(images)).end() == ""


@pytest.mark.parametrize("ranks", [0, 3])
def test_a_batch_says_a_warning_about_every_image_once(images, ranks):
    images["night 1, field a"] = images.pop("in3")
    for name, image in images.items():
        fits.writeto(f"{name}.fits", image, fits.Header({"BUNIT": "Jy/beam"}), overwrite=True)
    words = ["batch", *(f"{name}.fits" for name in images), "-k", "box:5", "-o", "out"]
    first, rest = (line for line in Run(shlex.join(words), ranks).end().splitlines() if "warning" in line)
    assert "no BMAJ" in first
    assert rest.count(".fits") == 5 and rest.endswith("and 2 more)")


def test_a_batch_on_a_full_disk_leaves_no_half_written_image(images):
    assert "images failed" in Run(batch(images), before=limit_files_to(40_000)).end(1)
    assert sorted(os.listdir("out")) == [".trifid-batch", "in0_convolved.fits", "in1_convolved.fits"]
    Run(batch(images, "--resume")).end()
    check_outputs(images)


def test_a_batch_refuses_outputs_that_would_clash(images):
    Path("other").mkdir()
    Path("in1.fits").rename("other/in0.fits")
    assert "is that of in0.fits" in Run("batch in0.fits other/in0.fits -k box:3 -o out").end(2)
    assert Run("batch in0.fits in2.fits -k absent.fits -o out").end(1).count("absent.fits") == 1
    assert not Path("out").exists()


@pytest.mark.skipif(not EMULATED.exists(), reason="no CUDA")
def test_a_team_shares_a_cube(scratch):
    cube = np.random.default_rng(3).random((30, 100, 100), "f4")
    fits.writeto("cube.fits", cube)
    job = "convolve cube.fits -k box:3 --boundary wrap --memory-limit 1MB -o out.fits --device all"
    Run(job, program=EMULATED).end()
    smooth = ndimage.uniform_filter(cube, (1, 3, 3), mode="wrap")
    np.testing.assert_allclose(fits.getdata("out.fits"), smooth, rtol=1e-5)
    with ThreadPoolExecutor(1) as pool:
        os.mkfifo("pipe")
        piped = pool.submit(Path("pipe").read_bytes)
        assert "does it alone" in Run(job.replace("out.fits", "pipe"), program=EMULATED).end()
    np.testing.assert_allclose(fits.HDUList.fromstring(piped.result())[0].data, smooth, rtol=1e-5)
