"""A device's one queue, and the objects that must outlast the work on it."""

import atexit
import contextlib
import threading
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
            self.native.finish()
        except Error:
            failure, self._failure = self._failure, None
            if failure is None:
                raise
            raise failure from failure.__cause__
        finally:
            self._collect()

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
        with contextlib.ExitStack() as steps:
            steps.callback(_core.close_gate)
            for queue in _queues if _core.may_call() else []:
                steps.callback(queue.close)


atexit.register(_Exit().begin)
