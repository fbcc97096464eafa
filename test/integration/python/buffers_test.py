"""Recording, updates, loops, host functions and drawings."""

import sys
import threading
from xml.etree import ElementTree

import numpy as np
from support import ROOT, Test, device, ints, program, recorded

import reprise

sys.path.append(str(ROOT / "examples/python"))
import jacobi
import springs


class Recording(Test):
    def test_the_examples_match_numpy(self):
        self.assertTrue(springs.simulate(device))
        self.assertTrue(jacobi.solve(device))

    def test_recorded_work_runs_only_when_it_is_submitted(self):
        sums = ints(0)
        buffer, _ = recorded(lambda _: program.add(1, sums, 1))
        self.assert_holds(sums, [0])
        buffer.submit()
        buffer.submit()
        self.assert_holds(sums, [2])

    def test_another_threads_work_is_not_recorded(self):
        sums = ints(0)
        thread = threading.Thread(target=program.add, args=(1, sums, 1))
        buffer, _ = recorded(lambda _: (thread.start(), thread.join()))
        self.assertEqual(buffer.commands, ())
        self.assert_holds(sums, [1])

    def test_a_new_recording_replaces_the_old_unless_it_fails(self):
        sums = ints(0)
        buffer, first = recorded(lambda _: program.add(1, sums, 1))
        with self.assertRaisesRegex(RuntimeError, "cannot wait or read"), buffer.record():
            program.add(1, sums, 10)
            np.asarray(sums)
        first["n"] = 2
        buffer.submit()
        with buffer.record():
            program.add(1, sums, 100)
        buffer.submit()
        self.assert_holds(sums, [102])
        self.assertRaisesRegex(RuntimeError, "in no command buffer", first.__setitem__, "n", 3)

    def test_a_submission_in_a_recording_is_a_copy_that_keeps_its_arrays(self):
        sums, out = ints(0), ints(0)
        child, read = recorded(lambda _: program.either(1, out, ints(7)))
        parent, _ = recorded(lambda _: (child.submit(), program.add(1, out, 1)))
        read["in"] = sums
        device.finish()
        ints(9)
        parent.submit()
        self.assert_holds(out, [8])

    def test_a_temporary_serves_its_block_alone(self):
        out = ints(0)

        def record(buffer):
            with buffer.temporary(1, np.int32) as own:
                device.fill(own, 5)
                program.either(1, out, own)
            return own

        buffer, own = recorded(record)
        buffer.submit()
        self.assert_holds(out, [5])
        self.assertRaisesRegex(TypeError, "only while its command buffer runs", own.to_numpy)
        self.assertRaisesRegex(ValueError, "its own block alone", device.copy, out, own)
        with self.assertRaisesRegex(ValueError, "its own block alone"):
            recorded(lambda _: program.either(1, out, own))
        with self.assertRaises(reprise.Error):
            recorded(lambda buffer: program.either(1, out, record(buffer)))

    def test_calls_out_of_place_say_where_they_belong(self):
        buffer = device.command_buffer()
        self.assertRaisesRegex(RuntimeError, "no commands yet", buffer.submit)
        self.assertRaisesRegex(RuntimeError, "only inside", buffer.host, print)
        with self.assertRaisesRegex(RuntimeError, "already recording"):
            recorded(lambda _: recorded(print))
        with self.assertRaisesRegex(TypeError, "one int32 or uint32"):
            recorded(lambda buffer: buffer.loop(ints(1, 1)).__enter__())


