"""Time CuPy's convolution of an image that is already on the GPU: cupy_peer.py SIDE TAPS"""

import statistics
import sys

import cupy
from cupyx.profiler import benchmark
from cupyx.scipy import ndimage, signal

side, taps = int(sys.argv[1]), int(sys.argv[2])
image, kernel = (cupy.random.random((length, length), dtype=cupy.float32) for length in (side, taps))
for function, options in (ndimage.convolve, {"output": image.copy()}), (signal.fftconvolve, {"mode": "same"}):
    times = benchmark(function, (image, kernel), options, n_repeat=15).gpu_times[0]
    print(f"CuPy's {function.__name__}: {1e3 * statistics.median(times):.3f} ms")
