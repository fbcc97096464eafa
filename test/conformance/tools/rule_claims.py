"""Matches the rules with the tests, each of which names its rule on the line above it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from generator.rules import FILE, sections

SUITE = Path(__file__).resolve().parents[1]
TEST = re.compile(r"^((?://.*\n)*)(TEST(?:_[PF])?)\(\s*(\w+),\s*(\w+)\)", re.MULTILINE)
CLAIM = re.compile(r"^// *rule +(\w+)", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Test:
    name: str
    rule: str
    macro: str
    place: str


def rules() -> list[tuple[str, str]]:
    return [rule for section in sections() for rule in section.rules.items()]


def tests() -> list[Test]:
    found = []
    for path in sorted(SUITE.glob("*/*_test.cpp")):
        text = path.read_text()
        for match in TEST.finditer(text):
            line = text.count("\n", 0, match.start(2)) + 1
            claim = CLAIM.search(match[1])
            name, rule = f"{match[3]}.{match[4]}", claim[1].upper() if claim else ""
            found.append(Test(name, rule, match[2], f"{path}:{line}"))
    return found


def tables() -> str:
    def rows(pairs: list[tuple[str, str]]) -> str:
        return "".join(f"    {{{json.dumps(a)}, {json.dumps(b)}}},\n" for a, b in pairs)

    return (
        '#include "runner/rules.hpp"\n\nnamespace conformance {\n'
        f"constexpr Rule rule_rows[] = {{\n{rows(rules())}}};\n"
        f"constexpr Claim claim_rows[] = {{\n{rows([(t.name, t.rule) for t in tests()])}}};\n"
        "constinit const std::span<const Rule> rules = rule_rows;\n"
        "constinit const std::span<const Claim> claims = claim_rows;\n}\n"
    )


def check() -> tuple[str, list[str]]:
    numbers, found = [number for number, _ in rules()], tests()
    problems = []
    for test in found:
        if test.macro != "TEST_P":
            problems.append(f"{test.place}: {test.name} must be a TEST_P, to run on each device")
        if test.rule not in numbers:
            problems.append(
                f"{test.place}: {test.name} needs a line above it such as '// Rule U12', "
                f"with a number from {FILE.name}"
            )
    for number in dict.fromkeys(numbers):
        if numbers.count(number) > 1:
            problems.append(f"{FILE}: two rules have the number {number}")
        if all(test.rule != number for test in found):
            problems.append(f"{FILE}: no test checks {number}")
    return f"{len(found)} tests, {len(numbers)} rules", problems
