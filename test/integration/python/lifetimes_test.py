"""What is dropped while work is in flight."""

import gc
import itertools
import signal
import threading
import weakref

import numpy as np
from support import Test, device, ints, program, recorded, run_script


class InFlight(Test):
    def hold_queue(self):
        """Gives a function that lets the later work run."""
        gate = threading.Event()
        self.addCleanup(gate.set)
        recorded(lambda buffer: buffer.host(lambda: gate.wait(60)))[0].submit()
        return gate.set

    def tearDown(self):
        self.doCleanups()
        super().tearDown()

    def test_an_array_goes_at_once_when_the_device_is_idle(self):
        before, array = device.bytes_in_use, device.empty(1024, np.int32)
        self.assertGreater(device.bytes_in_use, before)
        del array
        self.assertEqual(device.bytes_in_use, before)

    def test_a_buffer_its_kernel_and_its_arrays_last_until_their_work_is_done(self):
        out = ints(0)
        device.finish()
        before, source, release = device.bytes_in_use, ints(7), self.hold_queue()
        buffer, _ = recorded(lambda _, source=source: program.either(1, out, source))
        buffer.submit()
        del buffer, source, _
        gc.collect()
        self.assertGreater(device.bytes_in_use, before)
        release()
        self.assert_holds(out, [7])
        self.assertEqual(device.bytes_in_use, before)

    def test_another_librarys_array_outlasts_the_update_that_replaces_it(self):
        out, view = ints(0), np.asarray(ints(7))
        watch, release = weakref.ref(view), self.hold_queue()
        buffer, launch = recorded(lambda _, view=view: program.either(1, out, view))
        buffer.submit()
        launch["in"] = None
        del view
        self.assertIsNotNone(watch())
        release()
        self.assert_holds(out, [7])
        self.assertIsNone(watch())

    def test_an_interrupted_update_holds_the_array_that_its_command_uses(self):
        self.addCleanup(signal.signal, signal.SIGALRM, signal.getsignal(signal.SIGALRM))
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        out, sources = ints(0), [ints(1), ints(2)]
        buffer, launch = recorded(lambda _: program.either(1, out, sources[0]))
        for _ in range(100):
            with self.assertRaises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.001)
                for source in itertools.cycle(sources):
                    launch["in"] = source
            buffer.submit()
            self.assert_holds(out, launch["in"].to_numpy().tolist())

    def test_a_host_function_may_drop_the_last_of_anything(self):
        before, things = device.bytes_in_use, [ints(1)]
        things.append(recorded(lambda buffer: buffer.host(things.clear))[0])
        things[1].submit()
        device.finish()
        self.assertEqual((things, device.bytes_in_use), ([], before))

    def test_a_buffer_that_its_host_function_refers_to_runs_and_is_collected(self):
        before, calls = device.bytes_in_use, []

        def record(buffer, array):
            buffer.host(lambda: calls.append((len(buffer.commands), int(np.asarray(array)[0]))))

        buffer, _ = recorded(lambda buffer: record(buffer, ints(7)))
        release = self.hold_queue()
        buffer.submit()
        del buffer
        gc.collect()
        release()
        device.finish()
        gc.collect()
        self.assertEqual((calls, device.bytes_in_use), ([(1, 7)], before))

    def test_threads_share_a_device(self):
        sums = ints(0)

        def work():
            buffer, launch = recorded(lambda _: program.add(1, sums, 0))
            for n in range(50):
                launch["n"] = n
                buffer.submit()
                ints(n)

        threads = [threading.Thread(target=work) for _ in range(4)]
        for step in (threading.Thread.start, threading.Thread.join):
            for thread in threads:
                step(thread)
        self.assert_holds(sums, [4 * sum(range(50))])


class Exits(Test):
    def assert_prints(self, expected, script, **options):
        done = run_script(script, **options)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, expected, ""))

    def test_work_in_flight_ends_before_the_interpreter(self):
        self.assert_prints(
            "1\n2\n3\n",
            """
import time
sums = ints(0)
def show():
    time.sleep(0.05)
    print(np.asarray(sums)[0])
buffer, _ = recorded(lambda buffer: (program.add(1, sums, 1), buffer.host(show)))
for _ in range(3):
    buffer.submit()
""",
        )

    def test_daemon_threads_and_later_exit_handlers_are_safe(self):
        self.assert_prints(
            "[5]\n",
            """
import threading
def work():
    buffer, _ = recorded(lambda buffer: (program.add(1, ints(0), 1), buffer.host(int)))
    while True:
        buffer.submit()
        device.finish()
        started.set()
started = threading.Event()
threading.Thread(target=work, daemon=True).start()
started.wait()
""",
            prelude="import atexit\natexit.register(lambda: print(ints(5).to_numpy()))\n"
            "from support import *\n",
        )

    def test_a_finalizer_may_use_the_device_as_the_interpreter_ends(self):
        self.assert_prints(
            "6\n",
            """
import ctypes, os
class Last:
    def __del__(self, add=program.add, sums=ints(5), write=os.write, at=ctypes.c_int.from_address):
        add(1, sums, 1)
        write(1, b"%d\\n" % at(sums.address).value)
last = Last()
""",
        )

    def test_ctrl_c_ends_the_wait_for_an_endless_loop_and_then_the_exit(self):
        done = run_script("""
import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
flag, buffer = ints(1), device.command_buffer()
with buffer.record(), buffer.loop(flag):
    program.add(1, ints(0), 1)
recorded(lambda _: buffer.submit())[0].submit()
def interrupt():
    while True:
        go.acquire()
        time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGINT)
go = threading.Semaphore()
threading.Thread(target=interrupt, daemon=True).start()
try:
    device.finish()
except KeyboardInterrupt:
    print("interrupted", flush=True)
    go.release()
""")
        self.assertEqual((done.returncode, done.stdout), (-signal.SIGINT, "interrupted\n"))

    def test_a_forked_child_is_refused_the_device_and_exits(self):
        self.assert_prints(
            "refused\n0\n",
            """
import os, warnings
warnings.simplefilter("ignore")
sums = ints(0)
device.finish()
if os.fork() == 0:
    try:
        program.add(1, sums, 1)
    except RuntimeError as error:
        print("refused" if "fork" in str(error) else error, flush=True)
    del sums
    os._exit(0)
print(os.wait()[1])
""",
        )
