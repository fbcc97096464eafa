"""Arrays, and their ways to and from other libraries."""

import copy
import unittest

import numpy as np
from support import Test, device, ints, program

import reprise

is_cpu = device.type == "cpu"
is_cuda_or_hip = device.backend in ("cuda", "hip")


class ByDLPack:
    def __init__(self, array, place=None):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = (lambda: place) if place else array.__dlpack_device__


class ByCudaInterface:
    def __init__(self, array, **changes):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__ | changes


class Arrays(Test):
    def test_each_kind_of_memory_keeps_values_and_views_share_them(self):
        for memory in ("shared", " Device ", "host"):
            table = device.array(np.arange(6, dtype=np.int32).reshape(2, 3).T, memory=memory)
            program.add(4, table[-2:], 10)
            self.assert_holds(table, [[0, 3], [11, 14], [12, 15]])
            self.assert_holds(table.reshape(6)[1:3], [3, 11])

    def test_arrays_with_no_elements_or_no_dimensions_work(self):
        empty = device.zeros((0, 3), np.float32)
        device.fill(empty, 1)
        device.copy(empty, np.zeros((0, 3), np.float32))
        self.assert_holds(empty, [])
        self.assert_holds(device.array(np.float32(3), memory="device"), 3)

    def test_a_struct_keeps_its_padding_and_its_order(self):
        swapped = {"names": ["a", "b"], "formats": ["i4", "i4"], "offsets": [4, 0]}
        for dtype in (np.dtype("i1,f8", align=True), np.dtype(swapped)):
            view = np.asarray(device.array([(1, 2)], dtype))
            self.assertEqual((view.dtype, view.tolist()), (dtype, [(1, 2)]))

    def test_an_array_is_as_true_as_its_one_element(self):
        self.assertEqual([bool(ints(n)) for n in (0, 3)], [False, True])
        self.assertRaisesRegex(ValueError, "ambiguous", bool, ints(1, 1))

    def test_a_copy_with_numpy_is_done_on_return(self):
        source, result = np.arange(4.0), np.zeros(4)
        array = device.empty(4, np.float64, "device")
        device.copy(array, source)
        source[:] = 0
        device.fill(array[3:], 7)
        device.copy(result, array)
        self.assertEqual(result.tolist(), [0, 1, 2, 7])

    def test_misuse_is_refused_with_its_cause(self):
        sums = ints(1, 2)
        for error, words, call in [
            (ValueError, "memory is 'fast'", lambda: device.empty(1, "i4", "fast")),
            (ValueError, "shape is -1", lambda: device.empty(-1, "i4")),
            (ValueError, "too large", lambda: device.empty((2**40, 2**40), "i4")),
            (reprise.Error, "urUSM", lambda: device.empty(2**60, "i1")),
            (TypeError, "type object", lambda: device.array([None])),
            (TypeError, "type >i4", lambda: device.empty(1, ">i4")),
            (TypeError, "slice with no step", lambda: sums[::2]),
            (ValueError, "cannot have the shape", lambda: sums.reshape(3)),
            (TypeError, "int32, and its source float64", lambda: device.copy(sums, np.zeros(2))),
            (ValueError, r"\(2,\), and its source \(1,\)", lambda: device.copy(sums, sums[1:])),
            (ValueError, "1.5 is not one element", lambda: device.fill(sums, 1.5)),
            (ValueError, "None is not one", lambda: device.fill(device.empty(1, "f4"), None)),
            (ValueError, "memory is None", lambda: device.empty(1, "i4", None)),
            (TypeError, "cannot be pickled", lambda: copy.deepcopy(sums)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()
        self.assert_holds(sums, [1, 2])


class Exports(Test):
    def test_numpy_waits_and_takes_a_view_that_keeps_the_memory(self):
        for take in (np.asarray, lambda array: np.from_dlpack(array, device="cpu")):
            sums = ints(1, 2)
            program.add(2, sums, 10)
            view, address = take(sums), sums.address
            del sums
            ints(0, 0)
            self.assertEqual((view.ctypes.data, view.tolist()), (address, [11, 12]))
            self.assertTrue(view.flags.writeable)

    def test_device_memory_reaches_the_host_only_as_a_copy(self):
        array = device.array([1, 2], memory="device")
        self.assertRaisesRegex(TypeError, "to_numpy", np.asarray, array)
        self.assertRaises(BufferError, np.from_dlpack, array, device="cpu", copy=False)
        self.assertEqual(np.from_dlpack(array, device="cpu", copy=True).tolist(), [1, 2])

    def test_a_read_only_array_stays_so(self):
        view = np.asarray(device.array([1.0], np.float32))
        view.flags.writeable = False
        array = device.asarray(view)
        self.assertFalse(np.asarray(array).flags.writeable)
        self.assertFalse(np.from_dlpack(array, device="cpu").flags.writeable)

    def test_only_the_interfaces_that_fit_are_offered(self):
        self.assertEqual(hasattr(ints(1), "__cuda_array_interface__"), is_cuda_or_hip)
        self.assertFalse(hasattr(ints(1), "__sycl_usm_array_interface__"))


class Imports(Test):
    def test_a_numpy_view_of_shared_memory_is_an_argument(self):
        sums = ints(1, 2, 3)
        program.add(2, np.asarray(sums)[1:], 10)
        self.assert_holds(sums, [1, 12, 13])

    def test_numpys_own_memory_is_an_argument_where_the_device_reaches_it(self):
        for wrap in (np.asarray, ByDLPack):
            sums = np.array([1, 2], np.int32)
            if is_cpu:
                program.add(2, wrap(sums), 10)
                device.finish()
                self.assertEqual(sums.tolist(), [11, 12])
                continue
            try:
                self.assertEqual(device.asarray(wrap(sums)).address, sums.ctypes.data)
            except ValueError as error:
                self.assertRegex(str(error), "host memory that .* cannot reach")

    def test_a_wrong_layout_or_device_is_refused_by_name(self):
        view = np.asarray(device.zeros((4, 4), np.int32))
        frozen = view.view()
        frozen.flags.writeable = False
        other = (10, 0) if device.backend == "cuda" else (2, 0)
        for error, words, array in [
            (ValueError, "not contiguous", view[:, :2]),
            (ValueError, "not contiguous", ByDLPack(view.T)),
            (ValueError, "read-only", frozen),
            (ValueError, "read-only", ByDLPack(frozen)),
            (ValueError, "multiple of 4", view.reshape(-1).view("u1")[1:5].view("i4")),
            (TypeError, "type >i4", view.view(">i4")),
            (ValueError, "is on a (cuda|hip) device", ByDLPack(view, other)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, f"'sums' .*{words}"):
                program.add(1, array, 1)
        out = ints(5)
        program.either(1, out, frozen)
        self.assert_holds(out, [0])

    @unittest.skipUnless(is_cuda_or_hip, "only their memory has these interfaces")
    def test_gpu_memory_comes_back_through_both_interfaces(self):
        sums = device.array([1, 2], np.int32, "device")
        for wrap in (ByDLPack, ByCudaInterface):
            program.add(2, wrap(sums), 10)
        self.assert_holds(sums, [21, 22])
        with self.assertRaisesRegex(ValueError, "'sums' .*in no memory of"):
            program.add(1, ByCudaInterface(sums, data=(4096, False)), 1)
