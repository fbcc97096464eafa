"""Writes the API reference, docs/reference: an index, each area, and the conformance rules."""

import re

from . import rules
from .checks import result_codes
from .headers import API_INTRO, describe, documented, prototype
from .spec import Area, Enum, Function, Member, Record, Spec

NOTICE = "<!-- Generated from {} by scripts/generate.py. Do not edit. -->\n"
NAME = re.compile(r"\b(?:urx?[A-Z]\w+|urx?_\w+_t|URX?_\w+|p{1,2}h?[A-Z]\w+|h[A-Z]\w+)\b")


def file_name(area: Area) -> str:
    return area.name.replace("_", "-") + ".md"


def table(columns: list[str], rows: list[list[str]]) -> str:
    if not rows:
        return ""
    lines = [columns, ["---"] * len(columns), *rows]
    return "".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |\n" for row in lines)


class Pages:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.places = {
            item.name: f"{file_name(area)}#{item.name.lower()}"
            for area in spec.areas
            for item in [*area.types, *area.functions]
        }
        self.places |= {name: self.places[enum.name] for name, enum in spec.flags.items()}

    def link(self, name: str, label: str) -> str:
        return f"[`{label}`]({self.places[name]})" if name in self.places else f"`{label}`"

    def prose(self, text: str) -> str:
        escaped = re.sub(r"([*<\[])", r"\\\1", " ".join(text.split()))
        return NAME.sub(lambda name: self.link(name[0], name[0]), escaped)

    def paragraphs(self, text: str) -> list[str]:
        return [self.prose(part) + "\n" for part in text.split("\n\n") if part.strip()]

    def members(self, heading: str, members: list[Member]) -> str:
        rows = [
            [f"`{m.name}{m.extent}`", self.link(m.base_type, m.type), self.prose(describe(m))]
            for m in members
        ]
        return table([heading, "Type", "Meaning"], rows)

    def enum(self, enum: Enum) -> list[str]:
        typed = any(value.result_type for value in enum.values)
        rows = [
            [f"`{value.name}`", f"`{value.value}`", self.prose(documented(value.doc, value.span))]
            + [self.link(value.result_type, value.result_type) if value.result_type else ""] * typed
            for value in enum.values
        ]
        columns = ["Name", "Bit" if enum.flags_type else "Value", "Meaning"] + ["Answer"] * typed
        flags = f"`{enum.flags_type}` holds any combination of these.\n" if enum.flags_type else ""
        return [flags, table(columns, rows)]

    def function(self, function: Function) -> list[str]:
        is_callback = function.name not in self.spec.functions
        head = (
            f"typedef {function.returns} (*{function.name})"
            if is_callback
            else f"ur_result_t {function.name}"
        )
        codes = [] if is_callback else result_codes(self.spec, function)
        return [
            f"```c\n{prototype(head, function.params)}```\n",
            self.members("Parameter", function.params),
            "Errors: " + ", ".join(f"`{code}`" for code in codes) + ".\n" if codes else "",
        ]

    def item(self, item: Enum | Record | Function) -> list[str]:
        if isinstance(item, Enum):
            body = self.enum(item)
        elif isinstance(item, Record):
            body = [self.members("Field" if item.keyword == "struct" else "One of", item.fields)]
        else:
            body = self.function(item)
        doc = documented(item.doc, item.span, item.replaces if isinstance(item, Function) else "")
        return [f"## {item.name}\n", *self.paragraphs(doc), *body]

    def page(self, area: Area) -> list[str]:
        definitions = [
            [f"`{each.name}`", f"`{each.text}`" if each.text else "A handle", self.prose(each.doc)]
            for each in [*area.macros, *area.aliases, *area.handles]
        ]
        blocks = [
            f"# {area.title}\n",
            f"Declared in `{area.header}`. The [index](README.md) has the conventions.\n",
            table(["Name", "Is", "Meaning"], definitions),
        ]
        return blocks + [block for i in [*area.functions, *area.types] for block in self.item(i)]

    def index(self) -> list[str]:
        rows = [
            [
                f"[{area.title}]({file_name(area)})",
                ", ".join(self.link(each.name, each.name) for each in area.functions),
            ]
            for area in self.spec.areas
        ]
        support = "The [table of functions](support.md) tells which adapter has which.\n"
        rule_list = "The [conformance rules](conformance-rules.md) say what an adapter must do.\n"
        intro = self.paragraphs(API_INTRO)
        return ["# API reference\n", *intro, support, rule_list, table(["Area", "Functions"], rows)]


def rules_page() -> list[str]:
    blocks = [
        "# Conformance rules\n",
        "[The conformance suite](../conformance.md) checks these rules. A number keeps its meaning "
        "from release to release. A rule about an optional feature holds wherever the support "
        "query says yes.\n",
    ]
    for section in rules.sections():
        blocks += [text + "\n" for text in (section.heading, section.intro) if text]
        blocks.append(table(["Rule", "Statement"], [[*row] for row in section.rules.items()]))
    return [
        *blocks,
        "## Faults that the rules guard against\n",
        "Each kind has been reported against other runtimes. Those with no rule need a driver that "
        "misbehaves on request, or a vendor's library, so other tests cover them.\n",
        table(["Fault", "Checked by"], [[*row] for row in rules.faults().items()]),
    ]


def render(source: str, blocks: list[str]) -> str:
    return "\n".join(filter(None, [NOTICE.format(source), *blocks]))


def generate(spec: Spec) -> dict[str, str]:
    pages = Pages(spec)
    files = {file_name(area): pages.page(area) for area in spec.areas}
    files["README.md"] = pages.index()
    texts = {name: render("scripts/spec", blocks) for name, blocks in files.items()}
    return texts | {"conformance-rules.md": render("test/conformance/rules.toml", rules_page())}
