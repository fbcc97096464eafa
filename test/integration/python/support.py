"""The device of these tests, and kernels in its language."""

import gc
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

import reprise

ROOT = Path(__file__).resolve().parents[3]

device = reprise.device()
is_opencl = device.language == "opencl"
DIALECT = (
    "#define KERNEL kernel\n#define GLOBAL global\n#define ID get_global_id(0)\n"
    if is_opencl
    else '#define KERNEL extern "C" __global__\n#define GLOBAL\n'
    "#define ID (blockIdx.x * blockDim.x + threadIdx.x)\n"
)
SOURCE = """
typedef struct { int count; float factor; } Pair;
KERNEL void add(GLOBAL int* sums, int n) { sums[ID] += n; }
KERNEL void scale(GLOBAL float* out, GLOBAL const float* in, float factor) {
  out[ID] = in[ID] * factor;
}
KERNEL void widths(GLOBAL long* out, unsigned char a, short b, unsigned c, long d, Pair pair) {
  out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = pair.count * pair.factor;
}
KERNEL void either(GLOBAL int* out, GLOBAL const int* in) { *out = in ? *in : -1; }
"""
program = device.build(DIALECT + SOURCE)


def ints(*values):
    return device.array(values, np.int32)


def recorded(work):
    """A buffer, and what `work` gave for it."""
    buffer = device.command_buffer()
    with buffer.record():
        result = work(buffer)
    return buffer, result


def run_script(script, *launcher, prelude="from support import *\n"):
    command = [*launcher, sys.executable, "-B", "-c", prelude + script]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


class Test(unittest.TestCase):
    def tearDown(self):
        gc.collect()
        device.finish()

    def assert_holds(self, array, expected):
        self.assertEqual(array.to_numpy().tolist(), expected)
