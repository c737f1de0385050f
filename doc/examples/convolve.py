"""Spreads one bright pixel over 3 by 3."""

import numpy as np

import trifid

pixels = np.zeros((5, 7), np.float32)
pixels[2, 3] = 9
smooth = trifid.convolve(pixels, "box:3")
print(f"{smooth[1, 2]:.3f} {smooth[1, 1]:.3f}")  # 1.000 0.000
