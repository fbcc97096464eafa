#!/usr/bin/env python3
"""Integrates 1,000 springs on the device, with a new stiffness each round, and checks by NumPy."""

import sys

import numpy as np

import reprise

SPRINGS, STEPS, ROUNDS = 1000, 20, 8

BODY = "v[i] -= 0.01f * stiffness * x[i]; x[i] += 0.01f * v[i];"
OPENCL_C = f"""kernel void advance(global float* x, global float* v, float stiffness) {{
  size_t i = get_global_id(0); {BODY} }}"""
CUDA_OR_HIP = f"""extern "C" __global__ void advance(float* x, float* v, float stiffness) {{
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x; {BODY} }}"""


def simulate(device: reprise.Device) -> bool:
    start = np.linspace(-1, 1, SPRINGS, dtype=np.float32)
    x, v = device.array(start), device.zeros(SPRINGS, np.float32)
    program = device.build(OPENCL_C if device.language == "opencl" else CUDA_OR_HIP)
    energies: list[float] = []

    buffer = device.command_buffer()
    with buffer.record():
        steps = [program.advance(SPRINGS, x, v, 0.0) for _ in range(STEPS)]
        buffer.host(lambda: energies.append(float(np.square(np.asarray(v)).sum()) / 2))

    # No round waits for the one before: an update leaves earlier submissions as they were.
    stiffnesses = np.arange(1, ROUNDS + 1, dtype=np.float32)
    for stiffness in stiffnesses:
        for step in steps:
            step["stiffness"] = stiffness
        buffer.submit()

    host_x, host_v = start.copy(), np.zeros_like(start)
    for stiffness in np.repeat(stiffnesses, STEPS):
        host_v -= 0.01 * stiffness * host_x
        host_x += 0.01 * host_v
    distance = float(np.abs(np.asarray(x) - host_x).max())
    print(f"{len(energies)} rounds of {STEPS} steps end {distance:.1e} from NumPy's answer")
    return distance < 1e-4 and len(energies) == ROUNDS


if __name__ == "__main__":
    try:
        sys.exit(0 if simulate(reprise.device(*sys.argv[1:2])) else 1)
    except reprise.Error as error:
        sys.exit(f"springs: {error}")
