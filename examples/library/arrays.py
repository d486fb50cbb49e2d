"""Scatter-adds PyTorch, CuPy and PyOpenCL arrays in place, through ctypes.

usage: python3 arrays.py [PATH_OF_LIBRARY]

It runs with each of the three that is installed, and fails if none is.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_void_p
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

HK_SCATTER_FASTEST = 0
HK_F32 = 0
ITEMS = 1_000_003
BINS = 5003

Keys = NDArray[np.int32]
Values = NDArray[np.float32]


class Memory(ctypes.Structure):
    _fields_ = (("base", c_void_p), ("offset", c_size_t))


class Scatter(ctypes.Structure):
    _fields_ = (
        ("type", c_int),
        ("count", c_size_t),
        ("width", c_size_t),
        ("bins", c_size_t),
        ("keys", Memory),
        ("values", Memory),
        ("sums", Memory),
        ("keys_64", c_bool),
        ("keys_alone", c_bool),
        ("unpadded", c_bool),
    )


hk = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libharness-kernels.so.0")
hk.hk_message.restype = c_char_p
hk.hk_scatter_add.argtypes = [c_void_p, c_int, ctypes.POINTER(Scatter)]


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(hk.hk_message().decode())


@contextmanager
def handle_on(backend: str, queue: int) -> Iterator[c_void_p]:
    """Keep a handle for many calls: it holds the compiled kernels and the scratch."""
    handle = c_void_p()
    if backend == "cuda":  # in the current context, which is the framework's
        check(hk.hk_create_cuda(None, c_void_p(queue), None, ctypes.byref(handle)))
    else:
        check(hk.hk_create_opencl(c_void_p(queue), None, ctypes.byref(handle)))
    try:
        yield handle
    finally:
        hk.hk_destroy(handle)


def scatter_add(handle: c_void_p, keys: Memory, values: Memory, sums: Memory) -> None:
    items = Scatter(HK_F32, ITEMS, 1, BINS, keys, values, sums)
    check(hk.hk_scatter_add(handle, HK_SCATTER_FASTEST, items))


def with_torch(keys: Keys, values: Values) -> Values | None:
    import torch

    if not torch.cuda.is_available():
        return None
    arrays = [torch.from_numpy(keys).cuda(), torch.from_numpy(values).cuda()]
    arrays.append(torch.zeros(BINS, device="cuda"))
    with handle_on("cuda", torch.cuda.current_stream().cuda_stream) as handle:
        scatter_add(handle, *(Memory(each.data_ptr(), 0) for each in arrays))
        return np.asarray(arrays[2].cpu())


def with_cupy(keys: Keys, values: Values) -> Values | None:
    import cupy

    if not cupy.cuda.is_available():
        return None
    arrays = [cupy.asarray(keys), cupy.asarray(values), cupy.zeros(BINS, np.float32)]
    with handle_on("cuda", cupy.cuda.get_current_stream().ptr) as handle:
        scatter_add(handle, *(Memory(each.data.ptr, 0) for each in arrays))
        return np.asarray(arrays[2].get())


def with_pyopencl(keys: Keys, values: Values) -> Values | None:
    import pyopencl
    from pyopencl.array import to_device

    queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
    arrays = [to_device(queue, each) for each in (keys, values, np.zeros(BINS, np.float32))]
    with handle_on("opencl", queue.int_ptr) as handle:
        scatter_add(handle, *(Memory(each.base_data.int_ptr, each.offset) for each in arrays))
        return np.asarray(arrays[2].get())


def main() -> None:
    random = np.random.default_rng(1)
    keys = random.integers(BINS, size=ITEMS, dtype=np.int32)
    values = random.integers(-9, 10, size=ITEMS).astype(np.float32)  # so that sums are exact
    ran = False
    for name, run in {"torch": with_torch, "cupy": with_cupy, "pyopencl": with_pyopencl}.items():
        sums = run(keys, values) if find_spec(name) else None
        if sums is None:
            print(f"{name}: not installed, or without a device")
            continue
        np.testing.assert_array_equal(sums, np.bincount(keys, values, BINS))
        print(f"{name}: every sum is right")
        ran = True
    if not ran:
        sys.exit("none of the three could run")


if __name__ == "__main__":
    main()
