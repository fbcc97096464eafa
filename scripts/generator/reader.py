"""Reads the TOML spec in scripts/spec, which is the only source of the API.

After a change to the spec, regenerate the committed files:

    scripts/generate.py headers include
    scripts/generate.py reference docs/reference
    scripts/support-table

The build generates the rest into build/api/generated. To implement a function, define
reprise::api::urName in the core. That replaces a weak default, which refuses the call.

Files
-----
index.toml       The releases, the order of the areas, the slots of each table, and the functions
                 that the loader answers itself. A new function goes at the end of `extension`.
parameters.toml  Groups of parameters with their checks, and descriptions of recurring names.
any other        One area: its `macros`, `aliases` and `handles`, then `enum`, `flags`, `union`,
                 `struct`, `callback` and `function` tables.

Tables
------
A function's `id` is its value in ur_function_t; extensions have none. Each line of these keys is:

params, fields   TYPE NAME {TAGS} -- description, or @group. The tags are out, inout, optional,
                 count=NAME, borrowed for a handle that brings no reference, cleared for an output
                 that is set to null before any check, and when=ENUMERATOR for a union's member.
values           NAME = VALUE {type of the answer} -- description. Under `flags`, the value is a
                 bit's position.
checks           CODE if CONDITION -- sentence. The condition is C++, and so is anything in braces
                 in the sentence.
validation       As checks, but made only by the parameter validation layer. Unknown bits in a
                 parameter with the tag lenient are left to that layer too.
errors           Further result codes, for the header's list.

Printing and the layers need no code for a new function, because they go by these conventions:

- An out handle gives the caller a reference, unless it is borrowed, lies in a struct or an answer,
  or is of a type that nothing releases.
- With Retain, Release, Destroy or IPCClose in its name, a function changes the count of the handle
  that is its last parameter.
- One with hQueue first and a phEvent is a submission.
- Names such as hBuffer, offset and size make a range. source/loader/layers/bounds.cpp lists them.

Releases
--------
- A function or type that is new or gone has the key since = "2026.2", or before = "2026.2".
- A value, handle or slot has [since 2026.2] or [before 2026.2] after it. A slot with neither
  follows its function.
- A value or slot that has moved stands twice, the newest last, each with its releases. A moved
  value must be one that is passed as a parameter.
- A function with new parameters gets a 2 after its name, and replaces = "urName". Its `from_older`
  gives its arguments for a call in the older form, and the core implements the newer form alone.

To add a release:

1. Run scripts/abi-changes PREFIX. If it lists nothing, add the version to its ABI in index.toml,
   and go to step 4.
2. Add a line under [releases] there, and mark what was listed, until nothing is.
3. Regenerate the committed files.
4. Run scripts/test-releases VERSION, and give a new ABI its version in scripts/test and
   test/integration/abi/CMakeLists.txt.

test/integration/abi holds the spec to each release. It compiles one probe against the headers from
`scripts/generate.py headers --release NAME FOLDER` and one against DPC++'s own, and compares every
value, layout, signature and slot. It then calls every slot of the built libraries.
"""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from .spec import (
    Area,
    Check,
    Definition,
    Enum,
    Function,
    Member,
    Record,
    Release,
    Slots,
    Span,
    Spec,
    SpecError,
    Value,
)

Toml = dict[str, Any]

SPAN = r"(?: \[(?P<span>(?:since|before) [^]]+)\])?"
MEMBER = re.compile(r"(?P<type>.+?) (?P<name>\w+)(?P<extent>\[\d+\])?(?: \{(?P<tags>.+)\})?")
VALUE = re.compile(r"(?P<name>\w+) = (?P<value>[^{[]+?)(?: \{(?P<type>.+)\})?" + SPAN)
NAME = re.compile(r"(?P<name>\w+)" + SPAN)
CHECK = re.compile(r"(?P<code>\w+) if (?P<condition>.+)")
TAGS = {"out", "inout", "optional", "lenient", "count", "borrowed", "cleared", "when"}


