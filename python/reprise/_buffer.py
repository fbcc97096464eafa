"""Command buffers."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, Self, TypeVar

from numpy.typing import DTypeLike

from . import _core
from ._array import Array, Shape, measure
from ._commands import Command
from ._drawing import draw
from ._foreign import take
from ._queue import Held

if TYPE_CHECKING:
    from ._device import Device

C = TypeVar("C", bound=Command)

# urx_condition_t
_IF_NONZERO, _IF_ZERO, _WHILE_NONZERO = range(3)


class Recording:
    """A buffer's commands, or those of a body."""

    def __init__(self, buffer: "CommandBuffer", outer: "Recording | None") -> None:
        self.buffer = buffer
        self.native = Held(buffer.device._queue, _core.Buffer(buffer.device._context))
        self.commands: list[Command] = []
        #: The buffers whose temporaries it may use.
        self.scopes: list[object] = [self.native, *(outer.scopes if outer else [])]
        self.has_loop = False

    def add(self, command: C, native: _core.Command) -> C:
        command._native, command._buffer = native, self.native
        self.commands.append(command)
        return command


def check_temporaries(command: Command, recording: Recording | None) -> None:
    """The runtime would take one as plain memory, which has no particular values."""
    scopes = recording.scopes if recording else []
    for each in command._held:
        if isinstance(each, Array) and each.memory == "temporary" and each._owner not in scopes:
            raise ValueError(f"{command.name} has {each!r}, which serves its own block alone")


def _disown(commands: list[Command]) -> None:
    for command in commands:
        command._native = command._buffer = None


class CommandBuffer:
    """Work that is recorded once, and then changed and submitted many times.

    It keeps alive all that its commands use. In a notebook it draws itself.
    """

    def __init__(self, device: "Device") -> None:
        self.device = device
        self._native: Held[_core.Buffer] | None = None
        self._commands: list[Command] = []
        self._has_loop = False

    def __repr__(self) -> str:
        return f"<reprise.CommandBuffer of {len(self._commands)} commands>"

    @property
    def commands(self) -> tuple[Command, ...]:
        """In order. Those of a body follow its loop or condition."""
        return tuple(self._commands)

    @contextmanager
    def record(self) -> Iterator[Self]:
        """This thread's launches, copies, fills and submissions on the device go into the buffer.

        They replace an earlier recording, unless the block ends in an exception.
        """
        if self.device._thread.recording is not None:
            raise RuntimeError("this thread is already recording on the device")
        with self._open() as recording:
            yield self
        with self.device._updating:
            _disown(self._commands)
            self._native, self._commands = recording.native, recording.commands
            self._has_loop = recording.has_loop

    def submit(self) -> None:
        """Starts a run after the device's work so far, and does not wait."""
        device, native = self.device, self._finalized()
        if recording := device._thread.recording:
            # The copy keeps the present arguments, whatever this buffer's become.
            with device._updating:
                held = [list(command._held) for command in self._commands]
                recording.add(Command("child", held), recording.native.thing.child(native.thing))
                recording.has_loop |= self._has_loop
            return
        queue = device._queue
        queue.native.submit(native.thing)
        if self._has_loop:
            queue.has_loop = True
        if queue.needs_tidying:
            queue.tidy()

    def host(self, function: Callable[[], object]) -> Command:
        """Records a call on another thread, which may read and write shared arrays.

        It may not use the device otherwise. The next `Device.finish` raises what it raises.
        """
        recording, queue = self._recording("host"), self.device._queue
        if not callable(function):
            raise TypeError(f"a host function must be callable, not {type(function).__name__}")
        call = Held(queue, queue.guard(function))
        command = recording.add(Command("host", [call]), recording.native.thing.host(call.thing))
        command.name = getattr(function, "__name__", "host")
        return command

    def loop(self, flag: object) -> AbstractContextManager[Command]:
        """The block runs for as long as `flag`, an array of one 32-bit integer, is not zero."""
        return self._conditional("loop", _WHILE_NONZERO, flag)

    def when(self, flag: object) -> AbstractContextManager[Command]:
        """The block runs once, if `flag` is not zero at its turn."""
        return self._conditional("when", _IF_NONZERO, flag)

    def unless(self, flag: object) -> AbstractContextManager[Command]:
        """The block runs once, if `flag` is zero at its turn."""
        return self._conditional("unless", _IF_ZERO, flag)

    @contextmanager
    def temporary(self, shape: Shape, dtype: DTypeLike) -> Iterator[Array]:
        """An array for the commands in the block alone. Later ones may reuse its memory."""
        native = self._recording("temporary").native
        sizes, element, nbytes = measure(shape, dtype)
        address = native.thing.allocate(nbytes)
        self.device._has_temporaries = True
        yield Array(self.device, native, address, sizes, element, "temporary")
        native.thing.free(address)

    def optimize(self) -> None:
        """Waits until the next submission will run the compiler's best plan."""
        self._finalized().thing.optimize()

    def report(self) -> str:
        """Says which kernels the compiler has joined, and why not the others."""
        return self._finalized().thing.report()

    def profile(self) -> list[tuple[str, float]]:
        """Runs the buffer once, a command at a time. Gives each one's name and seconds."""
        self.device.finish()
        self.device._queue.profile(self._finalized().thing)
        self.device.finish()
        commands = self._graph(False)
        return [
            (each["name"], each["nanoseconds"] / 1e9)
            for each in commands
            if each["kind"] != "marker"
        ]

    def to_dot(self) -> str:
        """The recorded graph, for Graphviz."""
        return self._finalized().thing.graph(False, False)

    def _repr_svg_(self) -> str | None:
        return draw(self._graph(False), self._graph(True)) if self._native else None

    def _graph(self, is_optimized: bool) -> list[dict[str, Any]]:
        return list(json.loads(self._finalized().thing.graph(True, is_optimized))["commands"])

    def _finalized(self) -> Held[_core.Buffer]:
        if self._native is None:
            raise RuntimeError("the buffer has no commands yet; use `with buffer.record():` first")
        return self._native

    def _recording(self, method: str) -> Recording:
        recording = self.device._thread.recording
        if recording is None or recording.buffer is not self:
            raise RuntimeError(f"{method}() works only inside this buffer's record()")
        return recording

    @contextmanager
    def _open(self) -> Iterator[Recording]:
        thread = self.device._thread
        outer = thread.recording
        thread.recording = recording = Recording(self, outer)
        try:
            yield recording
            recording.native.thing.finalize()
        except BaseException:
            _disown(recording.commands)
            raise
        finally:
            thread.recording = outer

    @contextmanager
    def _conditional(self, name: str, condition: int, flag: object) -> Iterator[Command]:
        outer = self._recording(name)
        array = take(self.device, flag, f"the flag of {name}()")
        if array.dtype not in ("i4", "u4") or array.size != 1:
            raise TypeError(f"the flag of {name}() must be one int32 or uint32, not {array!r}")
        command = Command(name, [array])
        with self._open() as body:
            yield command
        head = outer.native.thing.conditional(condition, array.address, body.native.thing)
        outer.add(command, head)
        outer.has_loop |= body.has_loop or condition == _WHILE_NONZERO
        for each in body.commands:
            outer.add(each, head.copy_of(each._recorded()))
