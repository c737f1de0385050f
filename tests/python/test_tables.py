"""What the labels and rows of a measured spectrum mean. Each table holds the same gas, which a fit must find."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from voigt_sum import TABLE, exact

import trifid

LINES = trifid.Lines.from_arrays("CO", 1, **TABLE)
NU = np.linspace(2100, 2110, 201)
K = exact(NU, 296, 1, 0.002)
SEEN, ABSORBANCE = np.exp(-K), K / np.log(10)
NOTES = np.full(NU.size, "ok")
CASES = [
    ("wavenumber,A", [NU, ABSORBANCE], "optical_depth"),
    ("Wavenumber [cm-1],Abs", [NU, ABSORBANCE], "optical_depth"),
    ("cm⁻¹,absorbance", [NU, ABSORBANCE], "transmittance"),
    ("nu,Absorbance (a.u.)", [NU, ABSORBANCE], None),
    ("wavenumber,%T", [NU, 100 * SEEN], "absorbance"),
    ("wavenumber,-ln(I/I0)", [NU, K], "absorbance"),
    ("wavenumber,k (m-1)", [NU, 100 * K], "absorption_coefficient"),
    ("wavenumber (1/m),k [1/km]", [100 * NU, 1e5 * K], None),
    ("Frequency (THz),transmittance", [NU * 0.0299792458, SEEN], None),
    ("energy [meV],transmittance", [NU * 0.12398419843320026, SEEN], None),
    ("vacuum wavelength (µm),transmittance", [1e4 / NU, SEEN], None),
    ("Wavelength in air [Å],transmittance", [10 * trifid.convert_axis(NU, "cm-1", "nm-air"), SEEN], None),
    ("wavenumber,A_e", [NU, K], None),
    ("wavenumber,Absorbance (mAU)", [NU, 1000 * ABSORBANCE], None),
    ("λ vac / µm,Percent transmittance", [1e4 / NU, 100 * SEEN], None),
    ("wavenumber / cm-1,k / m-1", [NU, 100 * K], None),
    ("wavenumber /cm,k /m", [NU, 100 * K], None),
    ("transmittance,wavenumber", [SEEN, NU], None),
    ("note,wavenumber,transmittance,flag", [NOTES, NU, SEEN, NOTES], None),
]


def rows(columns):
    return "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def fitted(path, **keywords):
    return trifid.fit(LINES, path, free="x", mole_fraction=0.01, **keywords).values["x"]


@pytest.mark.parametrize(("names", "columns", "quantity"), CASES, ids=[case[0] for case in CASES])
def test_a_label_is_converted(here, names, columns, quantity):
    assert fitted(here("data.csv", f"{names}\n{rows(columns)}"), quantity=quantity) == pytest.approx(0.002, rel=2e-3)


@pytest.mark.usefixtures("here")
def test_its_own_wavelengths_are_known_to_be_in_vacuum():
    gas = {"temperature": 296, "pressure": 1, "mole_fraction": 0.002, "path_length": 1, "quantity": "transmittance"}
    trifid.spectrum(LINES, axis="nm", range=(4740, 4760), step=0.02, **gas).save("own.csv")
    assert fitted("own.csv") == pytest.approx(0.002, rel=2e-3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding(here, encoding):
    text = f"Messung bei 23 °C\nvacuum wavelength (µm),transmittance\n{rows([1e4 / NU, SEEN])}"
    assert fitted(here("data.csv", text.encode(encoding))) == pytest.approx(0.002, rel=2e-3)


@pytest.mark.parametrize(
    ("names", "named"),
    [
        ("wavenumber (furlongs),transmittance", "furlongs"),
        ("wavenumber (K),transmittance", r"\(K\)"),
        ("wavenumber,transmittance (dB)", "dB"),
        ("wavenumber,k (cm2)", "cm2"),
        ("wavenumber,Absorbance x10", "x10"),
        ("wavenumber,Absorbance*100", "100"),
        ("wavenumber,reflectance", "reflectance"),
        ("Raman shift (cm-1),transmittance", "Raman"),
    ],
)
def test_a_label_that_is_not_understood_is_named(here, names, named):
    with pytest.raises(trifid.FormatError, match=named):
        fitted(here("data.csv", f"{names}\n{rows([NU, SEEN])}"), quantity="k" if "cm2" in names else "transmittance")


def test_no_row_is_taken_for_a_title(here):
    table = trifid.read_table(here("slit.txt", "−1 0\n−0.5 1\n0 2\n1 0\n"))  # noqa: RUF001
    assert_allclose(table["1"], [-1, -0.5, 0, 1])
    with pytest.raises(trifid.FormatError, match=r"slit\.txt:2:"):
        trifid.spectrum(
            LINES, (2100, 2101), quantity="transmittance", slit=here("slit.txt", "cm-1,y\nn/a,1\n0,2\n1,0\n")
        )


def test_errors_are_those_of_the_values(here):
    def spread(names, *columns):
        table = here("data.csv", f"wavenumber,transmittance,{names}\n{rows([NU, SEEN, *columns])}")
        return trifid.fit(LINES, table, free="x", mole_fraction=0.01).uncertainties["x"]

    expected, ones = spread("sigma", 0.01 * SEEN), np.ones(NU.size)
    assert spread("relative error", 0.01 * ones) == pytest.approx(expected, rel=1e-4)
    assert spread("rel. error (%)", ones) == pytest.approx(expected, rel=1e-4)
    with pytest.warns(match="Wavenumber error"):
        assert spread("Wavenumber error,T (K),sigma", ones, ones, 0.01 * SEEN) == expected
    with pytest.raises(trifid.FormatError, match="2 sigma"):
        spread("2 sigma", ones)


@pytest.mark.parametrize(
    "text",
    ['"x"\n"1.5"\n"2.5"\n', "x,\n1.5,\n2.5,\n", "x;y\n1,500;1\n2,500;1\n", "x;y\n1,5;1\n2,5;1\n\nScan rate;600\n"],
)
def test_as_spreadsheets_and_instruments_save_them(here, text):
    assert list(trifid.read_table(here("a.csv", text))["x"]) == [1.5, 2.5]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("layers", 'T,p [mbar],CO [ppm],length\n300,"1,013",400,10\n', "thousands"),
        ("layers", "T\tp [Pa]\tCO [ppm]\tlength\n300\t101,325\t400\t10\n", "thousands"),
        ("layers", "T,p,CO [g/kg],length\n300,1,4,10\n", "g/kg"),
        ("slit", "Δλ,response\n-1,0\n0,1\n1,0\n", "nm or cm-1"),
        ("points", "wavenumber\ninf\n2100.5\n", "inf"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(here, name, text, cause):
    with pytest.raises(trifid.Error, match=cause):
        trifid.spectrum(LINES, (2100, 2101), quantity="transmittance", **{name: here("a.csv", text)})


def test_a_bare_number_is_refused_where_its_unit_is_in_doubt(here):
    with pytest.raises(trifid.ArgumentError, match="write its unit"):
        fitted(here("data.csv", f"Frequency (THz),T\n{rows([NU * 0.0299792458, SEEN])}"), slit="gaussian:0.015")
    with pytest.raises(trifid.ArgumentError, match="on each"):
        trifid.spectrum(LINES, (2100, 2101), pressure="1,10,100mbar")


def jcamp(title, body, count, first=2100, last=2110, factor=1, form="XYDATA=(X++(Y..Y))"):
    labels = (
        f"##TITLE={title}\n##JCAMP-DX=4.24\n##XUNITS=1/CM\n##YUNITS=ABSORBANCE\n##XFACTOR=1.0\n##YFACTOR={factor}\n"
    )
    return f"{labels}##FIRSTX={first}\n##LASTX={last}\n##NPOINTS={count}\n##{form}\n{body}##END=\n"


@pytest.mark.parametrize(
    "body",
    [
        "1 1 2 3 3 2\n6 1 0 -1 -2 -3\n",
        "1+1+2+3+3+2\n6+1+0-1-2-3\n",
        "1ABCCB\n6A@abc $$ squeezed\n",
        "1AJJ%j\n5Bjjjjj\n10c\n",
        "1AJT%jX\n10c\n",
    ],
)
def test_jcamps_packed_forms(here, body):
    """The series is that of the standard's own table of the forms."""
    x, y = trifid.read_table(here("a.jdx", jcamp("a", body, 10, 1, 10, 0.5))).values()
    assert_allclose([x, 2 * y], [range(1, 11), [1, 2, 3, 3, 2, 1, 0, -1, -2, -3]])


