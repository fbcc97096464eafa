"""The runtime's refusals, as exceptions."""


class Error(RuntimeError):
    """A call that the runtime refused. The text names the cause."""

    #: The result of the C call, such as "UR_RESULT_ERROR_INVALID_SIZE".
    code: str = ""


class BuildError(Error):
    """A program that does not compile. The text has the compiler's log."""


class OutOfMemoryError(Error, MemoryError):
    """The device or the host has no room."""


def error_for(code: str, sentence: str) -> Error:
    kind = BuildError if "BUILD_FAILURE" in code else Error
    error = (OutOfMemoryError if code.endswith("_MEMORY") else kind)(sentence)
    error.code = code
    return error
