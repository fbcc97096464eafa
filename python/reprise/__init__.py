"""Record device work once, change its arguments, and replay it, on CUDA, HIP, Level Zero or OpenCL.

Start with `reprise.device()`. docs/python.md is the guide.
"""

from ._array import Array
from ._buffer import CommandBuffer
from ._commands import Command, Copy, Fill, Launch
from ._core import version as __version__
from ._device import Device, device, devices
from ._errors import BuildError, Error, OutOfMemoryError
from ._parameters import Local
from ._program import Kernel, Program

__all__ = [
    "Array",
    "BuildError",
    "Command",
    "CommandBuffer",
    "Copy",
    "Device",
    "Error",
    "Fill",
    "Kernel",
    "Launch",
    "Local",
    "OutOfMemoryError",
    "Program",
    "__version__",
    "device",
    "devices",
]
