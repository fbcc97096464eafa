"""Array programs on dpnp, each checked against NumPy. worker.hpp has the protocol."""

import hashlib
import sys
import time
from collections.abc import Callable
from typing import Any

import dpnp
import numpy as np

# Each takes dpnp or NumPy, and a square matrix of that library.
Workload = Callable[[Any, Any], Any]


def chain(xp: Any, a: Any) -> Any:
    for _ in range(100):
        a = xp.sqrt(a * a + 1.0) * 0.5
    return a


def jacobi(xp: Any, a: Any) -> Any:
    u = a.copy()
    for _ in range(50):
        u[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
    return u


def reductions(xp: Any, a: Any) -> Any:
    # Sums of integers have the same bits in whichever order a device adds them.
    counts = (a * 1000).astype(xp.int64)
    return xp.stack([counts.sum(axis=0) + counts.max(axis=1) + i for i in range(20)])


def matmul(xp: Any, a: Any) -> Any:
    product = a
    for _ in range(50):
        product = (product @ a) * (2 / len(a))
    return product


def fft(xp: Any, a: Any) -> Any:
    for _ in range(20):
        a = xp.fft.ifft(xp.fft.fft(a)).real
    return a


def sort(xp: Any, a: Any) -> Any:
    for _ in range(10):
        a = xp.sort(a, axis=1).T
    return a


def solve(xp: Any, a: Any) -> Any:
    matrix, x = a + len(a) * xp.eye(len(a)), a[0]
    for _ in range(20):
        x = xp.linalg.solve(matrix, x) * len(a)
    return x


def main() -> None:
    workloads: list[Workload] = [chain, jacobi, reductions, matmul, fft, sort, solve]
    by_name = {workload.__name__: workload for workload in workloads}
    on_host = np.random.default_rng(1).random((128, 128))
    on_device = dpnp.asarray(on_host)
    for line in sys.stdin:
        workload = by_name[line.strip()]
        start = time.perf_counter()
        result = dpnp.asnumpy(workload(dpnp, on_device))
        seconds = time.perf_counter() - start
        np.testing.assert_allclose(result, workload(np, on_host), rtol=1e-9, atol=1e-12)
        print("round", seconds, hashlib.sha256(result.tobytes()).hexdigest(), sep="\t", flush=True)


if __name__ == "__main__":
    main()
