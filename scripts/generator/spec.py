"""Reads the TOML spec into plain data."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Toml = dict[str, Any]

MEMBER = re.compile(r"(?P<type>.+?) (?P<name>\w+)(?P<extent>\[\d+\])?(?: \{(?P<tags>.+)\})?")
VALUE = re.compile(r"(?P<name>\w+) = (?P<value>[^{]+?)(?: \{(?P<type>.+)\})?")
CHECK = re.compile(r"(?P<code>\w+) if (?P<condition>.+)")
TAGS = {"out", "inout", "optional", "lenient", "count", "borrowed", "cleared", "when"}


class SpecError(Exception):
    """The spec is malformed."""


@dataclass(frozen=True)
class Member:
    """A parameter or a field."""

    type: str
    name: str
    doc: str
    extent: str = ""
    direction: str = "in"
    optional: bool = False
    lenient: bool = False
    count: str = ""
    borrowed: bool = False
    cleared: bool = False
    when: str = ""

    @property
    def declaration(self) -> str:
        return f"{self.type} {self.name}{self.extent}"

    @property
    def base_type(self) -> str:
        return self.type.removeprefix("const ").rstrip("*")

    @property
    def depth(self) -> int:
        return self.type.count("*")


@dataclass(frozen=True)
class Check:
    """A refusal. `sentence` may hold C++ expressions in braces, with a format after a colon."""

    code: str
    condition: str
    sentence: str


@dataclass(frozen=True)
class Value:
    name: str
    value: str
    doc: str
    result_type: str = ""


@dataclass(frozen=True)
class Enum:
    """An enumeration. Where `flags_type` is set, each value is the position of one bit."""

    name: str
    doc: str
    prefix: str
    values: list[Value]
    flags_type: str = ""

    @property
    def mask(self) -> str:
        return self.flags_type.removesuffix("_t").upper() + "_MASK"

    @property
    def known_bits(self) -> int:
        return sum(1 << int(value.value) for value in self.values)


@dataclass(frozen=True)
class Record:
    name: str
    doc: str
    keyword: str
    fields: list[Member]


@dataclass(frozen=True)
class Function:
    """An API function, or the type of a callback."""

    name: str
    doc: str
    params: list[Member]
    checks: list[Check]
    validation: list[Check]
    errors: list[str]
    returns: str
    id: int | None

    @property
    def signature(self) -> str:
        return ", ".join(param.declaration for param in self.params)

    @property
    def arguments(self) -> str:
        return ", ".join(param.name for param in self.params)


@dataclass(frozen=True)
class Definition:
    """A macro, or a name for another type."""

    name: str
    doc: str
    text: str


@dataclass
class Area:
    name: str
    title: str
    header: str
    macros: list[Definition] = field(default_factory=list)
    handles: list[Definition] = field(default_factory=list)
    aliases: list[Definition] = field(default_factory=list)
    types: list[Enum | Record | Function] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    """A dispatch table. A slot of None is reserved."""

    name: str
    slots: list[Function | None]

    @property
    def type(self) -> str:
        return f"ur_{snake_case(self.name)}_dditable_t"

    @property
    def getter(self) -> str:
        return f"urGet{self.name}ProcAddrTable"

    @property
    def functions(self) -> list[Function]:
        return [slot for slot in self.slots if slot]

    def slot_name(self, function: Function) -> str:
        return "pfn" + re.sub(f"^urx?({self.name.removesuffix('Exp')})?", "", function.name)


class Spec:
    def __init__(self, areas: list[Area], dispatch: Toml) -> None:
        self.areas = areas
        self.functions = {each.name: each for area in areas for each in area.functions}
        self.types = {each.name: each for area in areas for each in area.types}
        self.handles = {each.name for area in areas for each in area.handles}
        self.enums = {name: each for name, each in self.types.items() if isinstance(each, Enum)}
        self.flags = {each.flags_type: each for each in self.enums.values() if each.flags_type}
        self.tables = [self._table(name, slots) for name, slots in dispatch["tables"].items()]
        self.extension = self._table("Extension", dispatch["extension"])
        self.written_in_loader = set(dispatch["written_in_loader"].split())

    def _table(self, name: str, slots: str) -> Table:
        for slot in slots.split():
            if slot != "reserved" and slot not in self.functions:
                raise SpecError(f"table {name} lists {slot}, which no area declares")
        return Table(name, [self.functions.get(slot) for slot in slots.split()])


def snake_case(name: str) -> str:
    """urEnqueueUSMFill2D gives ur_enqueue_usm_fill_2d."""
    return "_".join(re.findall(r"P2P|\dD|[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()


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

    def __init__(self, shared: Toml) -> None:
        self.groups: Toml = shared["group"]
        self.glossary: dict[str, str] = shared["glossary"]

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
        )

    @staticmethod
    def enum(name: str, item: Toml, flags_type: str = "") -> Enum:
        prefix = name.removesuffix("t").upper()
        values = []
        for statement, doc in lines(item["values"]):
            parts = parse(VALUE, statement)
            values.append(Value(prefix + parts["name"], parts["value"], doc, parts["type"]))
        return Enum(name, item["doc"], prefix, values, flags_type)

    def area(self, stem: str, file: Toml) -> Area:
        area = Area(stem, file["title"], file.get("header", "ur_api.h"))
        for kind, target in (("macros", area.macros), ("aliases", area.aliases)):
            for statement, doc in lines(file.get(kind, "")):
                name, _, text = statement.partition(" = ")
                target.append(Definition(name, doc, text))
        area.handles = [Definition(name, doc, "") for name, doc in lines(file.get("handles", ""))]
        area.types += [self.enum(*item) for item in file.get("enum", {}).items()]
        for name, item in file.get("flags", {}).items():
            area.types.append(self.enum(name.removesuffix("s_t") + "_t", item, name))
        for keyword in ("union", "struct"):
            for name, item in file.get(keyword, {}).items():
                area.types.append(Record(name, item["doc"], keyword, self.members(item["fields"])))
        area.types += [self.function(*item) for item in file.get("callback", {}).items()]
        area.functions = [self.function(*item) for item in file.get("function", {}).items()]
        return area


def read_toml(path: Path) -> Toml:
    try:
        return tomllib.loads(path.read_text())
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise SpecError(f"{path}: {error}") from error


def function_ids(areas: list[Area]) -> Enum:
    numbered = sorted((f.id, f.name) for area in areas for f in area.functions if f.id is not None)
    values = [
        Value(f"UR_FUNCTION_{snake_case(name[2:]).upper()}", str(i), "") for i, name in numbered
    ]
    return Enum("ur_function_t", "A stable number for each function.", "UR_FUNCTION_", values)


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


def load(folder: Path) -> Spec:
    index = read_toml(folder / "index.toml")
    reader = AreaReader(read_toml(folder / "parameters.toml"))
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
    numbers = function_ids(areas)
    areas.append(Area("function_numbers", "Function numbers", "ur_api.h", types=[numbers]))
    return Spec(areas, index)
