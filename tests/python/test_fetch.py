"""Data by name, from a server on loopback."""

import json
import os
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import program
from mirror import PASSWORD, SET
from numpy.testing import assert_allclose, assert_array_equal

import trifid

pytestmark = [pytest.mark.usefixtures("here", "mirror"), pytest.mark.filterwarnings("ignore::trifid.TrifidWarning")]
OH = "/files/HITEMP/bzip2format/13_HITEMP2020.par.bz2"


def k(lines, span=(2100, 2110), **settings):
    return trifid.spectrum(lines, span, 0.01, temperature=1000, mole_fraction=0.01, device="cpu", **settings)


def test_a_name_gives_the_files_spectrum_and_is_then_offline(mirror, data):
    fetched = k("hitran:CO")
    assert [path.split("&head")[0] for path, _ in mirror.log] == [
        "/lbl/api?iso_ids_list=26,27,28,29,30,31&numin=2000&numax=2300"
    ]
    assert_allclose(fetched.values, k(data / "lines/hitran/co_3iso_2000-2300.par").values, rtol=1e-3)
    header = fetched.to_bytes("txt").decode()
    assert all(word in header for word in ("numin=2000", "xxh64:", "Gordon", "margin"))
    assert "2100" in program("spectrum HITRAN:co --range 2100 2101 -T 1000")
    assert_array_equal(k("hitran:CO").values, fetched.values)
    assert pickle.loads(pickle.dumps(trifid.SpectrumPlan("hitran:CO", (2100, 2101))))(300).values.max() > 0
    assert k("hitran:CO", tvib=2000).values.max() > 0
    assert len(mirror.log) == 1


def test_a_wider_copy_changes_no_result():
    own = k("hitran:CO", (2010, 2020)).values
    trifid.fetch("hitran:CO", remove=True)
    trifid.fetch("hitran:CO")
    assert_allclose(k("hitran:CO", (2010, 2020)).values, own, rtol=2e-4)


def test_files_touch_no_network(mirror, here):
    k(here("hitran:CO", Path("co.par").read_text()))
    assert mirror.log == []


def test_the_program_gets_lists_and_removes():
    program("fetch hitran:CO,H2O cia:N2-N2 --range 4.5um 5um")
    listed = json.loads(program("fetch --json"))
    assert [(one["name"], one["low"]) for one in listed] == [
        ("cia:N2-N2", 0),
        ("hitran:CO", 1900),
        ("hitran:H2O", 1900),
    ]
    assert all(Path(one["file"]).stat().st_size == one["bytes"] for one in listed)
    program("fetch --remove hitran:co,h2o")
    assert [one["name"] for one in trifid.fetch()] == ["cia:N2-N2"]
    assert "573 lines" in program("lines hitran:CO")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"status": 403}, "daily limit"),
        ({"status": 200, "body": b"\n<!DOCTYPE html>"}, "web page"),
        ({"status": 200, "body": b" 51 2100.0000 1.0E-20"}, "damaged"),
        ({"cut": 161 * 20}, "cut short"),
    ],
)
def test_each_failure_has_its_message_and_leaves_the_cache_whole(mirror, fault, words):
    kept = trifid.fetch("cia:H2-H2")
    mirror.faults = [fault] * 5
    with pytest.raises(trifid.Error, match=words):
        k("hitran:CO")
    assert trifid.fetch() == kept
    mirror.faults = [{"status": 503}]
    assert len(trifid.Lines("hitran:CO", line_range=(2000, 2300))) == 573


def test_a_large_file_is_announced_before_it_is_fetched(mirror):
    mirror.faults = [{"cut": 1000, "Content-Length": 1_200_000_000}, {"status": 403}]
    said = subprocess.run([os.environ["TRIFID_PROGRAM"], "fetch", "hitemp:OH"], capture_output=True, text=True).stderr
    assert said.splitlines()[0] == "trifid: downloading 13_HITEMP2020.par.bz2, of 1.2 GB"


def test_an_empty_range_is_an_error_alone_and_a_warning_among_others():
    with pytest.raises(trifid.DataError, match="no lines from 12900 to 13200"):
        k("hitran:CO", (13000, 13010))
    with pytest.warns(trifid.TrifidWarning, match="hitran:CO has no lines"):
        assert trifid.spectrum("hitran:CO,O2", (13100, 13101), mole_fraction={"O2": 0.2}).values.max() > 0


