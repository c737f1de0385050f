"""Modelled frames for the tests and benchmarks of reductions: a WCS, stars on the sky, and cosmic rays."""

import numpy as np
from astropy.io import fits
from astropy.wcs import WCS
from scipy.special import erf


def header_for(shape, angle=0.0, arcsec=0.4, shift=(0.0, 0.0), **more):
    cosine, sine, step = np.cos(np.radians(angle)), np.sin(np.radians(angle)), arcsec / 3600
    cards = {
        "NAXIS": 2, "NAXIS1": shape[1], "NAXIS2": shape[0], "CTYPE1": "RA---TAN", "CTYPE2": "DEC--TAN", "CRVAL1": 150.1,
        "CRVAL2": 42.2, "CRPIX1": (shape[1] + 1) / 2 + shift[0], "CRPIX2": (shape[0] + 1) / 2 + shift[1],
        "CD1_1": -step * cosine, "CD1_2": step * sine, "CD2_1": step * sine, "CD2_2": step * cosine,
    }  # fmt: skip
    return fits.Header(cards | more)


def add_stars(image, xs, ys, fluxes, fwhm=3.0):
    """Gaussians, integrated over each pixel. Positions count from 0."""
    width, reach = fwhm / 2.3548 * np.sqrt(2), int(3 * fwhm)
    for x, y, flux in zip(xs, ys, fluxes, strict=True):
        edges = [
            np.arange(max(int(at) - reach, 0), min(int(at) + reach, n) + 1)
            for at, n in zip((y, x), image.shape, strict=True)
        ]
        if min(map(len, edges)) > 1:
            rows, columns = (
                np.diff(erf((edge - 0.5 - at) / width)) / 2 for edge, at in zip(edges, (y, x), strict=True)
            )
            image[edges[0][0] : edges[0][-1], edges[1][0] : edges[1][-1]] += flux * np.outer(rows, columns)
    return image


def write_dithers(folder, side=200, count=5, seed=1):
    """Files with SCI and ERR. Returns their paths, and the stars' longitudes, latitudes and fluxes."""
    random = np.random.default_rng(seed)
    places = np.mgrid[30 : side - 29 : 28, 30 : side - 29 : 28].reshape(2, -1)
    ra, dec = WCS(header_for((side, side))).pixel_to_world_values(*(places + random.uniform(-3, 3, places.shape)))
    fluxes, paths = random.uniform(2000, 6000, len(ra)), []
    for k in range(count):
        header = header_for(
            (side, side), k and random.uniform(-1, 1), shift=k * random.uniform(-2, 2, 2), BUNIT="electron"
        )
        model = add_stars(np.full((side, side), 100.0), *WCS(header).world_to_pixel_values(ra, dec), fluxes)
        image = random.normal(model, np.sqrt(model))
        image.flat[random.integers(0, image.size, image.size // 1000)] += random.uniform(2000, 20000)
        hdus = [
            fits.ImageHDU(part.astype("f4"), header, name) for name, part in (("SCI", image), ("ERR", np.sqrt(model)))
        ]
        paths.append(folder / f"dither{k + 1}.fits")
        fits.HDUList([fits.PrimaryHDU(), *hdus]).writeto(paths[-1], overwrite=True)
    return paths, (ra, dec, fluxes)
