"""Runs the GPU bundle's programs against the clock, so that a hang costs one test."""

import contextlib
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TextIO

Environment = dict[str, str]

# A program that is told to stop has this long to print what it has, at most.
GRACE_SECONDS = 2.0


@dataclass
class Ending:
    output: str
    # None if the program had to be stopped.
    status: int | None
    # It was stopped for making no progress, with time still left.
    hung: bool = False

    def describe(self) -> str:
        if self.status is None:
            return "HUNG" if self.hung else "TIMED OUT"
        return "passed" if self.status == 0 else f"FAILED with status {self.status}"


@dataclass
class Watch:
    """Runs programs until `deadline`, and copies their output to the log as it comes."""

    environment: Environment
    deadline: float
    log: TextIO

    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    def run(
        self, command: list[str], patience: float = float("inf"), progress: str = r"\n"
    ) -> Ending:
        """Stops the program if its output has no new match of `progress` for `patience` seconds."""
        try:
            process = subprocess.Popen(
                command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            print(error, file=self.log, flush=True)
            return Ending(f"{error}\n", 127)
        assert process.stdout
        pipe = process.stdout.fileno()
        output = ""

        def read_until(limit: Callable[[], float]) -> bool:
            """Gives whether the program ended. A child of its may keep the pipe open."""
            nonlocal output
            while True:
                ended = process.poll() is not None
                if select.select([pipe], [], [], 0 if ended else 0.05)[0]:
                    text = os.read(pipe, 1 << 16).decode(errors="replace")
                    output += text
                    print(text, end="", file=self.log, flush=True)
                    if not text and ended:
                        return True
                    if not text:
                        time.sleep(0.005)
                elif ended:
                    return True
                if time.monotonic() >= limit():
                    return process.poll() is not None

        def send(number: int) -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, number)

        pattern = re.compile(progress, re.MULTILINE)
        last_progress, seen = time.monotonic(), 0
        grace = min(GRACE_SECONDS, (self.deadline - last_progress) / 4)

        def next_limit() -> float:
            nonlocal last_progress, seen
            for found in pattern.finditer(output, seen):
                last_progress, seen = time.monotonic(), found.end()
            return min(last_progress + patience, self.deadline - grace)

        try:
            if read_until(next_limit):
                return Ending(output, process.returncode)
            hung = last_progress + patience < self.deadline - grace
            send(signal.SIGTERM)
            end_of_grace = time.monotonic() + grace
            read_until(lambda: end_of_grace)
            return Ending(output, None, hung)
        finally:
            # One that is stuck in the driver may never die, so nothing waits for it.
            send(signal.SIGKILL)
            process.stdout.close()


@dataclass
class Suite:
    """A program of many tests. It is started again after each that hangs or crashes."""

    command: list[str]
    patience: float
    # The verdict of each test that has one, in order.
    results: dict[str, str] = field(default_factory=dict)
    # What went wrong outside any test.
    trouble: str = ""
    is_finished: bool = False

    progress = ""

    def remaining_arguments(self) -> list[str]:
        """The arguments that leave out the tests in `results`."""
        raise NotImplementedError

    def read(self, ending: Ending) -> str | None:
        """Adds to `results`, and gives the test that was running at the end, if any."""
        raise NotImplementedError

    def run(self, watch: Watch) -> None:
        """Goes on from where it was, until it is finished or the time is up."""
        while not self.is_finished and watch.has_time():
            before = len(self.results)
            ending = watch.run(
                self.command + self.remaining_arguments(), self.patience, self.progress
            )
            running = self.read(ending)
            if ending.status is None and not ending.hung:
                return
            if running:
                self.results[running] = "HUNG" if ending.hung else "CRASHED"
                continue
            self.is_finished = True
            explained = ending.status == 1 and "FAILED" in list(self.results.values())[before:]
            if ending.status != 0 and not explained:
                last_line = ending.output.strip().rpartition("\n")[2]
                self.trouble = f"{ending.describe()} outside any test: {last_line}"
            elif not self.results:
                self.trouble = "no test was selected"

    def failures(self) -> list[str]:
        bad = {name: how for name, how in self.results.items() if how not in ("passed", "skipped")}
        return [f"{how} {name}" for name, how in bad.items()] + [self.trouble] * bool(self.trouble)

    def describe(self) -> str:
        verdicts = list(self.results.values())
        counts = ", ".join(f"{verdicts.count(each)} {each}" for each in dict.fromkeys(verdicts))
        state = "FAILED" if self.failures() else "passed"
        return f"{state if self.is_finished else 'UNFINISHED'}, tests: {counts or 'none'}"


@dataclass
class GoogleTests(Suite):
    selected: str = "*"
    excluded: str = ""

    progress = r"\[ +(RUN|OK|FAILED|SKIPPED) +\]"

    def remaining_arguments(self) -> list[str]:
        left_out = ":".join(filter(None, [self.excluded, *self.results]))
        return ["--gtest_color=no", f"--gtest_filter={self.selected}-{left_out}"]

    def read(self, ending: Ending) -> str | None:
        running = None
        for found in re.finditer(self.progress + r" ([^\s,]+)", ending.output):
            word, name = found.groups()
            if word == "RUN":
                running = name
            elif name == running:
                self.results[name] = {"OK": "passed", "SKIPPED": "skipped"}.get(word, word)
                running = None
        return running


class SyclCases(Suite):
    progress = r"^(passed|skipped|FAILED) (\w+)"

    def remaining_arguments(self) -> list[str]:
        return [f"--skip={len(self.results)}"] if self.results else []

    def read(self, ending: Ending) -> str | None:
        for word, name in re.findall(self.progress, ending.output, re.MULTILINE):
            self.results[f"{len(self.results) + 1}: {name}"] = word
        has_exited = ending.status is not None and ending.status >= 0
        # A case is named only once it is over, so a fault at exit looks like ever more cases.
        is_stuck = [name.endswith("unnamed") for name in self.results][-3:] == [True] * 3
        if has_exited or is_stuck or "adapter: " not in ending.output:
            return None
        return f"{len(self.results) + 1}: unnamed"
