"""Times the library's scatter-add of rows beside PyTorch's index_add_, and checks both.

usage: python3 index_add.py SURVEY/scatter.csv [PATH_OF_LIBRARY]

It takes the points with rows from the CSV of `harness scatter --preset survey`, and prints a
Markdown table. Every method gets the same tensors, with 64-bit keys, on the current CUDA stream.
"""

import csv
import ctypes
import statistics
import sys
from collections.abc import Callable
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_void_p
from functools import partial
from typing import NamedTuple

import torch

HK_SCATTER_FASTEST = 0
HK_SCATTER_REPRODUCIBLE = 1
# The hk_type, PyTorch's type, and the largest relative error of a rounding.
TYPES = {
    "f32": (0, torch.float32, 2.0**-24),
    "f16": (3, torch.float16, 2.0**-11),
    "bf16": (4, torch.bfloat16, 2.0**-8),
}
FLOAT_ROUNDOFF = 2.0**-24
LEAST_STEP = 2.0**-24  # between two f16
MOST_SAMPLES = 15
ENOUGH_MS = 30.0
SLOW_MS = 500.0


class Point(NamedTuple):
    n: int
    width: int
    bins: int
    keys: str
    type: str


class Items(NamedTuple):
    keys: torch.Tensor
    values: torch.Tensor
    sums: torch.Tensor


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


class Library:
    def __init__(self, path: str) -> None:
        self.hk = ctypes.CDLL(path)
        self.hk.hk_message.restype = c_char_p
        self.hk.hk_scatter_add.argtypes = [c_void_p, c_int, ctypes.POINTER(Scatter)]
        self.handle = c_void_p()
        torch.cuda.synchronize()  # makes PyTorch's context the current one
        stream = c_void_p(torch.cuda.current_stream().cuda_stream)
        self.check(self.hk.hk_create_cuda(None, stream, None, ctypes.byref(self.handle)))

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.hk.hk_message().decode())

    def add(self, method: int, items: Scatter) -> None:
        self.check(self.hk.hk_scatter_add(self.handle, method, items))


def read_points(path: str) -> list[Point]:
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if int(row.get("width") or 1) > 1]
    points = {
        Point(int(r["n"]), int(r["width"]), int(r["bins"]), r["keys"], r["type"]) for r in rows
    }
    return sorted(points, key=lambda point: (point.width, point))


def make_items(point: Point) -> Items:
    """Keys as the harness distributes them. Values have both signs, so no sum overflows f16."""
    if point.keys == "zipf":
        weights = 1 / torch.arange(1, point.bins + 1, device="cuda", dtype=torch.float64)
        draws = torch.rand(point.n, device="cuda", dtype=torch.float64) * weights.sum()
        ranks = torch.searchsorted(weights.cumsum(0), draws).clamp(max=point.bins - 1)
        keys = torch.randperm(point.bins, device="cuda")[ranks]
    else:
        keys = torch.randint(point.bins, (point.n,), device="cuda")
    dtype = TYPES[point.type][1]
    return Items(
        keys.sort().values if point.keys == "sorted" else keys,
        (2 * torch.rand(point.n, point.width, device="cuda") - 1).to(dtype),
        torch.zeros(point.bins, point.width, device="cuda", dtype=dtype),
    )


def median_ms(add: Callable[[], object], sums: torch.Tensor) -> float:
    """The first run counts only if it takes too long to repeat. The result stays in `sums`."""
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times: list[float] = []
    while len(times) <= MOST_SAMPLES and (len(times) < 2 or sum(times[1:]) < ENOUGH_MS):
        sums.zero_()
        torch.cuda.synchronize()
        start.record()
        add()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
        if times[0] > SLOW_MS:
            return times[0]
    return statistics.median(times[1:])


def measure(library: Library, point: Point) -> list[tuple[float, float]]:
    """For each method, its time, and its largest error over the largest sum."""
    items = make_items(point)
    hk_type, _, roundoff = TYPES[point.type]
    zeros = torch.zeros_like(items.sums, dtype=torch.float64)
    exact = zeros.index_add(0, items.keys, items.values.double())
    magnitude = zeros.index_add_(0, items.keys, items.values.double().abs())
    adds = torch.bincount(items.keys, minlength=point.bins).unsqueeze(1)

    keys, values, sums = (Memory(each.data_ptr(), 0) for each in items)
    ours = Scatter(hk_type, point.n, point.width, point.bins, keys, values, sums, True)
    theirs = partial(items.sums.index_add_, 0, items.keys, items.values)
    # Each has the roundoff of its adds. PyTorch's may be in the type.
    methods: list[tuple[str, Callable[[], object], float]] = [
        ("fastest", partial(library.add, HK_SCATTER_FASTEST, ours), FLOAT_ROUNDOFF),
        ("ordinary", theirs, roundoff),
        ("reproducible", partial(library.add, HK_SCATTER_REPRODUCIBLE, ours), 2.0**-50),
        ("deterministic", theirs, roundoff),
    ]
    for method in (HK_SCATTER_FASTEST, HK_SCATTER_REPRODUCIBLE):
        library.add(method, ours)  # compiles
    results = []
    for name, add, add_roundoff in methods:
        torch.use_deterministic_algorithms(name == "deterministic")
        time = median_ms(add, items.sums)
        torch.use_deterministic_algorithms(False)
        error = (items.sums - exact).abs()
        summed = adds * magnitude * add_roundoff
        if not (error <= summed + roundoff * (exact.abs() + summed) + LEAST_STEP).all():
            sys.exit(f"the {name} sums are wrong at {point}")
        results.append((time, float(error.max() / exact.abs().max())))
    return results


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    points = read_points(sys.argv[1])
    if not points or not torch.cuda.is_available():
        sys.exit("there is no CUDA device" if points else f"{sys.argv[1]} has no point with rows")
    torch.manual_seed(1)
    library = Library(sys.argv[2] if len(sys.argv) > 2 else "libharness-kernels.so.0")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; times in ms.\n")
    print(
        "| items | width | bins | keys | type | fastest | `index_add_` | reproducible "
        "| deterministic `index_add_` | error: fastest | error: `index_add_` |"
    )
    print("|--:|--:|--:|---|---|" + "--:|" * 6)
    gains: dict[str, list[float]] = {"fastest": [], "reproducible": []}
    for point in points:
        times, errors = zip(*measure(library, point), strict=True)
        gains["fastest"].append(times[1] / times[0])
        gains["reproducible"].append(times[3] / times[2])
        cells = [*map(str, point), *(f"{t:.3g}" for t in times), *(f"{e:.0e}" for e in errors[:2])]
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
    for name, each in gains.items():
        mean = statistics.geometric_mean(each)
        print(f"The {name} call's gain: {mean:.3g} in geometric mean, {min(each):.3g} at worst.")


if __name__ == "__main__":
    main()
