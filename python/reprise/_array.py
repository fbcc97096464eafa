"""Arrays, and how other libraries take them with no copy."""

import math
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

if TYPE_CHECKING:
    from ._device import Device

Shape = SupportsIndex | Iterable[SupportsIndex]
Memory = Literal["shared", "device", "host"]

#: DLPack's codes for NumPy's kinds of number.
DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
DLPACK_CPU = (1, 0)
_DLPACK_ONEAPI = 14
_DLPACK_GPUS = {
    "cuda": {"device": 2, "host": 3, "shared": 13},
    "hip": {"device": 10, "host": 11, "shared": 10},
}


def sizes_of(shape: Shape, name: str) -> tuple[int, ...]:
    try:
        sizes = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    except TypeError:
        raise TypeError(f"{name} is {shape!r}; it must be an integer, or several") from None
    if not all(0 <= size < 2**63 for size in sizes):
        raise ValueError(f"{name} is {shape!r}; each part must be from 0 to 2**63 - 1")
    return sizes


def measure(shape: Shape, dtype: DTypeLike) -> tuple[tuple[int, ...], np.dtype[Any], int]:
    """A new array's shape, type and bytes. A driver gives no memory of size zero."""
    sizes, element = sizes_of(shape, "shape"), np.dtype(dtype)
    if element.hasobject or not element.isnative or element.shape or element.itemsize == 0:
        raise TypeError(f"a device cannot hold elements of type {element}")
    nbytes = math.prod(sizes) * element.itemsize
    if nbytes >= 2**63:
        raise ValueError(f"an array of shape {sizes} and type {element} is too large")
    return sizes, element, max(nbytes, 1)


class Array:
    """Contiguous elements in row-major order. A `Device` makes them.

    NumPy, dpnp, CuPy and PyTorch take one with no copy, after a wait for the device's work so far.
    """

    __slots__ = (
        "__weakref__",
        "_address",
        "_dtype",
        "_is_writable",
        "_memory",
        "_owner",
        "_shape",
        "device",
    )

    def __init__(
        self,
        device: "Device",
        owner: object,
        address: int,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        memory: str,
        is_writable: bool = True,
    ) -> None:
        self.device = device
        self._owner, self._address, self._memory = owner, address, memory
        self._shape, self._dtype, self._is_writable = shape, dtype, is_writable

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def address(self) -> int:
        return self._address

    @property
    def memory(self) -> str:
        """As it was allocated; "system" for the process's own, and "temporary" for a buffer's."""
        return self._memory

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array with no dimensions has no length")
        return self._shape[0]

    def __bool__(self) -> bool:
        """As in NumPy, that of its one element. So `while flag:` reads the flag."""
        return bool(self.to_numpy())

    def __repr__(self) -> str:
        return f"<reprise.Array {self._dtype}{list(self._shape)} in {self._memory} memory>"

    def __reduce__(self) -> Any:
        raise TypeError("an Array cannot be pickled or copied; use to_numpy() or Device.array")

    def __getitem__(self, rows: slice) -> "Array":
        """A view of some rows."""
        if not isinstance(rows, slice) or rows.step not in (None, 1):
            raise TypeError(
                f"an Array takes only a slice with no step, not {rows!r}; "
                "numpy.asarray(array) or array.to_numpy() gives its elements"
            )
        chosen, inner = range(len(self))[rows], self._shape[1:]
        start = chosen.start * math.prod(inner) * self._dtype.itemsize if chosen else 0
        return self._view(start, (len(chosen), *inner))

    def reshape(self, shape: Shape) -> "Array":
        """A view of the same elements."""
        sizes = sizes_of(shape, "shape")
        if math.prod(sizes) != self.size:
            raise ValueError(f"{self.size} elements cannot have the shape {sizes}")
        return self._view(0, sizes)

    def to_numpy(self) -> NDArray[Any]:
        """A copy on the host, from any kind of memory."""
        self._wait()
        if self._memory != "device":
            return np.array(self)
        result = np.empty(self._shape, self._dtype)
        self.device.copy(result, self)
        return result

    @property
    def __array_interface__(self) -> dict[str, Any]:
        if self._memory == "device":
            raise TypeError(f"the host cannot reach {self!r}; to_numpy() copies it")
        # A list of fields would turn a struct's padding into more fields.
        return self._interface(3) | ({"descr": self._dtype} if self._dtype.names else {})

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device.backend not in _DLPACK_GPUS or self._memory == "system":
            raise AttributeError(f"{self!r} is in no memory of CUDA's or HIP's")
        data = (self._address if self.size else 0, not self._is_writable)
        return self._interface(3) | {"data": data, "stream": None}

    @property
    def __sycl_usm_array_interface__(self) -> dict[str, Any]:
        if self.device._sycl_queue is None or self._memory == "system":
            raise AttributeError(f"{self!r} is not SYCL's; use reprise.device(a dpnp array)")
        return self._interface(1) | {"syclobj": self.device._sycl_queue, "offset": 0}

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self.device
        if self._memory == "system":
            return DLPACK_CPU
        if device._sycl_queue is not None:
            return _DLPACK_ONEAPI, device._sycl_queue.sycl_device.get_device_id()
        if kind := _DLPACK_GPUS.get(device.backend, {}).get(self._memory):
            return kind, 0 if self._memory == "host" else device._native.native()
        if self._memory in ("shared", "host"):
            return DLPACK_CPU
        raise BufferError(f"DLPack cannot name the place of {self!r}; to_numpy() copies it")

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        place = self.__dlpack_device__() if dl_device is None else (dl_device[0], dl_device[1])
        is_reached = (
            self._memory != "device" if place == DLPACK_CPU else place == self.__dlpack_device__()
        )
        if place == DLPACK_CPU and (copy or (copy is None and not is_reached)):
            return self.to_numpy().__dlpack__(max_version=max_version)
        if copy or not is_reached:
            raise BufferError(f"{self!r} can be copied to the host alone, and only with copy=True")
        if self._dtype.kind not in DLPACK_CODES:
            raise BufferError(f"DLPack has no elements of type {self._dtype}")
        self._wait()
        code, bits = DLPACK_CODES[self._dtype.kind], 8 * self._dtype.itemsize
        tensor = _core.export_tensor(
            self, self._address, self._shape, code, bits, place, self._is_writable
        )
        return tensor.__dlpack__(max_version=max_version)

    def _view(self, start: int, shape: tuple[int, ...]) -> "Array":
        address, rest = self._address + start, (self._dtype, self._memory, self._is_writable)
        return Array(self.device, self._owner, address, shape, *rest)

    def _wait(self) -> None:
        if self._memory == "temporary":
            raise TypeError(f"{self!r} has values only while its command buffer runs")
        # A host function already has its place in the order.
        if _core.may_call():
            self.device.finish()

    def _interface(self, version: int) -> dict[str, Any]:
        self._wait()
        return {
            "version": version,
            "data": (self._address, not self._is_writable),
            "shape": self._shape,
            "strides": None,
            "typestr": self._dtype.str,
        }
