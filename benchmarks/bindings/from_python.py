"""Times the Python package beside PyOpenCL, and it and the C++ header beside the C calls.

scripts/bench bindings starts it. All cases run in one process, and take turns in a random order.
"""

import argparse
import ctypes
import itertools
import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyopencl as cl

import reprise

SOURCE = Path(__file__).with_name("add.cl").read_text()
WAYS = ("PyOpenCL", "launch", "replay")
SIZE, GROUP, LAUNCHES, STEPS, UPDATES = 256, 64, 100, 5, 200
# What each case adds to the sums, with `n` from 0.
LAUNCHES_ADD, UPDATES_ADD = STEPS * sum(range(LAUNCHES)), sum(range(UPDATES))

# A case has its work, what reads its last sum, what the work adds to that, and its operations.
Case = tuple[Callable[[], object], Callable[[], int], int, int]


def on_pyopencl(name: str, code: str | bytes) -> dict[str, Case]:
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    context = cl.Context([next(device for device in devices if device.name == name)])
    queue, add = cl.CommandQueue(context), cl.Program(context, code).build().add
    # This is PyOpenCL's fastest way to launch.
    add.set_scalar_arg_dtypes([None, np.int32])
    host = np.zeros(SIZE, np.int32)
    sums = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=host)

    def launch() -> None:
        for _ in range(STEPS):
            for n in range(LAUNCHES):
                add(queue, (SIZE,), (GROUP,), sums, n)
            queue.finish()

    def read() -> int:
        cl.enqueue_copy(queue, host, sums)
        return int(host[-1])

    return {"PyOpenCL": (launch, read, LAUNCHES_ADD, STEPS)}


def on_reprise(device: reprise.Device, code: str | bytes) -> dict[str, Case]:
    add, sums = device.build(code).add, device.zeros(SIZE, np.int32)
    # A binary does not tell its types.
    number = int if isinstance(code, str) else np.int32
    chain, single = device.command_buffer(), device.command_buffer()
    with chain.record():
        for n in range(LAUNCHES):
            add(SIZE, sums, np.int32(n), group=GROUP)
    chain.optimize()
    with single.record():
        step = add(SIZE, sums, np.int32(0))

    def launch() -> None:
        for _ in range(STEPS):
            for n in range(LAUNCHES):
                add(SIZE, sums, number(n), group=GROUP)
            device.finish()

    def replay() -> None:
        for _ in range(STEPS):
            chain.submit()
            device.finish()

    def update() -> None:
        for n in range(UPDATES):
            step["n"] = n
            single.submit()
        device.finish()

    def read() -> int:
        return int(np.asarray(sums)[-1])

    return {
        "launch": (launch, read, LAUNCHES_ADD, STEPS),
        "replay": (replay, read, LAUNCHES_ADD, STEPS),
        "Python": (update, read, UPDATES_ADD, UPDATES),
    }


def compiled(build: Path) -> dict[str, Case]:
    loops = ctypes.CDLL(str(build / "lib/libbench_bindings.so"))
    loops.start(SOURCE.encode(), ctypes.c_size_t(SIZE))

    def case(loop: Callable[[int], object]) -> Case:
        return lambda: (loop(UPDATES), loops.finish()), loops.finish, UPDATES_ADD, UPDATES

    return {"C": case(loops.update_in_c), "C++": case(loops.update_in_cpp)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("--repetitions", type=int, default=201)
    arguments = parser.parse_args()
    if arguments.repetitions < 1:
        parser.error(f"--repetitions is {arguments.repetitions}; it must be at least 1")

    device = reprise.device("opencl")
    cases = (
        on_pyopencl(device.name, SOURCE) | on_reprise(device, SOURCE) | compiled(arguments.build)
    )
    codes = [""]
    # Debian's PoCL takes no SPIR-V.
    if "PoCL 3" not in device.description:
        binary = (arguments.build / "benchmarks/bindings/add.spv").read_bytes()
        both = on_pyopencl(device.name, binary) | on_reprise(device, binary)
        cases |= {f"{name} from SPIR-V": both[name] for name in WAYS}
        codes.append(" from SPIR-V")
    samples: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(arguments.repetitions):
        for name in random.sample(list(cases), len(cases)):
            work, read, added, operations = cases[name]
            before = read()
            # The first pass wakes the driver's threads.
            work()
            start = time.perf_counter()
            work()
            samples[name].append((time.perf_counter() - start) / operations * 1e6)
            if (read() - before) % 2**32 != 2 * added:
                sys.exit(f"{name} gave a wrong sum")

    took = {name: statistics.median(times) for name, times in samples.items()}
    print(f"Device: {device.description}\nMedian µs of {LAUNCHES} kernels and a wait:")
    for code, way in itertools.product(codes, WAYS):
        own, peer = took[way + code], took["PyOpenCL" + code]
        print(f"  {way + code:21}{own:9.1f}{peer / own:7.2f} times as fast")
    print("Median µs of an update and a submission:")
    for name in ("C", "C++", "Python"):
        print(f"  {name:21}{took[name]:9.2f}{took[name] - took['C']:+7.2f}")


if __name__ == "__main__":
    main()