def test_hitemp_logs_in_resumes_and_keeps_the_password_to_itself(mirror, data):
    mirror.faults = [{"cut": 300_000}] * 2
    fetched = k("hitemp:OH", (3500, 3510))
    assert [headers.get("Range") for path, headers in mirror.log if path == OH] == [
        None,
        "bytes=300000-",
        "bytes=600000-",
    ]
    assert_allclose(fetched.values, k(data / "lines/hitemp/13_HITEMP2020.par.bz2", (3500, 3510)).values, rtol=1e-3)
    stored = b"".join(path.read_bytes() for path in Path("cache").rglob("*") if path.is_file())
    assert PASSWORD[:4].encode() not in stored + fetched.to_bytes("txt") + repr(mirror.log).encode()
    assert len(trifid.Lines("hitemp:H2O", line_range=(2000, 2200))) == 864


def test_a_cancelled_download_goes_on_in_a_later_run(mirror):
    def cancel(task, fraction):
        if task.startswith("downloading") and fraction > 0.3:
            raise KeyboardInterrupt

    mirror.faults = [{"cut": 400_000}, {"status": 403}]
    with pytest.raises((KeyboardInterrupt, trifid.FileError)), trifid.progress(cancel):
        trifid.fetch("hitemp:OH")
    assert trifid.fetch() == []
    mirror.faults = []
    trifid.fetch("hitemp:OH")
    assert "Range" in mirror.log[-1][1]


def test_the_login_comes_from_the_hosts_own_netrc_entry(monkeypatch, here):
    monkeypatch.setenv("TRIFID_HITEMP_PASSWORD", "wrong")
    assert "refused to this login" in (message := program("fetch hitemp:OH", 1)) and "wrong" not in message
    monkeypatch.delenv("TRIFID_HITEMP_EMAIL")
    monkeypatch.delenv("TRIFID_HITEMP_PASSWORD")
    entry = f'login user@example.org\n password "{PASSWORD}"\n'
    monkeypatch.setenv("NETRC", here("netrc", f"machine other.org {entry} default {entry}"))
    assert "needs a login" in program("fetch hitemp:OH", 2)
    here("netrc", f"machine 127.0.0.1 {entry}")
    assert "hitemp:OH" in program("fetch hitemp:OH")


@pytest.mark.parametrize("name", ["exomol:CO", "exomol:co/12C-16O/Li2015"])
def test_exomol_sets_come_with_their_widths(mirror, data, name):
    if "Li" in name:
        del mirror.replies["/api/"]
    own = data / "lines/exomol/12C-16O__Li2015.def"
    fetched, local = (
        trifid.spectrum(one, (2100, 2110), 0.01, broadener="H2", quantity="cross_section") for one in (name, own)
    )
    assert_allclose(fetched.values, local.values, rtol=1e-3)


def test_no_name_in_a_reply_leaves_the_cache(mirror):
    urls = [SET + "__/../../../../../../x.trans.bz2", "/db/CO/../../x.trans.bz2", "/db/CO/12C-16O/Li2015/.."]
    mirror.replies["/api/"] = json.dumps({"files": [{"url": url} for url in urls]}).encode()
    assert "lists no set" in program("fetch exomol:CO", 2)
    assert "names nothing" in program("fetch exomol:CO/../x", 2)
    assert len(mirror.log) == 1


def test_threads_share_one_download(mirror):
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: len(trifid.Lines("hitran:CO")), range(3))) == {573}
    assert len(mirror.log) == 1


def test_an_atmosphere_brings_the_continua_of_fetched_gases(mirror):
    with pytest.warns(trifid.TrifidWarning, match="science and research only"):
        sky = trifid.spectrum("hitran:H2O,CO2", (2500, 2501), 0.1, atmosphere="us-standard")
    header = sky.to_bytes("txt").decode()
    assert all(word in header for word in ("MT_CKD", "CO2-CO2", "Rayleigh"))
    count = len(mirror.log)
    bare = trifid.spectrum("hitran:H2O,CO2", (2500, 2501), 0.1, atmosphere="us-standard", continuum="none")
    assert (bare.values > sky.values).all() and len(mirror.log) == count