def test_jcamps_blocks_are_kept_apart(here):
    def block(title, values):
        whole = np.rint(1e7 * values).astype(int)
        body = "".join(f"{NU[at]:.2f} {' '.join(map(str, whole[at : at + 6]))}\n" for at in range(0, NU.size, 6))
        return jcamp(title, body, NU.size, factor=1e-7)

    pairs = jcamp("pairs", rows([NU, ABSORBANCE]), NU.size, form="XYPOINTS=(XY..XY)")
    blocks = block("weak", ABSORBANCE) + block("strong", 3 * ABSORBANCE) + pairs
    here("a.jdx", f"##TITLE=all\n##JCAMP-DX=4.24\n##DATA TYPE=LINK\n##BLOCKS=3\n{blocks}##END=\n")
    found = [fitted("a.jdx", block=which, quantity="optical_depth") for which in (1, "strong", 3)]
    assert found == pytest.approx([0.002, 0.006, 0.002], rel=2e-3)
    with pytest.raises(trifid.Error, match="strong"):
        fitted("a.jdx")


@pytest.mark.parametrize("body", ["1ABCCB\n", "1AJJ%j\n5Cjjjjj\n"])
def test_a_damaged_jcamp_file_is_refused(here, body):
    with pytest.raises(trifid.FormatError):
        trifid.read_table(here("a.jdx", jcamp("a", body, 10, 1, 10)))
