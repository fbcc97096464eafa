"""Counts the driver calls and instructions of Reprise's and the stock Level Zero adapters.

Run it under `scripts/simulate level_zero`. docs/performance.md describes the method.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import callgrind

CASES = ["eager", "replay", "replay_fan", "update"]
LAUNCHES_IN_EAGER = 100
INSTRUCTION_GOAL = 0.7
ADAPTER = "libur_adapter_level_zero.so.0"
STOCK_ADAPTERS = {"v1": ADAPTER, "v2": "libur_adapter_level_zero_v2.so.0"}


@dataclass(frozen=True)
class Cost:
    """Of one iteration."""

    calls: float
    mutations: float
    instructions: float

    def minus(self, other: "Cost") -> "Cost":
        return Cost(
            self.calls - other.calls,
            self.mutations - other.mutations,
            self.instructions - other.instructions,
        )

    def over(self, count: int) -> "Cost":
        return Cost(self.calls / count, self.mutations / count, self.instructions / count)


def run_client(client: Path, adapter: Path, dumps: Path | None) -> dict[str, Cost]:
    """Without a folder for callgrind's dumps, it counts no instructions."""
    libraries = adapter.parent
    environment = os.environ | {
        "LD_LIBRARY_PATH": f"{libraries}:{os.environ.get('LD_LIBRARY_PATH', '')}",
        "UR_ADAPTERS_FORCE_LOAD": str(adapter),
    }
    command = [str(client), str(libraries), *CASES]
    if dumps:
        command = callgrind.wrap(command, dumps)
    result = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if result.returncode != 0:
        sys.exit(f"the client failed with status {result.returncode} on {adapter}")

    instructions = callgrind.instructions(dumps) if dumps else dict.fromkeys(CASES, 0)
    pattern = r"^(\w+) iterations=(\d+) calls=(\d+) mutations=(\d+)$"
    return {
        case: Cost(int(calls), int(mutations), instructions[case]).over(int(iterations))
        for case, iterations, calls, mutations in re.findall(pattern, result.stdout, re.MULTILINE)
    }


def operations(costs: dict[str, Cost]) -> dict[str, Cost]:
    return {
        "Launch": costs["eager"].over(LAUNCHES_IN_EAGER),
        "Submit a chain of 100": costs["replay"],
        "Submit a fan of 100": costs["replay_fan"],
        "Update 100 and submit": costs["update"],
        "Update 100, less the submission": costs["update"].minus(costs["replay"]),
    }


def print_table(reprise: dict[str, Cost], stock: list[dict[str, Cost]]) -> None:
    print("On the simulated driver. Each cell is Reprise's / stock v1's / stock v2's. The goals:")
    print(f"no more calls than either, and at most {INSTRUCTION_GOAL} of the fewer instructions.\n")
    print("| Operation | Driver calls | Instructions | Ratio to v1 | Ratio to v2 | Missed |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, ours in operations(reprise).items():
        theirs = [operations(costs)[name] for costs in stock]
        ratios = [ours.instructions / cost.instructions for cost in theirs]
        goals = {
            "calls": all(ours.calls <= cost.calls for cost in theirs),
            "instructions": max(ratios) <= INSTRUCTION_GOAL,
        }
        cells = [
            name,
            " / ".join(f"{round(cost.calls, 2):g}" for cost in (ours, *theirs)),
            " / ".join(f"{cost.instructions:,.0f}" for cost in (ours, *theirs)),
            *(f"{ratio:.2f}" for ratio in ratios),
            ", ".join(goal for goal, met in goals.items() if not met),
        ]
        print("|", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path)
    parser.add_argument("--stock", type=Path, required=True, help="the stock libraries' folder")
    parser.add_argument("--reprise", type=Path, help="without it, stock only runs, uncounted")
    parser.add_argument("--dumps", type=Path, help="a folder to keep callgrind's files in")
    arguments = parser.parse_args()
    client: Path = arguments.client
    stock = {name: arguments.stock.absolute() / file for name, file in STOCK_ADAPTERS.items()}

    if not arguments.reprise:
        for adapter in stock.values():
            if run_client(client, adapter, None)["update"].mutations == 0:
                sys.exit(f"{adapter} made no update through the mutable-list extension")
        return
    with tempfile.TemporaryDirectory() as scratch:
        dumps = arguments.dumps or Path(scratch)
        print_table(
            run_client(client, arguments.reprise.absolute() / ADAPTER, dumps / "reprise"),
            [run_client(client, adapter, dumps / name) for name, adapter in stock.items()],
        )


if __name__ == "__main__":
    main()
