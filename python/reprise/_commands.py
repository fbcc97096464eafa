"""Recorded commands. Assigning to one changes the submissions that follow, and never waits."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from . import _core
from ._array import Array, Shape, sizes_of
from ._foreign import take
from ._parameters import Parameter
from ._queue import Held

if TYPE_CHECKING:
    from ._device import Device
    from ._program import Kernel


class Range(NamedTuple):
    size: tuple[int, ...]
    group: tuple[int, ...] | None
    offset: tuple[int, ...] | None
    native: _core.Range

    @classmethod
    def of(cls, size: Shape, group: Shape | None, offset: Shape | None) -> Self:
        sizes = sizes_of(size, "size")
        if not 1 <= len(sizes) <= 3:
            raise ValueError(f"size is {sizes}; it must have 1 to 3 dimensions")

        def like_size(shape: Shape | None, name: str) -> tuple[int, ...] | None:
            own = None if shape is None else sizes_of(shape, name)
            if own is not None and len(own) != len(sizes):
                raise ValueError(f"{name} is {own}; it must have as many parts as the size {sizes}")
            return own

        groups, offsets = like_size(group, "group"), like_size(offset, "offset")
        if groups and 0 in groups:
            raise ValueError(f"group is {groups}; each part must be at least 1")
        return cls(sizes, groups, offsets, _core.Range(sizes, groups or (), offsets or ()))


class Command:
    # With slots, assigning to a misspelt attribute is an error.
    __slots__ = ("_buffer", "_held", "_is_enabled", "_name", "_native")

    def __init__(self, name: str, held: list[Any]) -> None:
        self._name, self._is_enabled = name, True
        #: What it uses.
        self._held = held
        self._native: _core.Command | None = None
        self._buffer: Held[_core.Buffer] | None = None

    def __repr__(self) -> str:
        return f"<reprise.{type(self).__name__} {self._name}>"

    @property
    def enabled(self) -> bool:
        """One that is off keeps its place, and still takes updates."""
        return self._is_enabled

    @enabled.setter
    def enabled(self, is_on: bool) -> None:
        self._recorded().enable(bool(is_on))
        self._is_enabled = bool(is_on)

    @property
    def name(self) -> str:
        """For drawings and reports."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._recorded().set_name(name)
        self._name = name

    def _recorded(self) -> _core.Command:
        if self._native is None:
            raise RuntimeError(
                f"{self!r} is in no command buffer: it was not made inside record(), or its "
                "recording failed or has been replaced"
            )
        return self._native

    def _change(self, held: list[Any], update: Callable[..., None], *arguments: object) -> None:
        """Ctrl-C lands as the update returns, so by then the command must hold what it uses."""
        old, self._held = self._held, held
        try:
            update(*arguments)
        except RuntimeError:
            self._held = old
            raise


class Launch(Command):
    """`launch["name"]` and `launch[index]` are its arguments."""

    __slots__ = ("_parameters", "_range", "kernel")

    def __init__(
        self, kernel: "Kernel", parameters: list[Parameter], whole: Range, held: list[Any]
    ) -> None:
        Command.__init__(self, kernel.name, held)
        self.kernel, self._parameters, self._range = kernel, parameters, whole

    def __getitem__(self, key: str | int) -> Any:
        return self._held[self._index_of(key)]

    def __setitem__(self, key: str | int, value: Any) -> None:
        index = self._index_of(key)
        encoded, kept = self._parameters[index].encode(value)
        with self.kernel.device._updating:
            held = self._held.copy()
            held[index] = kept
            self._change(held, self._recorded().set, index, encoded)

    @property
    def size(self) -> tuple[int, ...]:
        return self._range.size

    @size.setter
    def size(self, size: Shape) -> None:
        self.update(size=size)

    def update(
        self,
        arguments: Mapping[Any, Any] | None = None,
        *,
        size: Shape | None = None,
        group: Shape | None = None,
        offset: Shape | None = None,
    ) -> None:
        """Makes all these changes or none. What is not given stays."""
        indexed = {self._index_of(key): value for key, value in (arguments or {}).items()}
        pairs = {index: self._parameters[index].encode(each) for index, each in indexed.items()}
        with self.kernel.device._updating:
            old = self._range
            new = Range.of(
                old.size if size is None else size,
                old.group if group is None else group,
                old.offset if offset is None else offset,
            )
            encoded = {index: pair[0] for index, pair in pairs.items()}
            held = [pairs[at][1] if at in pairs else each for at, each in enumerate(self._held)]
            whole = None if new[:3] == old[:3] else new.native
            self._change(held, self._recorded().update, encoded, whole)
            self._range = new

    def _index_of(self, key: str | int) -> int:
        index = self.kernel._indices.get(key, -1) if isinstance(key, str) else key
        if not 0 <= index < len(self._held):
            error = KeyError if isinstance(key, str) else IndexError
            raise error(f"{self.kernel._signature()} has no argument {key!r}")
        return index


class Copy(Command):
    __slots__ = ()

    def __init__(self, device: "Device", destination: object, source: object) -> None:
        super().__init__("copy", self._take(device, destination, source))

    @property
    def destination(self) -> Array:
        array: Array = self._held[0]
        return array

    @destination.setter
    def destination(self, array: object) -> None:
        self.update(array, self.source)

    @property
    def source(self) -> Array:
        array: Array = self._held[1]
        return array

    @source.setter
    def source(self, array: object) -> None:
        self.update(self.destination, array)

    def update(self, destination: object, source: object) -> None:
        device = self.source.device
        to, origin = held = self._take(device, destination, source)
        with device._updating:
            self._change(held, self._recorded().set_copy, to.address, origin.address, to.nbytes)

    @staticmethod
    def _take(device: "Device", destination: object, source: object) -> list[Array]:
        to = take(device, destination, "the copy's destination", writes=True, copies=True)
        origin = take(device, source, "the copy's source", copies=True)
        if to.dtype != origin.dtype:
            raise TypeError(f"the copy's destination has {to.dtype}, and its source {origin.dtype}")
        if to.shape != origin.shape:
            raise ValueError(
                f"the copy's destination has the shape {to.shape}, and its source {origin.shape}"
            )
        return [to, origin]


class Fill(Command):
    __slots__ = ()

    def __init__(self, device: "Device", array: object, value: Any) -> None:
        super().__init__("fill", self._take(device, array, value))

    @property
    def array(self) -> Array:
        array: Array = self._held[0]
        return array

    @array.setter
    def array(self, array: object) -> None:
        self.update(array, self.value)

    @property
    def value(self) -> Any:
        return self._held[1][()]

    @value.setter
    def value(self, value: Any) -> None:
        self.update(self.array, value)

    def update(self, array: object, value: Any) -> None:
        device = self.array.device
        to, element = held = self._take(device, array, value)
        if to.size == 0:
            raise ValueError("a fill cannot become empty; turn it off instead")
        with device._updating:
            self._change(held, self._recorded().set_fill, to.address, to.nbytes, element.tobytes())

    @staticmethod
    def _take(device: "Device", array: object, value: Any) -> list[Any]:
        to = take(device, array, "the fill's array", writes=True)
        if to.memory == "system":
            raise ValueError("the fill's array is in host memory that no device has allocated")
        element = np.array(value, to.dtype)
        # NumPy would round a fraction, and take None for NaN.
        if value is None or element.shape or (to.dtype.kind in "iub" and element != value):
            raise ValueError(f"the fill's value {value!r} is not one element of type {to.dtype}")
        return [to, element]
