"""Runs each program on stock Unified Runtime and on Reprise. scripts/real-programs starts it.

A program has one process for each runtime and mode. All of them stay alive, and take turns to run
one round, so that a change in the machine's speed falls on each alike.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn, Self

HERE = Path(__file__).parent
RUNTIMES = ("stock", "Reprise")
# A first round compiles the kernels.
ROUND_LIMIT_SECONDS = 900
# The driver's threads spin for a while after their last work.
PAUSE_SECONDS = 0.02
# Settings of the user's that would choose another runtime, driver or device. REPRISE_ ones stay.
DROPPED = ("GGML_", "LD_", "OCL_ICD_", "ONEAPI_", "OPENCL_", "SYCL_", "UR_")


@dataclass(frozen=True)
class Program:
    name: str
    # The command for each mode, "eager" or "graph".
    commands: dict[str, list[str | Path]]
    # The folder of its stock runtime, and the one setting that leads to its driver.
    stock: Path
    driver: dict[str, str]
    workloads: tuple[str, ...] = ("",)
    # How often the processes start afresh, and the timed rounds of each.
    starts: int = 3
    rounds: int = 7


def programs(deps: Path, work: Path) -> dict[str, Program]:
    modes = ("eager", "graph")
    conda = deps / "dpcpp/lib", {"OCL_ICD_VENDORS": str(deps / "dpcpp/etc/OpenCL/vendors")}
    wheels = deps / "dpnp/lib", {"OCL_ICD_FILENAMES": str(deps / "dpnp/lib/libintelocl.so")}

    def llama(name: str, steps: int) -> dict[str, list[str | Path]]:
        command: list[str | Path] = [work / "llama", deps / f"model_{name}/model.gguf", str(steps)]
        return {
            mode: ["env", f"GGML_SYCL_DISABLE_GRAPH={int(mode == 'eager')}", *command]
            for mode in modes
        }

    every = [
        Program("smollm2", llama("smollm2", 12), *conda, starts=3, rounds=5),
        Program("tiny-llama", llama("tiny-llama", 16), *conda, rounds=11),
        # Its rounds differ thirtyfold, by how far it gets ahead of its host tasks.
        Program("cg-mkl", {mode: [work / "cg-mkl", mode] for mode in modes}, *conda, rounds=25),
        Program("cg", {mode: [work / "cg", mode] for mode in modes}, *conda, rounds=25),
        Program("onedpl", {"eager": [work / "onedpl"]}, *conda, ("scan", "reduce")),
        Program(
            "dpnp",
            {"eager": [deps / "dpnp/bin/python", "-B", HERE / "dpnp_worker.py"]},
            *wheels,
            ("chain", "jacobi", "reductions", "matmul", "fft", "sort", "solve"),
            starts=2,
        ),
    ]
    return {program.name: program for program in every}


class Worker:
    """One process of a program. worker.hpp has the protocol."""

    def __init__(
        self, program: Program, runtime: str, mode: str, build: Path, settings: dict[str, str]
    ) -> None:
        self.title = f"{program.name} ({mode}) on {runtime}"
        self.libraries = (program.stock if runtime == "stock" else build / "lib").resolve()
        self.log = build / f"real-programs/{program.name}.{mode}.{runtime}.log"
        launcher = [] if runtime == "stock" else [build / "bin/reprise-run"]
        kept = {name: value for name, value in os.environ.items() if not name.startswith(DROPPED)}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*launcher, *program.commands[mode]],
                env=kept | program.driver | settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                errors="backslashreplace",
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self.process.communicate(timeout=ROUND_LIMIT_SECONDS)
                if self.process.returncode != 0:
                    self.fail(f"exited with status {self.process.returncode}")
        finally:
            self.process.kill()
            self.process.wait()

    def fail(self, cause: str) -> NoReturn:
        tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-15:])
        sys.exit(f"real-programs: {self.title} {cause}. {self.log} ends:\n{tail}")

    def run_round(self, workload: str) -> tuple[float, str]:
        assert self.process.stdin and self.process.stdout
        time.sleep(PAUSE_SECONDS)
        watchdog = threading.Timer(ROUND_LIMIT_SECONDS, self.process.kill)
        watchdog.start()
        try:
            os.write(self.process.stdin.fileno(), f"{workload}\n".encode())
            for line in self.process.stdout:
                if line.startswith("round\t"):
                    _, seconds, result = line.rstrip("\n").split("\t", 2)
                    return float(seconds), result
        except BrokenPipeError:
            pass
        finally:
            watchdog.cancel()
        self.fail(f"ended or hung in a round, with status {self.process.wait()}")

    def check_runtime(self) -> None:
        """The loader and the OpenCL adapter must be this runtime's, and the driver Intel's."""
        lines = Path(f"/proc/{self.process.pid}/maps").read_text().splitlines()
        files = {Path(line.split(maxsplit=5)[-1]) for line in lines}
        runtime = ("libur_loader", "libur_adapter_opencl")
        for name in (*runtime, "libintelocl"):
            if not any(file.name.startswith(name) for file in files):
                self.fail(f"has not loaded {name}")
        for file in files:
            if file.name.startswith(runtime) and file.parent != self.libraries:
                self.fail(f"has loaded {file}, which is not in {self.libraries}")


def count_calls(program: Program, runtime: str, build: Path) -> tuple[int, int]:
    """The command buffers and the lone kernels that a round submits, in an untimed process."""
    trace = build / "real-programs/calls.log"
    trace.unlink(missing_ok=True)
    settings = {
        "UR_ENABLE_LAYERS": "UR_LAYER_TRACING",
        "UR_LOG_TRACING": f"level:info;output:file,{trace}",
    }
    with Worker(program, runtime, "graph", build, settings) as worker:
        worker.run_round(program.workloads[0])
    calls = re.findall(r"<--- (urEnqueue\w+)\(.* -> UR_RESULT_SUCCESS", trace.read_text())
    trace.unlink()
    return calls.count("urEnqueueCommandBufferExp"), calls.count("urEnqueueKernelLaunch")


@dataclass
class Measurement:
    # By workload, mode and runtime.
    seconds: dict[tuple[str, str, str], list[float]] = field(
        default_factory=lambda: defaultdict(list)
    )
    # By workload: the result of stock's first eager round, which every other round must give.
    results: dict[str, str] = field(default_factory=dict)


def measure(program: Program, build: Path, starts: int, rounds: int) -> Measurement:
    measured = Measurement()
    sides = [(mode, runtime) for mode in program.commands for runtime in RUNTIMES]
    for _ in range(starts):
        with ExitStack() as stack:
            workers = {
                (mode, runtime): stack.enter_context(Worker(program, runtime, mode, build, {}))
                for mode, runtime in sides
            }
            # The first round warms up. The order turns around after each.
            for number in range(rounds + 1):
                for workload in program.workloads:
                    for side in sides[:: -1 if number % 2 else 1]:
                        seconds, result = workers[side].run_round(workload)
                        expected = measured.results.setdefault(workload, result)
                        if result != expected:
                            workers[side].fail(
                                f"gave {result!r} in round {number} {workload}, and the first "
                                f"eager round on stock gave {expected!r}"
                            )
                        if number > 0:
                            measured.seconds[workload, *side].append(seconds)
            for worker in workers.values():
                worker.check_runtime()
    return measured


def describe_graphs(program: Program, build: Path) -> str:
    (stock, _), (ours, kernels) = (count_calls(program, runtime, build) for runtime in RUNTIMES)
    if ours == 0 or kernels != 0:
        sys.exit(
            f"real-programs: with graphs on, {program.name} submitted {ours} command buffers to "
            f"Reprise, and {kernels} kernels outside them"
        )
    return f"{ours} on Reprise; {stock or 'none'} on stock{'' if stock else ', which ran eagerly'}"


def print_row(*cells: str) -> None:
    print("{:<17}{:<7}{:>10}{:>12}{:>7}  {:<14}{}".format(*cells).rstrip(), flush=True)


def report(program: Program, measured: Measurement, graphs: str) -> None:
    for workload in program.workloads:
        for mode in program.commands:
            stock, ours = (measured.seconds[workload, mode, runtime] for runtime in RUNTIMES)
            ratios = [one / other for one, other in zip(ours, stock, strict=True)]
            low, _, high = statistics.quantiles(ratios, method="inclusive")
            print_row(
                f"{program.name} {workload}",
                mode,
                *(f"{1000 * statistics.median(times):.1f}" for times in (stock, ours)),
                f"{statistics.median(ours) / statistics.median(stock):.2f}",
                f"{low:.2f} to {high:.2f}",
                graphs if mode == "graph" else "",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("deps", type=Path)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="+")
    arguments = parser.parse_args()
    known = programs(arguments.deps, arguments.build / "real-programs")

    for name, value in sorted(os.environ.items()):
        if name.startswith("REPRISE_"):
            print(f"With {name}={value}")
    print_row("Program", "Mode", "Stock, ms", "Reprise, ms", "Ratio", "Quartiles", "Graphs a round")
    texts = []
    for program in (known[name] for name in arguments.names):
        graphs = describe_graphs(program, arguments.build) if "graph" in program.commands else ""
        starts, rounds = (1, 2) if arguments.quick else (program.starts, program.rounds)
        measured = measure(program, arguments.build, starts, rounds)
        report(program, measured, graphs)
        _, _, text = measured.results.get("", "").partition("\t")
        if text:
            texts.append(f"{program.name} decoded: {text.strip()}")
    print(
        "", *texts, "Every round gave the same bits, on both runtimes and in each mode.", sep="\n"
    )


if __name__ == "__main__":
    main()