def lines(text: str) -> list[tuple[str, str]]:
    """Splits each line into a statement and the description that follows ` -- `."""
    parts = (line.strip().partition(" -- ") for line in text.splitlines() if line.strip())
    return [(statement, doc) for statement, _, doc in parts]


def parse(pattern: re.Pattern[str], statement: str) -> dict[str, str]:
    match = pattern.fullmatch(statement)
    if not match:
        raise SpecError(f"cannot read '{statement}'")
    return match.groupdict("")


class AreaReader:
    """Reads area files, expanding the groups and the glossary that they share."""

    def __init__(self, shared: Toml, releases: list[Release]) -> None:
        self.releases = [each.name for each in releases]
        self.groups: Toml = shared["group"]
        self.glossary: dict[str, str] = shared["glossary"]

    def span(self, item: Toml) -> Span:
        ends = {key: item[key] for key in ("since", "before") if key in item}
        if unknown := set(ends.values()) - set(self.releases):
            raise SpecError(f"there is no release {min(unknown)}; there are {self.releases}")
        return Span(**ends)

    def span_in(self, parts: dict[str, str]) -> Span:
        """From a line that ends as in `[since 2026.0, before 2026.2]`."""
        return self.span(dict(end.partition(" ")[::2] for end in parts["span"].split(", ")))

    def group(self, statement: str) -> Toml:
        if statement[1:] not in self.groups:
            raise SpecError(f"there is no group {statement}")
        return dict(self.groups[statement[1:]])

    def members(self, text: str) -> list[Member]:
        result = []
        for statement, doc in lines(text):
            if statement.startswith("@"):
                result += self.members(self.group(statement)["params"])
                continue
            parts = parse(MEMBER, statement)
            tags = dict(tag.partition("=")[::2] for tag in parts["tags"].split(", ") if tag)
            if unknown := tags.keys() - TAGS:
                raise SpecError(f"'{statement}' has the unknown tag {min(unknown)}")
            result.append(
                Member(
                    type=parts["type"],
                    name=parts["name"],
                    doc=doc or self.glossary.get(parts["name"], ""),
                    extent=parts["extent"],
                    direction=next((tag for tag in ("out", "inout") if tag in tags), "in"),
                    optional="optional" in tags,
                    lenient="lenient" in tags,
                    count=tags.get("count", ""),
                    borrowed="borrowed" in tags,
                    cleared="cleared" in tags,
                    when=tags.get("when", ""),
                )
            )
        return result

    def checks(self, item: Toml, key: str = "checks") -> list[Check]:
        result = []
        for statement, sentence in lines(item.get(key, "")):
            result.append(Check(**parse(CHECK, statement), sentence=sentence))
        for statement, _ in lines(item.get("params", "")):
            if statement.startswith("@"):
                result += self.checks(self.group(statement), key)
        return result

    def function(self, name: str, item: Toml) -> Function:
        return Function(
            name=name,
            doc=item["doc"],
            params=self.members(item.get("params", "")),
            checks=self.checks(item),
            validation=self.checks(item, "validation"),
            errors=item.get("errors", "").split(),
            returns=item.get("returns", "ur_result_t"),
            id=item.get("id"),
            span=self.span(item),
            replaces=item.get("replaces", ""),
            from_older=item.get("from_older", ""),
        )

    def enum(self, name: str, item: Toml, flags_type: str = "") -> Enum:
        prefix = name.removesuffix("t").upper()
        values = []
        for statement, doc in lines(item["values"]):
            parts = parse(VALUE, statement)
            span = self.span_in(parts)
            values.append(Value(prefix + parts["name"], parts["value"], doc, parts["type"], span))
        return Enum(name, item["doc"], prefix, values, flags_type, self.span(item))

    def area(self, stem: str, file: Toml) -> Area:
        area = Area(stem, file["title"], file.get("header", "ur_api.h"))
        for kind, target in (("macros", area.macros), ("aliases", area.aliases)):
            for statement, doc in lines(file.get(kind, "")):
                name, _, text = statement.partition(" = ")
                target.append(Definition(name, doc, text))
        for statement, doc in lines(file.get("handles", "")):
            parts = parse(NAME, statement)
            area.handles.append(Definition(parts["name"], doc, "", self.span_in(parts)))
        area.types += [self.enum(*item) for item in file.get("enum", {}).items()]
        for name, item in file.get("flags", {}).items():
            area.types.append(self.enum(name.removesuffix("s_t") + "_t", item, name))
        for keyword in ("union", "struct"):
            for name, item in file.get(keyword, {}).items():
                fields = self.members(item["fields"])
                area.types.append(Record(name, item["doc"], keyword, fields, self.span(item)))
        area.types += [self.function(*item) for item in file.get("callback", {}).items()]
        area.functions = [self.function(*item) for item in file.get("function", {}).items()]
        return area

    def slots(self, index: Toml) -> Slots:
        tables = {
            table: [
                (each["name"], self.span_in(each.groupdict(""))) for each in NAME.finditer(text)
            ]
            for table, text in index["tables"].items()
        }
        return Slots(tables, index["extension"].split())


