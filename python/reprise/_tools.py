"""The commands that pip installs. Each becomes the program of its name in this package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # Python ignores these two, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin" / name, [name, *sys.argv[1:]])


def run() -> NoReturn:
    _become("reprise-run")


def urinfo() -> NoReturn:
    _become("urinfo")


def compile_ahead() -> NoReturn:
    _become("reprise-compile")
