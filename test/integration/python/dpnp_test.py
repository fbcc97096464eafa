"""Sharing arrays with dpnp. scripts/test-wheel runs it, with and without reprise-run."""

import re
import unittest
from pathlib import Path

import dpctl.memory
import dpnp
import numpy as np

import reprise

SOURCE = "kernel void add(global int* sums, int n) { sums[get_global_id(0)] += n; }"


def address_of(array):
    interface = array.__sycl_usm_array_interface__
    return interface["data"][0] + array.itemsize * interface["offset"]


def by_sycl_interface(array):
    # dpnp.asarray copies any array but its own.
    return dpnp.ndarray(array.shape, array.dtype, buffer=dpctl.memory.as_usm_memory(array))


class Dpnp(unittest.TestCase):
    def setUp(self):
        self.device = reprise.device(dpnp.zeros(1))
        self.add = self.device.build(SOURCE).add

    def test_a_kernel_changes_its_array_after_its_work(self):
        for memory in ("device", "shared", "host"):
            sums = dpnp.zeros(1 << 20, dtype="i4", usm_type=memory)
            for _ in range(20):
                sums += 1
            self.assertEqual(self.device.asarray(sums[2:]).address, address_of(sums) + 8)
            sums += 1
            buffer = self.device.command_buffer()
            with buffer.record():
                launch = self.add(sums.size - 2, sums[2:], 0)
            for n in range(1, 101):
                launch["n"] = n
                buffer.submit()
            self.device.finish()
            self.assertEqual(dpnp.asnumpy(sums)[[0, 1, 2, -1]].tolist(), [21, 21, 5071, 5071])

    def test_it_takes_our_arrays_by_both_interfaces(self):
        for memory in ("device", "shared", "host"):
            for take in (by_sycl_interface, dpnp.from_dlpack):
                sums = self.device.array([1, 2], np.int32, memory)
                self.add(2, sums, 10)
                view, address = take(sums), sums.address
                del sums
                self.assertEqual((address_of(view), int(view.sum())), (address, 23))

    def test_a_wrong_context_layout_or_type_is_refused_by_name(self):
        sums = dpnp.zeros(4, dtype="i4")
        other = dpctl.SyclQueue(dpctl.SyclContext([sums.sycl_device]), sums.sycl_device)
        for error, words, array in [
            (ValueError, "SYCL context", dpnp.zeros(4, dtype="i4", sycl_queue=other)),
            (ValueError, "not contiguous", sums[::2]),
            (TypeError, "int32, not float32", sums.astype("f4")),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, f"'sums' .*{words}"):
                self.add(1, array, 1)
        self.assertIs(reprise.device(sums.sycl_queue), self.device)

    def test_the_guides_block_runs(self):
        guide = (Path(__file__).parents[3] / "docs/python.md").read_text()
        (block,) = re.findall(r"^```python\n(import dpnp.*?)^```$", guide, re.M | re.S)
        printed = []
        exec(block, {"print": lambda value: printed.append(str(value))})
        self.assertEqual(printed, re.findall(r"print\(.*\) +# (.*)", block))
