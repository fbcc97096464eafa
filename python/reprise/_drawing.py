"""Draws a command buffer's exported graph as SVG, with no need of Graphviz."""

import itertools
from typing import Any
from xml.etree import ElementTree

_COLOURS = {"launch": "#d6e9ff", "copy": "#dcf5dc", "fill": "#dcf5dc", "host": "#ffe9c7"}
_ROW, _BOX, _INDENT, _LETTER = 40, 26, 24, 7.3
_MOST_ROWS, _MOST_LETTERS = 200, 80


def _label(command: dict[str, Any]) -> str:
    name = "".join(each if each.isprintable() else "\ufffd" for each in command["name"])
    parts = [name if len(name) <= _MOST_LETTERS else name[: _MOST_LETTERS - 1] + "…"]
    if "global" in command:
        parts.append("over " + " x ".join(map(str, command["global"])))
    if "bytes" in command:
        parts.append(f"{command['bytes']:,} bytes")
    parts += [command["condition"].replace("_", " ")] if "condition" in command else []
    return " ".join(parts + ["(off)"] * (not command["enabled"]))


def draw(recorded: list[dict[str, Any]], optimized: list[dict[str, Any]]) -> str:
    """A row for each command, with bodies indented. Equal neighbours share one."""
    joins = {
        index: f"{each['compiled']} {members[0]}-{members[-1]}"
        for each in optimized
        if "compiled" in each and (members := each.get("joins"))
        for index in members
    }
    depths: dict[int | None, int] = {None: -1}
    entries = []
    for command in recorded:
        index = command["index"]
        depths[index] = depths[command.get("inside")] + 1
        if command["kind"] != "marker":
            entries.append((depths[index], _label(command), command["kind"], joins.get(index, "")))
    rows = []
    for (depth, label, kind, join), equal in itertools.groupby(entries):
        count = len(list(equal))
        rows.append(
            (depth, label + f", {count} times" * (count > 1) + f" [{join}]" * bool(join), kind)
        )
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS:] = [(0, f"and {len(rows) - _MOST_ROWS} more", "")]
    rows = rows or [(0, "no commands", "")]

    width = round(max(_INDENT * depth + _LETTER * len(text) for depth, text, _ in rows)) + 22
    svg = ElementTree.Element(
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        width=str(width),
        height=str(_ROW * (len(rows) - 1) + _BOX + 2),
        style="font: 12px monospace",
    )

    def add(tag: str, **values: object) -> ElementTree.Element:
        return ElementTree.SubElement(svg, tag, {key: str(each) for key, each in values.items()})

    for number, (depth, text, kind) in enumerate(rows):
        x, y = 1 + _INDENT * depth, 1 + _ROW * number
        if number > 0:
            middle = width // 2
            add(
                "path",
                d=f"M{middle} {y - _ROW + _BOX}V{y}m-4 -5l4 5l4 -5",
                stroke="#888",
                fill="none",
            )
        colour = _COLOURS.get(kind, "#eee")
        add("rect", x=x, y=y, width=width - x - 1, height=_BOX, rx=5, fill=colour, stroke="#888")
        add("text", x=x + 10, y=y + 17, fill="#000").text = text
    return ElementTree.tostring(svg, encoding="unicode")
