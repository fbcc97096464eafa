"""Checks the compiler on its SYCL workloads, with the simulated CUDA driver and with ptxas.

The compiled plan must give the plain plan's bits, in as many launches as on OpenCL. Its machine
code must have no spills, the plain kernels' floating-point instructions, and no more global loads
and stores than the version by hand. This prints the table of docs/performance.md.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from assemble import CheckError, run
from machine_code import Code, Kernel, arithmetic_fault, assemble

SIMULATE = Path(__file__).resolve().parents[3] / "scripts/simulate"
ARCHITECTURES = (75, 90, 100)
# The second reads what the first has left.
STEPS = 2
JOINED = "reprise_joined"

# These exceed the version by hand in that kind of access, by at most so many bytes.
# docs/performance.md says why.
MISSES = {
    "cg": {"loads": 64, "stores": 64},
    "cg_rewritten": {"stores": 64},
    "temporaries": {"stores": 32 << 10},
}


@dataclass(frozen=True)
class Launch:
    module: str
    name: str
    # Bytes of global memory that were read, and that were written.
    traffic: tuple[int, int]

    @property
    def kernel(self) -> Kernel:
        return Kernel.of(self.module, self.name)


@dataclass
class Outcome:
    checksum: str
    # By the report. It has no numbers where the compiler is off.
    commands: int
    runs: int
    launches: list[Launch]


@dataclass
class Workload:
    """The launches are those of one step."""

    name: str
    commands: int
    plain: list[Launch]
    by_hand: Launch
    # By architecture.
    compiled: dict[int, list[Launch]]


class Runs:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.compiled: dict[tuple, Outcome] = {}

    def worker(self, launcher: list, settings: dict, workload: str, version: str) -> Outcome:
        options = self.options
        command = [*launcher, options.build / "bin/reprise-run", "--report", options.worker]
        command += ["--check", workload, version, str(STEPS), str(options.divisor)]
        environment = os.environ | {"REPRISE_CACHE": "off"} | settings
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise CheckError(f"{workload}/{version} failed:\n{done.stderr}")
        counts = re.search(r"^(\d+) commands? runs? as (\d+)", done.stderr, re.M) or (0, 0, 0)
        return Outcome(done.stdout, int(counts[1]), int(counts[2]), [])

    def on_opencl(self, workload: str) -> Outcome:
        settings = {"REPRISE_COMPILE": "wait", "ONEAPI_DEVICE_SELECTOR": "opencl:*"}
        settings["OCL_ICD_VENDORS"] = str(self.options.vendors)
        return self.worker([], settings, workload, "plain")

    def on_cuda(self, workload: str, version: str, setting: str, sm: int = 90) -> Outcome:
        with tempfile.TemporaryDirectory() as name:
            launcher = [SIMULATE, "cuda", "--build-dir", self.options.build, "--devices", "1"]
            launcher += ["--compute-capability", str(sm / 10), "--record", name]
            settings = {"REPRISE_COMPILE": setting, "ONEAPI_DEVICE_SELECTOR": "cuda:*"}
            outcome = self.worker(launcher, settings, workload, version)
            modules = {file.name: file.read_text() for file in Path(name).glob("*.ptx")}
            for line in (Path(name) / "launches.txt").read_text().splitlines():
                module, kernel, read, written = line.split()
                outcome.launches.append(Launch(modules[module], kernel, (int(read), int(written))))
            return outcome

    def compile(self, workload: str, plain: Outcome, sm: int) -> Outcome:
        """Workloads that differ only in their version by hand share the run, and so its trial."""
        key = (plain.checksum, tuple(plain.launches), sm)
        if key not in self.compiled:
            self.compiled[key] = self.on_cuda(workload, "plain", "wait", sm)
        return self.compiled[key]

    def measure(self, name: str) -> Workload:
        plain, opencl = self.on_cuda(name, "plain", "off"), self.on_opencl(name)
        step = plain.launches[: len(plain.launches) // STEPS]
        # The worker compares this version with the plain one, which it runs afterwards.
        by_hand = self.on_cuda(name, "by_hand", "off").launches
        if len(by_hand) != STEPS + len(plain.launches):
            raise CheckError(f"{name} by hand is not one launch")

        def compiled_for(sm: int) -> list[Launch]:
            compiled = self.compile(name, plain, sm)
            if compiled.checksum != plain.checksum:
                raise CheckError(f"{name} has other bits when it is compiled for sm_{sm}")
            # A trial's launches come before those of the steps.
            last = compiled.launches[-compiled.runs * STEPS :]
            if not last or [each.name for each in last] != STEPS * [
                each.name for each in last[: compiled.runs]
            ]:
                raise CheckError(f"{name} on sm_{sm} does not run as its report says")
            return last[: compiled.runs]

        launches = compiled_for(90)
        if len(launches) != opencl.runs:
            raise CheckError(f"{name} has {len(launches)} launches, and {opencl.runs} on OpenCL")
        compiled = dict.fromkeys(ARCHITECTURES, launches)
        if any("cluster" in each.kernel.entry for each in launches):
            compiled[75] = compiled_for(75)
        return Workload(name, opencl.commands, step, by_hand[0], compiled)


def traffic_of(launches: list[Launch]) -> tuple[int, ...]:
    return tuple(sum(each.traffic[kind] for each in launches) for kind in (0, 1))


def faults_in(workload: Workload, sm: int, codes: dict[Kernel, Code]) -> list[str]:
    launches, by_hand = workload.compiled[sm], codes[workload.by_hand.kernel]
    ours, traffic = [codes[each.kernel] for each in launches], traffic_of(launches)
    faults = [arithmetic_fault(ours, [codes[each.kernel] for each in workload.plain])]
    if any(code.count("LDL", "STL") for code in ours):
        faults.append("spills, or keeps values in local memory")
    for kind, word in enumerate(("loads", "stores")):
        measures = {"bytes of executed": (traffic[kind], workload.by_hand.traffic[kind])}
        # How far ptxas unrolls a loop decides its count of instructions.
        if not any(code.has_loop for code in (*ours, by_hand)):
            count = sum(code.accesses[kind] for code in ours)
            measures["instructions for"] = (count, by_hand.accesses[kind])
        excess = [
            f"{a} {unit} {word}, for {b} by hand" for unit, (a, b) in measures.items() if a > b
        ]
        allowed = MISSES.get(workload.name, {}).get(word)
        if allowed is None or traffic[kind] > workload.by_hand.traffic[kind] + allowed:
            faults += [f"has {each}" for each in excess]
        elif not excess:
            faults.append(f"no longer has too many {word}; take that out of MISSES and the docs")
    return [fault for fault in faults if fault]


def row_of(workload: Workload, codes: dict[Kernel, Code]) -> str:
    compiled, by_hand = workload.compiled[90], [workload.by_hand]
    cells = [f"`{workload.name}`", f"{workload.commands} to {len(compiled)}"]
    for launches in (compiled, by_hand):
        own = [codes[each.kernel] for each in launches]
        cells.append(
            "; ".join("{}, {}".format(*each.accesses) + ", loops" * each.has_loop for each in own)
        )
    for launches in (workload.plain, compiled, by_hand):
        cells.append(", ".join(f"{size / 1024:.1f}" for size in traffic_of(launches)))
    return f"| {' | '.join(cells)} |"


def check(options: argparse.Namespace, folder: Path) -> list[str]:
    runs = Runs(options)
    workloads = [
        runs.measure(each) for each in options.names or run(options.worker, "--list").split()
    ]
    faults = []
    for ptxas in options.ptxas:
        for sm in ARCHITECTURES:
            kernels = set()
            for workload in workloads:
                launches = {*workload.compiled[sm], workload.by_hand, *workload.plain}
                kernels |= {each.kernel for each in launches}
            for module in {each.module for one in workloads for each in one.compiled[sm]}:
                (folder / "whole.ptx").write_text(module)
                run(ptxas, f"-arch=sm_{sm}", folder / "whole.ptx", "-o", folder / "whole.cubin")
            codes = assemble(kernels, ptxas, sm, options.nvdisasm, folder)
            for workload in workloads:
                where = f"{workload.name}, by {ptxas} for sm_{sm},"
                faults += [f"{where} {fault}" for fault in faults_in(workload, sm, codes)]
                if (ptxas, sm) == (options.ptxas[-1], 90):
                    print(row_of(workload, codes))
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("build", "worker", "vendors", "nvdisasm"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--ptxas", type=Path, action="append", required=True)
    parser.add_argument("--divisor", type=int, default=256, help="of the large workloads' sizes")
    parser.add_argument("names", nargs="*", metavar="WORKLOAD")
    with tempfile.TemporaryDirectory() as name:
        if faults := check(parser.parse_args(), Path(name)):
            raise CheckError("\n".join(faults))


if __name__ == "__main__":
    try:
        main()
    except CheckError as error:
        sys.exit(str(error))
