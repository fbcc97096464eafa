"""Devices, and the work and memory on them."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._array import Array, Memory, Shape, measure
from ._buffer import CommandBuffer, Recording, check_temporaries
from ._commands import Command, Copy, Fill
from ._errors import OutOfMemoryError
from ._foreign import share_context, sycl_queue_of, take
from ._program import Program
from ._queue import Held, Queue

C = TypeVar("C", bound=Command)

# As urx_source_language_t and reprise::Memory number them.
_LANGUAGES = (None, "opencl", "cuda", "hip")
_MEMORIES = ("device", "shared", "host")


class _Thread(threading.local):
    recording: Recording | None = None


class Device:
    """One device with one queue, so its work runs in order. `reprise.device` gives it."""

    def __init__(self, context: _core.Context, sycl_queue: Any = None) -> None:
        self._context, self._sycl_queue = context, sycl_queue
        self._native = context.device()
        self._queue = Queue(context)
        self._thread = _Thread()
        self._has_temporaries = False
        #: Keeps what a command holds in step with what the runtime has.
        self._updating = threading.RLock()
        self.name = self._native.name()
        self.description = self._native.description()
        #: "cuda", "hip", "level_zero" or "opencl".
        self.backend = self._native.backend()
        #: "cpu", "gpu" or "other".
        self.type = self._native.type()
        #: That of `build`: "opencl" for OpenCL C, "cuda" or "hip" for their C++, or None.
        self.language = _LANGUAGES[self._native.language()]

    def __repr__(self) -> str:
        shared = ", shared with SYCL" * (self._sycl_queue is not None)
        return f"<reprise.Device {self.description}{shared}>"

    def build(self, code: str | bytes | os.PathLike[str], options: str = "") -> Program:
        """Builds source text. Bytes are SPIR-V or a binary, and a path is read as either."""
        if isinstance(code, os.PathLike):
            path = Path(code)
            is_source = path.suffix.lower() in (".cl", ".cu", ".hip", ".cpp")
            code = path.read_text("utf-8-sig", "replace") if is_source else path.read_bytes()
        if not isinstance(code, str | bytes):
            raise TypeError(f"code must be text, bytes or a path, not {type(code).__name__}")
        if not isinstance(options, str):
            raise TypeError(f"options must be one text, not {type(options).__name__}")
        return Program(self, code, options)

    def command_buffer(self) -> CommandBuffer:
        return CommandBuffer(self)

    def empty(self, shape: Shape, dtype: DTypeLike, memory: Memory = "shared") -> Array:
        """The host can reach "shared" and "host" memory. On a GPU, "device" is the fastest."""
        sizes, element, nbytes = measure(shape, dtype)
        kind = str(memory).strip().lower()
        if kind not in _MEMORIES:
            raise ValueError(f"memory is {memory!r}; it must be one of {get_args(Memory)}")
        try:
            allocation = self._context.allocate(nbytes, _MEMORIES.index(kind))
        except OutOfMemoryError:
            # Arrays that were dropped may still wait for their work.
            self._queue.finish()
            allocation = self._context.allocate(nbytes, _MEMORIES.index(kind))
        held = Held(self._queue, allocation)
        return Array(self, held, allocation.address(), sizes, element, kind)

    def zeros(self, shape: Shape, dtype: DTypeLike, memory: Memory = "shared") -> Array:
        """It is cleared once, even inside a recording."""
        array = self.empty(shape, dtype, memory)
        self._queue.native.fill(array.address, array.nbytes, b"\0")
        self._queue.tidy()
        return array

    def array(
        self, values: ArrayLike | Array, dtype: DTypeLike | None = None, memory: Memory = "shared"
    ) -> Array:
        """A copy of values on the host. It is made once, even inside a recording."""
        source = np.array(values, dtype, order="C")
        array = self.empty(source.shape, source.dtype, memory)
        self._queue.native.copy(array.address, source.ctypes.data, source.nbytes)
        self._queue.retire(source)
        self._queue.tidy()
        return array

    def asarray(self, array: object) -> Array:
        """Another library's array with no copy, after a wait for that library's work so far."""
        return take(self, array, "the array")

    def copy(self, destination: object, source: object) -> Copy:
        """Between arrays of one shape and type. One with NumPy's own memory is done on return."""
        copy = Copy(self, destination, source)
        to, origin = copy.destination, copy.source
        self._run(copy, "copy", to.address, origin.address, to.nbytes)
        if self._thread.recording is None and "system" in (to.memory, origin.memory):
            self.finish()
        return copy

    def fill(self, array: object, value: Any) -> Fill:
        fill = Fill(self, array, value)
        to, pattern = fill.array, fill._held[1].tobytes()
        return self._run(fill, "fill", to.address, to.nbytes, pattern)

    def finish(self) -> None:
        """Waits for the work so far, and raises the first failure in it. Other threads go on."""
        if self._thread.recording is not None:
            raise RuntimeError("recorded commands have not run, so a recording cannot wait or read")
        self._queue.finish()

    @property
    def bytes_in_use(self) -> int:
        """Of its arrays and command buffers."""
        return self._context.bytes_in_use()

    def _run(self, command: C, method: str, *arguments: object) -> C:
        """Queues and buffers both have the method."""
        recording = self._thread.recording
        if self._has_temporaries:
            check_temporaries(command, recording)
        if recording:
            return recording.add(command, getattr(recording.native.thing, method)(*arguments))
        getattr(self._queue.native, method)(*arguments)
        if self._queue.needs_tidying:
            self._queue.tidy()
        return command


_opened: dict[object, Device] = {}
_opening = threading.RLock()


def _open(key: object, make: Callable[[], Device]) -> Device:
    with _opening:
        if key not in _opened:
            _opened[key] = make()
        return _opened[key]


def _open_native(native: _core.Device) -> Device:
    return _open(native.identity(), lambda: Device(_core.Context(native)))


def devices() -> list[Device]:
    """Opens all that ONEAPI_DEVICE_SELECTOR allows. `urinfo` says why one is missing."""
    return [_open_native(each) for each in _core.all_devices()]


def device(wanted: object = "") -> Device:
    """The first device, or the first whose description has a text such as "cuda" or "cpu" in it.

    For a dpnp array or a SYCL queue, it gives a device that shares their memory.
    The same choice always gives the same object.
    """
    if isinstance(wanted, str):
        return _open_native(_core.find_device(wanted))
    if isinstance(wanted, Array):
        return wanted.device
    queue = sycl_queue_of(wanted)
    if queue is None:
        raise TypeError(
            f"a device is chosen by text, a SYCL array or a SYCL queue, not {type(wanted).__name__}"
        )
    key = queue.sycl_context, queue.sycl_device
    return _open(key, lambda: Device(share_context(queue), queue))
