"""Devices, programs, and the arguments of kernels."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from support import DIALECT, SOURCE, Test, device, ints, is_opencl, program, recorded

import reprise

PAIR = np.array((3, 2.0), [("count", "i4"), ("factor", "f4")])[()]


class Devices(Test):
    def test_a_choice_ignores_case_and_spaces_and_gives_the_same_object(self):
        self.assertIs(reprise.device(f" {device.backend.upper()} : {device.type}\r\n"), device)
        self.assertIs(reprise.devices()[0], device)

    def test_no_match_lists_the_devices(self):
        with self.assertRaises(reprise.Error) as caught:
            reprise.device("abacus")
        self.assertIn(f"Available: {device.description}", str(caught.exception))
        self.assertEqual(caught.exception.code, "UR_RESULT_ERROR_DEVICE_NOT_FOUND")


class Programs(Test):
    def test_a_build_error_has_the_log(self):
        with self.assertRaisesRegex(reprise.BuildError, "misspelt"):
            device.build(DIALECT + SOURCE.replace("+= n", "+= misspelt"))

    def test_a_missing_kernel_is_named(self):
        with self.assertRaisesRegex(AttributeError, "absent"):
            _ = program.absent

    def test_a_file_from_windows_builds_and_its_options_set_its_types(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "My kernel.CL")
        text = (
            DIALECT + "KERNEL void put(GLOBAL REAL* out, \\\n REAL value) { *out = value; } // é\n"
        )
        path.write_text(text, "utf-8-sig", newline="\r\n")
        out = device.zeros(1, np.float32)
        device.build(path, "-DREAL=float").put(1, out, 2)
        self.assert_holds(out, [2.0])

    def test_options_are_one_text(self):
        self.assertRaisesRegex(TypeError, "one text, not list", device.build, SOURCE, ["-DX"])

    def test_bytes_that_are_no_program_are_refused(self):
        self.assertRaises(reprise.Error, device.build, b"no program")


class Arguments(Test):
    def test_numbers_take_the_declared_types(self):
        out = device.zeros(5, np.int64)
        program.widths(1, out, 255, np.int64(-300), 2**32 - 1, -(2**40), PAIR)
        self.assert_holds(out, [255, -300, 2**32 - 1, -(2**40), 6])

    def test_vectors_and_structs_pass_their_values_and_never_an_address(self):
        put = device.build(
            DIALECT
            + """typedef struct { int count; float factor; } Pair;
            KERNEL void put(GLOBAL float* out, float2 a, int3 b, Pair c) {
              out[0] = a.x; out[1] = a.y; out[2] = b.z; out[3] = c.count * c.factor; }"""
        ).put
        out = device.zeros(4, np.float32)
        for a, c in [((1, 2), PAIR), (np.array([1.0, 2.0]), np.array(PAIR)), (1 + 2j, PAIR)]:
            device.fill(out, 0)
            put(1, out, a, [3, 4, 5], c)
            self.assert_holds(out, [1, 2, 5, 6])
        for words, arguments in [
            ("'a' .*must be 2 numbers", (np.float64(1), (3, 4, 5), PAIR)),
            ("'a' .*must be 2 numbers", (out[:2], (3, 4, 5), PAIR)),
            ("'b' .*must be an integer", ((1, 2), (3, 4, 5.5), PAIR)),
            ("'c' .*must be one NumPy value", ((1, 2), (3, 4, 5), out)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(TypeError, words):
                put(1, out, *arguments)

    def test_an_unknown_type_does_not_guess_at_an_array_with_no_dimensions(self):
        text = "#define T(x) x\nKERNEL void put(GLOBAL long* out, T(long) n) { *out = n; }"
        with self.assertRaisesRegex(TypeError, "argument 1 of put .*unclear"):
            device.build(DIALECT + text).put(1, device.zeros(1, np.int64), np.array(5))

    @unittest.skipUnless(is_opencl, "only OpenCL C has padded vectors and local arguments")
    def test_portable_source_takes_local_memory_and_only_padded_rows(self):
        put = device.build("""
            #ifdef __CUDACC__
            #define __local
            #define LOCAL
            #else
            #define LOCAL __local
            #endif
            kernel void put(global int3* out, __local int* a, LOCAL int* b) { out[1].x = 7; }
        """).put
        out, local = device.zeros((2, 4), np.int32), reprise.Local(4)
        put(1, out, local, local)
        self.assert_holds(out[1:], [[7, 0, 0, 0]])
        with self.assertRaisesRegex(ValueError, "'out' .*rows of 4"):
            put(1, device.zeros((4, 3), np.int32), local, local)

    def test_none_is_a_null_pointer(self):
        out = ints(0)
        program.either(1, out, None)
        self.assert_holds(out, [-1])

    def test_a_wrong_argument_is_refused_by_name(self):
        sums, longs = ints(0), device.zeros(5, np.int64)
        for error, words, arguments in [
            (TypeError, "'n' .*must be an integer, not float", (sums, 1.5)),
            (TypeError, "'n' .*must be an integer, not Array", (sums, sums)),
            (OverflowError, "'n' .*cannot hold 2147483648", (sums, 2**31)),
            (TypeError, "'sums' .*needs an array of int32, not int64", (longs, 1)),
            (TypeError, "'sums' .*must be an array, not list", ([0], 1)),
            (TypeError, "takes its size and 2 arguments, not 1", (sums,)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                program.add(1, *arguments)
        with self.assertRaisesRegex(TypeError, "'pair' .*is not known"):
            program.widths(1, longs, 0, 0, 0, 0, 1)
        self.assert_holds(sums, [0])

    def test_a_wrong_range_is_refused_by_name(self):
        sums = ints(0, 0, 0)
        for error, words, size, group in [
            (ValueError, "size is -1", -1, None),
            (TypeError, "size is 1.0", 1.0, None),
            (ValueError, "1 to 3 dimensions", (1, 1, 1, 1), None),
            (ValueError, "as many parts", 3, (1, 1)),
            (ValueError, "at least 1", 3, 0),
            (reprise.Error, "urxEnqueueKernelLaunch", 2**20, 2**20),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                program.add(size, sums, 1, group=group)
        program.add(0, sums, 1)
        self.assert_holds(sums, [0, 0, 0])

    @unittest.skipUnless(is_opencl, "only OpenCL C has local arguments and offsets")
    def test_groups_offsets_and_local_memory_reach_the_kernel_and_its_updates(self):
        mirror = device.build("""kernel void mirror(global int* out, local int* row) {
          int i = get_local_id(0);
          row[i] = get_global_id(0);
          barrier(CLK_LOCAL_MEM_FENCE);
          out[get_global_id(0)] = row[get_local_size(0) - 1 - i]; }""").mirror
        out = ints(*[9] * 6)
        buffer, launch = recorded(lambda _: mirror(4, out, reprise.Local(8), group=2, offset=2))
        buffer.submit()
        self.assert_holds(out, [9, 9, 3, 2, 5, 4])
        launch.update({"row": reprise.Local(12)}, size=6, group=3, offset=0)
        buffer.submit()
        self.assert_holds(out, [2, 1, 0, 5, 4, 3])
        with self.assertRaisesRegex(TypeError, "'row' .*must be a reprise.Local"):
            launch["row"] = out
