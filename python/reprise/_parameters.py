"""Checks the arguments of a kernel, and encodes them for the runtime."""

import operator
import struct
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._foreign import take
from ._signatures import Declaration

if TYPE_CHECKING:
    from ._device import Device

Encoded = bytes | int | tuple[int]


@dataclass(frozen=True)
class Local:
    """An argument that gives each work-group so many bytes of local memory."""

    nbytes: int

    def __post_init__(self) -> None:
        if not 0 < operator.index(self.nbytes) < 2**32:
            raise ValueError(f"local memory of {self.nbytes} bytes; it must have 1 to 2**32 - 1")


class Parameter:
    """One whose type is not known, so the argument's decides."""

    def __init__(self, device: "Device", label: str) -> None:
        self._device, self._label = device, label

    def encode(self, value: Any) -> tuple[Encoded, Any]:
        """Also gives what a command must hold for as long as it has this argument."""
        if isinstance(value, Local):
            return (value.nbytes,), value
        if isinstance(value, np.generic | bytes):
            return value.tobytes() if isinstance(value, np.generic) else value, value
        if isinstance(value, int | float | complex):
            raise TypeError(
                f"the type of {self._label} is not known, so {value!r} needs one of NumPy's, "
                "such as numpy.float32"
            )
        if value is None:
            return 0, None
        if isinstance(value, np.ndarray) and not value.shape:
            raise TypeError(
                f"the type of {self._label} is not known, so an array with no dimensions is "
                "unclear; array[()] passes its value, and array.reshape(1) its address"
            )
        array = take(self._device, value, self._label, writes=True)
        return array.address, array


class _Scalar(Parameter):
    def __init__(self, device: "Device", label: str, dtype: np.dtype[Any]) -> None:
        super().__init__(device, label)
        self._pack = struct.Struct(dtype.char).pack
        self._types: tuple[type, ...] = (float, np.floating) if dtype.kind == "f" else ()
        self._types += (int, np.integer, np.bool_)

    def encode(self, value: Any) -> tuple[bytes, Any]:
        if not isinstance(value, self._types):
            kind = "a number" if float in self._types else "an integer"
            raise TypeError(f"{self._label} must be {kind}, not {type(value).__name__}")
        try:
            return self._pack(int(value) if type(value) is np.bool_ else value), value
        except (struct.error, OverflowError):
            raise OverflowError(f"{self._label} cannot hold {value}") from None


class _Struct(Parameter):
    """It takes no array's address, which a driver could not tell from a value of that size."""

    def encode(self, value: Any) -> tuple[Encoded, Any]:
        element = value.flat[0] if isinstance(value, np.ndarray) and value.size == 1 else value
        if not isinstance(element, np.generic | bytes | int | float | complex):
            raise TypeError(f"{self._label} must be one NumPy value, not {type(value).__name__}")
        return super().encode(element)


class _Vector(_Struct):
    def __init__(self, device: "Device", label: str, dtype: np.dtype[Any], lanes: int) -> None:
        super().__init__(device, label)
        self._lane, self._lanes = _Scalar(device, f"a part of {label}", dtype), lanes
        self._padding = bytes(dtype.itemsize * _is_padded(device, lanes))

    def encode(self, value: Any) -> tuple[Encoded, Any]:
        if isinstance(value, bytes) or getattr(getattr(value, "dtype", None), "names", None):
            return super().encode(value)
        parts = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        parts = (parts.real, parts.imag) if isinstance(parts, complex) else parts
        if not isinstance(parts, list | tuple) or len(parts) != self._lanes:
            raise TypeError(f"{self._label} must be {self._lanes} numbers, not {value!r}")
        packed = b"".join(self._lane.encode(part)[0] for part in parts)
        return packed + self._padding, tuple(parts)


def _is_padded(device: "Device", lanes: int) -> bool:
    """OpenCL C gives a vector of three the room of four."""
    return lanes == 3 and device.language == "opencl"


class _LocalPointer(Parameter):
    def encode(self, value: Any) -> tuple[Encoded, Any]:
        if not isinstance(value, Local):
            raise TypeError(f"{self._label} must be a reprise.Local, not {type(value).__name__}")
        return super().encode(value)


class _Pointer(Parameter):
    def __init__(self, device: "Device", label: str, declared: Declaration) -> None:
        super().__init__(device, label)
        self._is_const, self._may_be_local = declared.is_const, declared.is_local is None
        self._is_padded = _is_padded(device, declared.lanes)
        self._dtypes: list[np.dtype[Any]] = []
        self._alignment = 1
        if declared.dtype:
            own = np.dtype(declared.dtype)
            others = {"i1": ["u1", "?"], "u1": ["?"]}.get(declared.dtype, [])
            if declared.lanes == 2 and declared.dtype in ("f4", "f8"):
                others = [f"c{2 * own.itemsize}"]
            self._dtypes = [own, *map(np.dtype, others)]
            lanes = 4 if self._is_padded else 1 if declared.lanes == 3 else declared.lanes
            self._alignment = own.itemsize * lanes

    def encode(self, value: Any) -> tuple[Encoded, Any]:
        if value is None or (self._may_be_local and isinstance(value, Local)):
            return super().encode(value)
        array = take(self._device, value, self._label, writes=not self._is_const)
        if self._dtypes and array._dtype not in self._dtypes:
            raise TypeError(f"{self._label} needs an array of {self._dtypes[0]}, not {array.dtype}")
        if self._is_padded and array._shape[-1:] == (3,):
            raise ValueError(f"{self._label} needs rows of 4, with the last unused, and not of 3")
        if array._address % self._alignment:
            raise ValueError(f"{self._label} must start at a multiple of {self._alignment} bytes")
        return array._address, array


def parameter_for(device: "Device", kernel: str, declared: Declaration) -> Parameter:
    label = f"argument '{declared.name}' ({declared.text}) of {kernel}"
    if declared.is_pointer:
        return (
            _LocalPointer(device, label) if declared.is_local else _Pointer(device, label, declared)
        )
    if declared.dtype is None:
        return Parameter(device, label)
    if declared.dtype == "V":
        return _Struct(device, label)
    if declared.lanes > 1:
        return _Vector(device, label, np.dtype(declared.dtype), declared.lanes)
    return _Scalar(device, label, np.dtype(declared.dtype))
