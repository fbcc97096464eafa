#!/usr/bin/env python3
"""Solves a tridiagonal system to convergence in one submission, and checks by NumPy."""

import sys

import numpy as np

import reprise

SIZE = 256

OPENCL_C = "#define KERNEL kernel\n#define GLOBAL global\n#define ID get_global_id(0)\n"
CUDA_OR_HIP = """#define KERNEL extern "C" __global__
#define GLOBAL
#define ID (blockIdx.x * blockDim.x + threadIdx.x)
"""
KERNELS = """
KERNEL void relax(GLOBAL float* next, GLOBAL const float* x, GLOBAL const float* b, int size,
                  float diagonal) {
  int i = ID;
  next[i] = (b[i] + (i > 0 ? x[i - 1] : 0) + (i + 1 < size ? x[i + 1] : 0)) / diagonal;
}

KERNEL void compare(GLOBAL int* goes_on, GLOBAL const float* x, GLOBAL const float* y, int size) {
  int differs = 0;
  for (int i = 0; i < size; ++i)
    differs |= x[i] - y[i] > 1e-6f || y[i] - x[i] > 1e-6f;
  *goes_on = differs;
}
"""


def solve(device: reprise.Device) -> bool:
    program = device.build((OPENCL_C if device.language == "opencl" else CUDA_OR_HIP) + KERNELS)
    right = np.sin(np.arange(SIZE, dtype=np.float32))
    b, x, goes_on = device.array(right), device.zeros(SIZE, np.float32), device.empty(1, np.int32)

    buffer = device.command_buffer()
    with buffer.record(), buffer.temporary(SIZE, np.float32) as y:
        device.fill(goes_on, 1)
        with buffer.loop(goes_on):
            sweeps = [program.relax(SIZE, to, of, b, SIZE, 4) for to, of in ((y, x), (x, y))]
            program.compare(1, goes_on, x, y, SIZE)

    errors = []
    for diagonal in (4, 3, 2.5):
        for sweep in sweeps:
            sweep["diagonal"] = diagonal
        buffer.submit()
        matrix = diagonal * np.eye(SIZE) - np.eye(SIZE, k=1) - np.eye(SIZE, k=-1)
        errors.append(float(np.abs(np.asarray(x) - np.linalg.solve(matrix, right)).max()))
    print(f"Three systems end within {max(errors):.1e} of NumPy's answers, on {device.description}")
    return max(errors) < 1e-4


if __name__ == "__main__":
    try:
        sys.exit(0 if solve(reprise.device(*sys.argv[1:2])) else 1)
    except reprise.Error as error:
        sys.exit(f"jacobi: {error}")
