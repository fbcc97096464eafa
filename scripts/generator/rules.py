"""Reads the rules of the conformance suite."""

from dataclasses import dataclass, field
from pathlib import Path

from .reader import read_toml

FILE = Path(__file__).resolve().parents[2] / "test/conformance/rules.toml"


@dataclass(frozen=True)
class Section:
    heading: str
    intro: str = ""
    rules: dict[str, str] = field(default_factory=dict)


def sections() -> list[Section]:
    return [Section(**each) for each in read_toml(FILE)["sections"]]


def faults() -> dict[str, str]:
    return dict(read_toml(FILE)["faults"])
