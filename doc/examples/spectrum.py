"""The absorption coefficient of the line lists that are named on the command line."""

import sys

import trifid

k = trifid.spectrum(trifid.Lines(sys.argv[1:]), range=(2000, 2300), step=0.01, temperature=1500, mole_fraction=0.01)
print(f"k({k.axis[20316]:.2f} cm-1) = {k.values[20316]:.4f} cm-1")