def read_toml(path: Path) -> Toml:
    try:
        return tomllib.loads(path.read_text())
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise SpecError(f"{path}: {error}") from error


def require_descriptions(area: Area) -> None:
    """Only enumerators may go without one."""
    items: list[Definition | Enum | Record | Function]
    items = [*area.macros, *area.aliases, *area.handles, *area.types, *area.functions]
    missing = [item.name for item in items if not item.doc]
    for item in items:
        if isinstance(item, Record | Function):
            members = item.fields if isinstance(item, Record) else item.params
            missing += [f"{item.name}.{member.name}" for member in members if not member.doc]
    if missing:
        raise SpecError(f"there is no description of {', '.join(missing)}")


def read_releases(table: Toml) -> list[Release]:
    names = list(table)
    return [
        Release(name, item["versions"].split(), "own_loader" in item, frozenset(names[: i + 1]))
        for i, (name, item) in enumerate(table.items())
    ]


def end_older_forms(areas: list[Area]) -> None:
    """A function's span ends where that of its newer form starts."""
    starts = {f.replaces: f.span.since for area in areas for f in area.functions if f.replaces}
    for area in areas:
        area.functions = [
            replace(f, span=Span(f.span.since, starts.pop(f.name))) if f.name in starts else f
            for f in area.functions
        ]
    if starts:
        raise SpecError(f"a function replaces {min(starts)}, which no area declares")


def require_declarations(areas: list[Area], slots: Slots) -> None:
    declared = {"reserved"} | {each.name for area in areas for each in area.functions}
    listed = {name for entries in slots.tables.values() for name, _ in entries}
    if unknown := (listed | set(slots.extension)) - declared:
        raise SpecError(f"a table lists {min(unknown)}, which no area declares")


def load(folder: Path) -> Spec:
    index = read_toml(folder / "index.toml")
    releases = read_releases(index["releases"])
    reader = AreaReader(read_toml(folder / "parameters.toml"), releases)
    areas = []
    for name in index["areas"]:
        path = folder / f"{name}.toml"
        file = read_toml(path)
        try:
            areas.append(reader.area(name, file))
            require_descriptions(areas[-1])
        except KeyError as error:
            raise SpecError(f"{path}: an entry lacks the key {error}") from error
        except SpecError as error:
            raise SpecError(f"{path}: {error}") from error
    slots = reader.slots(index)
    end_older_forms(areas)
    require_declarations(areas, slots)
    return Spec(areas, releases, slots, set(index["written_in_loader"].split()))
