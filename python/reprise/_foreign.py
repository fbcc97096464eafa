"""Takes other libraries' arrays with no copy, once the work that they have queued is done."""

import ctypes
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._array import DLPACK_CODES, DLPACK_CPU, Array
from ._queue import Held

if TYPE_CHECKING:
    from ._device import Device

_DLPACK_BACKENDS = {2: "cuda", 3: "cuda", 13: "cuda", 10: "hip", 11: "hip"}


class _Foreign(NamedTuple):
    owner: object
    address: int
    shape: Sequence[int]
    #: In bytes. None stands for row-major order.
    strides: Sequence[int] | None
    dtype: np.dtype[Any]
    is_writable: bool
    is_on_host: bool = False


def sycl_queue_of(value: Any) -> Any:
    """A dpctl.SyclQueue for a SYCL array, queue or device, and otherwise None."""
    dpctl = sys.modules.get("dpctl")
    if dpctl is None:
        return None
    if interface := getattr(value, "__sycl_usm_array_interface__", None):
        value = interface["syclobj"]
        if isinstance(value, dpctl.SyclContext):
            return dpctl.SyclQueue(value, value.get_devices()[0])
        return value if isinstance(value, dpctl.SyclQueue) else dpctl.SyclQueue(value)
    if isinstance(value, dpctl.SyclDevice):
        return dpctl.SyclQueue(value)
    queue = getattr(value, "sycl_queue", value)
    return queue if isinstance(queue, dpctl.SyclQueue) else None


def share_context(queue: Any) -> _core.Context:
    """dpctl gives no driver's handles, so this calls what sycl::get_native calls."""
    sycl = ctypes.CDLL(sys.modules["dpctl._sycl_context"].__file__)

    def native(symbol: str, owner: Any) -> int:
        function = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p)((symbol, sycl))
        return int(function(owner.addressof_ref()))

    return _core.Context.adopt(
        queue.sycl_device.backend.name,
        native("_ZNK4sycl3_V16device9getNativeEv", queue.sycl_device),
        native("_ZNK4sycl3_V17context9getNativeEv", queue.sycl_context),
    )


def _from_interface(value: object, interface: dict[str, Any], unit: int = 1) -> _Foreign:
    """Strides and the offset count in `unit` bytes."""
    address, is_read_only = interface["data"]
    strides = interface.get("strides")
    return _Foreign(
        value,
        address + unit * interface.get("offset", 0),
        interface["shape"],
        strides and [unit * stride for stride in strides],
        np.dtype(interface["typestr"]),
        not is_read_only,
    )


def _from_dlpack(value: Any) -> _Foreign:
    try:
        capsule = value.__dlpack__(max_version=(1, 1), copy=False)
    except TypeError:
        capsule = value.__dlpack__()
    tensor = _core.Tensor(capsule)
    address, shape, strides, code, bits, is_writable = tensor.describe()
    kind = next((kind for kind, own in DLPACK_CODES.items() if own == code), "V")
    dtype = np.dtype(f"{kind}{bits // 8}")
    return _Foreign(
        tensor, address, shape, [dtype.itemsize * each for each in strides], dtype, is_writable
    )


def _read(device: "Device", value: Any, name: str) -> _Foreign:
    def elsewhere(place: str) -> ValueError:
        return ValueError(f"{name} is {place}, and not on {device.description}")

    if isinstance(value, np.ndarray):
        layout = value.ctypes.data, value.shape, value.strides
        return _Foreign(value, *layout, value.dtype, value.flags.writeable, True)
    if interface := getattr(value, "__sycl_usm_array_interface__", None):
        queue, own = sycl_queue_of(value), device._sycl_queue
        if queue is None or own is None or queue.sycl_context != own.sycl_context:
            raise ValueError(
                f"{name} is in a SYCL context that this device does not share; "
                "reprise.device(array) gives one that does"
            )
        queue.wait()
        return _from_interface(value, interface, np.dtype(interface["typestr"]).itemsize)
    if hasattr(value, "__dlpack_device__"):
        kind = int(value.__dlpack_device__()[0])
        if kind == DLPACK_CPU[0]:
            return _from_dlpack(value)._replace(is_on_host=True)
        if _DLPACK_BACKENDS.get(kind) != device.backend:
            raise elsewhere(f"on a {_DLPACK_BACKENDS.get(kind, f'DLPack type {kind}')} device")
        # With no stream named, its library makes the default stream wait.
        foreign = _from_dlpack(value)
        device._context.wait_for_stream(0)
        return foreign
    if interface := getattr(value, "__cuda_array_interface__", None):
        if device.backend not in _DLPACK_BACKENDS.values():
            raise elsewhere("on a cuda device")
        if interface.get("mask") is not None:
            raise ValueError(f"{name} has a mask")
        device._context.wait_for_stream(interface.get("stream") or 0)
        return _from_interface(value, interface)
    raise TypeError(f"{name} must be an array, not {type(value).__name__}")


def _is_contiguous(foreign: _Foreign) -> bool:
    if foreign.strides is None or 0 in foreign.shape:
        return True
    expected = foreign.dtype.itemsize
    for size, stride in reversed(list(zip(foreign.shape, foreign.strides, strict=True))):
        if size != 1 and stride != expected:
            return False
        expected *= size
    return True


def take(
    device: "Device", value: object, name: str, *, writes: bool = False, copies: bool = False
) -> Array:
    """`name` is for errors. Only what `copies` may be host memory that no kernel reaches."""
    if isinstance(value, Array):
        array = value
        if array.device is not device:
            raise ValueError(f"{name} belongs to {array.device!r}, and not to {device!r}")
    else:
        foreign = _read(device, value, name)
        owner, address, shape, strides, dtype, is_writable, is_on_host = foreign
        if dtype.hasobject or not dtype.isnative:
            raise TypeError(f"{name} has elements of type {dtype}, which a device cannot read")
        if not _is_contiguous(foreign):
            raise ValueError(
                f"{name} is not contiguous in row-major order: its shape is {tuple(shape)}, and "
                f"its strides are {tuple(strides or ())} bytes"
            )
        memory, is_reached = ("host", True) if 0 in shape else device._context.locate(address)
        if not is_on_host and not (memory and is_reached):
            raise ValueError(f"{name} is in no memory of {device.description}")
        if not is_reached and not copies:
            raise ValueError(
                f"{name} is in host memory that {device.description} cannot reach; "
                "Device.array makes a copy that it and NumPy share"
            )
        held = Held(device._queue, owner)
        array = Array(device, held, address, tuple(shape), dtype, memory or "system", is_writable)
    if writes and not array._is_writable:
        raise ValueError(f"{name} is read-only")
    return array
