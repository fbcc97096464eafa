"""Programs, and the kernels in them."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core
from ._array import Shape
from ._commands import Launch, Range
from ._errors import Error
from ._parameters import Parameter, parameter_for
from ._queue import Held
from ._signatures import Declaration, Source

if TYPE_CHECKING:
    from ._device import Device

# Checking a range takes as long as a launch, and most launches repeat theirs.
_known_range: Callable[..., Range] = functools.lru_cache(256)(Range.of)
_HASHABLE = (int, tuple, type(None))


class Kernel:
    """Call it to launch it, or inside `CommandBuffer.record` to record that."""

    def __init__(
        self, device: "Device", native: _core.Kernel, name: str, declared: list[Declaration] | None
    ) -> None:
        self.device, self.name = device, name
        self._native = Held(device._queue, native)
        self._declared = declared
        self._parameters = [parameter_for(device, name, each) for each in declared or []]
        self._indices = {each.name: index for index, each in enumerate(declared or [])}

    def __repr__(self) -> str:
        return f"<reprise.Kernel {self._signature()}>"

    def __call__(
        self,
        size: Shape,
        /,
        *arguments: Any,
        group: Shape | None = None,
        offset: Shape | None = None,
    ) -> Launch:
        """`size` counts all the work-items, in up to three dimensions, the fastest first.

        `group` is the size of a work-group, which the runtime otherwise chooses.
        """
        parameters = self._parameters
        if self._declared is None:
            labels = (f"argument {index} of {self.name}" for index in range(len(arguments)))
            parameters = [Parameter(self.device, label) for label in labels]
        elif len(arguments) != len(parameters):
            raise TypeError(
                f"{self._signature()} takes its size and {len(parameters)} arguments, "
                f"not {len(arguments)}"
            )
        encoded, held = [], []
        for parameter, value in zip(parameters, arguments):  # noqa: B905
            code, kept = parameter.encode(value)
            encoded.append(code)
            held.append(kept)
        is_plain = type(size) in _HASHABLE and type(group) in _HASHABLE and offset is None
        whole = (_known_range if is_plain else Range.of)(size, group, offset)
        launch = Launch(self, parameters, whole, held)
        return self.device._run(launch, "launch", self._native.thing, whole.native, encoded)

    def _signature(self) -> str:
        parts = [f"{each.text} {each.name}" for each in self._declared or []]
        return f"{self.name}({'...' if self._declared is None else ', '.join(parts)})"


class Program:
    """`Device.build` makes one. Each kernel is an attribute, and `kernel` takes any name."""

    def __init__(self, device: "Device", code: str | bytes, options: str) -> None:
        self._device = device
        self._kernels: dict[str, Kernel] = {}
        context = device._context
        native = (
            context.build(code, options) if isinstance(code, str) else context.load(code, options)
        )
        self._native = Held(device._queue, native)
        self._source = Source(code if isinstance(code, str) else "", options)

    def kernel(self, name: str) -> Kernel:
        if name not in self._kernels:
            native = self._native.thing.kernel(name)
            declared = self._source.parameters_of(name)
            self._kernels[name] = Kernel(self._device, native, name, declared)
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self.kernel(name)
        except Error as error:
            if error.code != "UR_RESULT_ERROR_INVALID_KERNEL_NAME":
                raise
            raise AttributeError(str(error)) from None
