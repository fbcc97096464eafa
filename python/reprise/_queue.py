"""A device's one queue, and the objects that must outlast the work on it."""

import atexit
import contextlib
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from . import _core
from ._errors import Error

T = TypeVar("T")

_queues: list["Queue"] = []


class Queue:
    def __init__(self, context: _core.Context) -> None:
        self.native = _core.Queue(context)
        #: Whether `tidy` has anything to do after an enqueue.
        self.needs_tidying = False
        #: Whether the work so far may never end.
        self.has_loop = False
        self._is_closed = False
        self._retired: deque[object] = deque()
        #: Each batch goes when its event is done.
        self._waiting: deque[tuple[_core.Event, list[object]]] = deque()
        self._collecting = threading.Lock()
        self._failure: BaseException | None = None
        _queues.append(self)

    def retire(self, thing: object) -> None:
        """Keeps `thing` until the work so far is done. A finalizer may call this on any thread."""
        self._retired.append(thing)
        self.needs_tidying = True
        # Once the device is lost, nothing tells when its work has stopped.
        with contextlib.suppress(Error):
            self._collect()

    def tidy(self) -> None:
        self.finish() if self._is_closed else self._collect()

    def finish(self) -> None:
        try:
            if self.has_loop:
                self._poll()
            self.native.finish()
        except Error:
            self._raise_host_failure()
            raise
        finally:
            self._collect()

    def profile(self, buffer: _core.Buffer) -> None:
        try:
            self.native.profile(buffer)
        except Error:
            self._raise_host_failure()
            raise

    def guard(self, function: Callable[[], object]) -> Callable[[], bool]:
        """Makes a host function. An exception cannot cross C, so `finish` raises it."""

        def call() -> bool:
            try:
                function()
            except BaseException as exception:
                self._failure = self._failure or exception
                return False
            return True

        return call

    def close(self) -> None:
        """No later wait is certain, so each enqueue from now on has its own."""
        self._is_closed = self.needs_tidying = True
        self.finish()

    def _poll(self) -> None:
        """Ctrl-C cannot end a driver's wait. Each pause here is 2% of the wait so far."""
        start, event = time.monotonic(), self.native.mark()
        while not event.is_done():
            pause = min((time.monotonic() - start) / 50, 0.01)
            # A sleep takes at least about this long.
            time.sleep(pause) if pause > 1e-4 else os.sched_yield()
        self.has_loop = False

    def _raise_host_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure from failure.__cause__

    def _collect(self) -> None:
        # What goes may retire more, and the collector may start anywhere.
        if not _core.may_call() or not self._collecting.acquire(blocking=False):
            return
        try:
            self.needs_tidying = self._is_closed
            while True:
                if self._retired:
                    batch = [self._retired.popleft() for _ in range(len(self._retired))]
                    self._hold(batch)
                    del batch
                elif self._waiting and (self.native.is_idle() or self._waiting[0][0].is_done()):
                    self._waiting.popleft()
                else:
                    break
        finally:
            self._collecting.release()
            if self._waiting or self._retired:
                self.needs_tidying = True

    def _hold(self, batch: list[object]) -> None:
        try:
            if not self.native.is_idle():
                self._waiting.append((self.native.mark(), batch))
        except BaseException:
            self._retired.extend(batch)
            raise


class Held(Generic[T]):
    """Owns something that work in flight may use, and retires it instead of dropping it."""

    __slots__ = ("_queue", "thing")

    def __init__(self, queue: Queue, thing: T) -> None:
        self._queue = queue
        self.thing = thing

    def __del__(self) -> None:
        self._queue.retire(self.thing)


class _Exit:
    """Work in flight uses memory and functions that go with the interpreter, so an exit waits.

    Python drops its exit handlers after it has run them all, and before it stops other threads.
    So this acts last, and the other handlers can still use a device.
    """

    has_begun = False

    def begin(self) -> None:
        self.has_begun = True

    def __del__(self) -> None:
        if not self.has_begun:
            return
        # Nothing could go on safely after an interrupted wait, so Ctrl-C now ends the process.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            with contextlib.suppress(ValueError):
                signal.signal(signal.SIGINT, signal.SIG_DFL)
        with contextlib.ExitStack() as steps:
            steps.callback(_core.close_gate)
            for queue in _queues if _core.may_call() else []:
                steps.callback(queue.close)


atexit.register(_Exit().begin)