class Updates(Test):
    def test_each_submission_keeps_the_arguments_that_it_had(self):
        first, second = ints(0, 0), ints(0, 0)
        buffer, launch = recorded(lambda _: program.add(2, first, 1))
        for n in range(1, 101):
            launch["n"] = n
            buffer.submit()
        launch[0] = second
        launch.size = 1
        buffer.submit()
        launch.enabled = False
        buffer.submit()
        self.assert_holds(first, [5050, 5050])
        self.assert_holds(second, [100, 0])
        self.assertEqual((launch["sums"], launch[1], launch.size), (second, 100, (1,)))

    def test_a_refused_update_changes_nothing(self):
        sums = ints(0)
        buffer, launch = recorded(lambda _: program.add(1, sums, 1))
        with self.assertRaises(reprise.Error):
            launch.update({"n": 5}, size=2**20, group=2**20)
        with self.assertRaisesRegex(KeyError, "add.*has no argument 'm'"):
            launch.update({"n": 5, "m": 1})
        with self.assertRaises(AttributeError):
            launch.n = 5
        buffer.submit()
        self.assert_holds(sums, [1])
        self.assertEqual((launch["n"], launch.size), (1, (1,)))

    def test_copies_and_fills_change(self):
        a, b, result = ints(0, 0), ints(0, 0), np.zeros(2, np.int32)
        buffer, (fill, copy) = recorded(lambda _: (device.fill(a, 1), device.copy(b, a)))
        buffer.submit()
        fill.value, fill.array, copy.destination = 2, a[1:], result
        buffer.submit()
        self.assert_holds(b, [1, 1])
        self.assertEqual(result.tolist(), [1, 2])

    def test_commands_in_nested_bodies_change(self):
        left, flag, sums = ints(0), ints(1), ints(0)
        buffer = device.command_buffer()
        with buffer.record():
            start = device.fill(left, 3)
            with buffer.loop(left) as loop:
                with buffer.when(flag):
                    inner = program.add(1, sums, 1)
                with buffer.unless(flag):
                    program.add(1, sums, 1000)
                program.add(1, left, -1)
        buffer.submit()
        inner["n"], start.value = 10, 2
        buffer.submit()
        self.assert_holds(sums, [23])
        device.fill(flag, 0)
        buffer.submit()
        loop.enabled = False
        buffer.submit()
        self.assert_holds(sums, [2023])


class HostFunctions(Test):
    def test_one_reads_and_writes_arrays_in_its_place(self):
        sums = ints(0)

        def double():
            np.asarray(sums)[0] *= 2

        buffer, _ = recorded(lambda buffer: (program.add(1, sums, 1), buffer.host(double)))
        for _ in range(3):
            buffer.submit()
        self.assert_holds(sums, [14])

    def test_its_exception_is_raised_once_by_the_next_wait(self):
        buffer, _ = recorded(lambda buffer: buffer.host(lambda: 1 / 0))
        buffer.submit()
        ints(1)
        self.assertRaises(ZeroDivisionError, device.finish)
        device.finish()

    def test_its_exception_comes_out_of_a_loop_and_a_profile(self):
        left, buffer = ints(0), device.command_buffer()
        with buffer.record():
            device.fill(left, 2)
            with buffer.loop(left):
                program.add(1, left, -1)
                buffer.host(lambda: 1 / 0)
        buffer.submit()
        self.assertRaises(ZeroDivisionError, device.finish)
        self.assertRaises(ZeroDivisionError, buffer.profile)

    def test_it_may_not_use_the_device(self):
        buffer, _ = recorded(lambda buffer: buffer.host(lambda: ints(1)))
        buffer.submit()
        self.assertRaisesRegex(RuntimeError, "may not use the device", device.finish)

    def test_other_threads_run_during_a_wait(self):
        started, gate, answers = threading.Event(), threading.Event(), []

        def wait():
            started.set()
            answers.append(gate.wait(60))

        buffer, _ = recorded(lambda buffer: buffer.host(wait))
        threading.Thread(target=lambda: started.wait(60) and gate.set()).start()
        buffer.submit()
        device.finish()
        self.assertEqual(answers, [True])


class Inspection(Test):
    def test_a_drawing_has_a_row_for_each_run_and_keeps_names_as_text(self):
        sums, flag, name = ints(0), ints(0), '<b a="&">\x01'
        buffer = device.command_buffer()
        self.assertIsNone(buffer._repr_svg_())
        with buffer.record():
            device.fill(sums, 0).name = name
            with buffer.loop(flag):
                for _ in range(3):
                    program.add(1, sums, 1)
        rows = ElementTree.fromstring(buffer._repr_svg_()).findall("{*}text")
        self.assertEqual(rows[0].text, '<b a="&">\ufffd 4 bytes')
        self.assertEqual([row.text for row in rows[2:]], ["add over 1, 3 times"])
        self.assertGreater(int(rows[2].get("x")), int(rows[1].get("x")))
        self.assertIn("digraph", buffer.to_dot())

    def test_a_profile_and_a_report_name_the_commands(self):
        sums = ints(0)
        buffer, _ = recorded(lambda _: (device.fill(sums, 1), program.add(1, sums, 1)))
        buffer.optimize()
        self.assertEqual([name for name, _ in buffer.profile()], ["fill", "add"])
        self.assert_holds(sums, [2])
        self.assertNotEqual(buffer.report(), "")
