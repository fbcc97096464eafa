"""Reads a kernel's parameters from its source, since most drivers do not tell them.

A type that this does not know for certain is left open. Its argument then needs a NumPy type.
"""

import re
from typing import NamedTuple

_SCALARS = {
    "?": "bool",
    "i1": "char|signed char|int8_t",
    "u1": "uchar|unsigned char|uint8_t",
    "i2": "short|short int|int16_t",
    "u2": "ushort|unsigned short|unsigned short int|uint16_t",
    "i4": "int|signed|signed int|int32_t",
    "u4": "uint|unsigned|unsigned int|uint32_t",
    "i8": "long|long int|long long|long long int|int64_t|ptrdiff_t",
    "u8": "ulong|unsigned long|unsigned long int|unsigned long long|uint64_t|size_t",
    "f2": "half|__half",
    "f4": "float",
    "f8": "double",
}
_DTYPES = {name: dtype for dtype, names in _SCALARS.items() for name in names.split("|")}
_QUALIFIERS = re.compile(
    r"(__)?(const|constant|global|local|private|restrict|volatile|grid_constant)(__)?"
)
_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.S)
_ATTRIBUTE = re.compile(
    r"\b(__attribute__|__launch_bounds__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
)


class Declaration(NamedTuple):
    name: str
    #: As it was written, without the name.
    text: str
    #: Of the value, or of what it points to. None if it is not known.
    dtype: str | None
    #: Of a vector.
    lanes: int
    is_pointer: bool
    is_local: bool
    is_const: bool


class Source:
    def __init__(self, text: str, options: str) -> None:
        code = _NOT_CODE.sub(" ", re.sub(r"\\\r?\n", "", text))
        self._code = _ATTRIBUTE.sub(" ", code)
        self._aliases: dict[str, set[str]] = {}
        for name, meaning in [
            *re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", code, re.M),
            *re.findall(r"(?:^|\s)-D\s*(\w+)=?(\S*)", options),
            *re.findall(r"\busing\s+(\w+)\s*=([^;{}]*);", code),
            *(pair[::-1] for pair in re.findall(r"\btypedef\b([^;{}]*?)\b(\w+)\s*;", code)),
        ]:
            self._aliases.setdefault(name, set()).add(meaning.strip())

    def parameters_of(self, kernel: str) -> list[Declaration] | None:
        """None unless the source declares the kernel in just one plain way."""
        start = rf"\bvoid\s+(?:__global__\s+)?{re.escape(kernel)}\s*\("
        lists = re.findall(start + r"([^(){};<#]*\))?", self._code)
        if len({" ".join(each.split()) for each in lists}) != 1 or not lists[0]:
            return None
        lists[0] = lists[0].removesuffix(")")
        parts = [] if lists[0].strip() in ("", "void") else lists[0].split(",")
        # A macro may stand for several parameters.
        if any(len(re.findall(r"\w+", part)) < 2 or "," in self._expand(part) for part in parts):
            return None
        return [self._declaration(part) for part in parts]

    def _expand(self, text: str, depth: int = 0) -> list[str]:
        words: list[str] = []
        for word in re.findall(r"\w+|\S", text):
            meanings = self._aliases.get(word)
            if meanings is None:
                words.append(word)
            else:
                is_clear = len(meanings) == 1 and depth < 4 and len(words) < 16
                words += self._expand(min(meanings), depth + 1) if is_clear else ["?"]
        return words

    def _declaration(self, text: str) -> Declaration:
        name = list(re.finditer(r"\b[^\W\d]\w*", text))[-1]
        before = text[: name.start()]
        words = self._expand(before) + ["*"] * ("[" in text[name.end() :])
        stars = words.count("*")
        pointee = words[: words.index("*")] if stars else words
        spaces = {word.strip("_") for word in pointee if _QUALIFIERS.fullmatch(word)}
        type_name = " ".join(word for word in pointee if not _QUALIFIERS.fullmatch(word))
        vector = re.fullmatch(r"([a-z]+)(2|3|4|8|16)", type_name)
        dtype = _DTYPES.get(vector[1] if vector else type_name) if stars <= 1 else None
        return Declaration(
            name[0],
            " ".join(before.split()),
            dtype,
            int(vector[2]) if vector and dtype else 1,
            stars > 0,
            "local" in spaces,
            stars == 1 and not spaces.isdisjoint(("const", "constant")),
        )
