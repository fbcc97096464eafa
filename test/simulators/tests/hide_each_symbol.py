"""Hides each driver function that the CUDA adapter names, one at a time.

Run it under scripts/simulate. Without a required function, urinfo must list no device and name the
function. Without an optional one, the given tests must pass. Those runs are slow, so each
--part makes its share of them.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path


def names_in(library: Path) -> set[str]:
    return {name.decode() for name in re.findall(rb"\b(cu[A-Z]\w+)\0", library.read_bytes())}


def run_without(symbol: str, command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env=os.environ | {"REPRISE_SIM_HIDE": symbol},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", type=int, nargs=2, default=[1, 1], metavar=("NUMBER", "OF"))
    parser.add_argument("adapter", type=Path)
    parser.add_argument("driver", type=Path)
    parser.add_argument("urinfo")
    parser.add_argument("tests", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()

    optional = []
    symbols = sorted(names_in(arguments.adapter) & names_in(arguments.driver))
    for symbol in symbols:
        listing = run_without(symbol, [arguments.urinfo])
        if listing.returncode < 0:
            sys.exit(f"Without {symbol}, urinfo crashes:\n{listing.stdout}")
        if "simulated GPU" in listing.stdout:
            optional.append(symbol)
        elif symbol not in listing.stdout:
            sys.exit(f"Without {symbol}, urinfo has no device and omits why:\n{listing.stdout}")

    number, parts = arguments.part
    share = optional[number - 1 :: parts]
    for symbol in share:
        tests = run_without(symbol, arguments.tests)
        if tests.returncode != 0 or not re.search(r"PASSED +\] [1-9]", tests.stdout):
            sys.exit(f"Without {symbol}, the tests do not pass:\n{tests.stdout}")

    print(f"Hid {len(symbols)} functions, {len(optional)} optional. Tested: {', '.join(share)}")
    if not share or len(optional) == len(symbols):
        sys.exit("Expected both required and optional functions")


if __name__ == "__main__":
    main()
