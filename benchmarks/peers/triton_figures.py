"""Times the benchmark's kernels with Triton's do_bench at its defaults.

Usage: triton_figures.py PEER_KERNELS_SO NAME...
"""

import ctypes
import functools
import importlib
import sys
import time


def main() -> None:
    torch = importlib.import_module("torch")
    triton = importlib.import_module("triton")
    do_bench = importlib.import_module("triton.testing").do_bench
    stream = torch.cuda.current_stream().cuda_stream

    kernels = ctypes.CDLL(sys.argv[1])
    kernels.peer_launch.argtypes = [ctypes.c_char_p, ctypes.c_double, ctypes.c_void_p]
    kernels.peer_prepare()
    # Its first call sets up the driver, which is no part of its time to an answer.
    do_bench(functools.partial(kernels.peer_launch, b"spin_1000", 1, stream))
    kernels.peer_warm_card()

    print("# Triton", triton.__version__)
    for name in sys.argv[2:]:
        start = time.perf_counter()
        milliseconds = do_bench(functools.partial(kernels.peer_launch, name.encode(), 1, stream))
        print(name, "triton_took", time.perf_counter() - start)
        print(name, "triton", milliseconds / 1000)


if __name__ == "__main__":
    main()
