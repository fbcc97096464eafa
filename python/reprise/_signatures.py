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
_VECTOR = re.compile(rf"({'|'.join(_DTYPES)})(2|3|4|8|16)")
_COMPOUND = "struct|class|union|enum"
_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'\\?"'""", re.S)
_ATTRIBUTE = re.compile(
    r"\b(__attribute__|__launch_bounds__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
)


class Declaration(NamedTuple):
    name: str
    #: As it was written, without the name.
    text: str
    #: Of the value, or of what it points to. "V" for a struct by value, None if it is not known.
    dtype: str | None
    #: Of a vector.
    lanes: int
    is_pointer: bool
    #: None if an unknown word may say so.
    is_local: bool | None
    is_const: bool


def _meanings(code: str) -> list[tuple[str, str]]:
    """Of the names that the code defines. "?" stands for one that is too hard to read."""
    hard = re.findall(r"\btypedef\b([^;{}]*[,\[(?][^;{}]*);", code)
    hard_names = set(re.findall(r"(\w+)\s*[,\[)?]", " ".join(hard))) - _DTYPES.keys()
    return [
        *re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", code, re.M),
        *re.findall(r"\busing\s+(\w+)\s*=([^;{}]*);", code),
        *(pair[::-1] for pair in re.findall(r"\btypedef\b([^;{}]*?)\b(\w+)\s*;", code)),
        *((name, "?") for name in hard_names),
        *((name, "struct") for name in re.findall(r"\}\s*(\w+)\s*;", code)),
        *((name, "struct") for name in re.findall(rf"\b(?:{_COMPOUND})\s+(\w+)\s*\{{", code)),
    ]


def _under_conditions(code: str) -> str:
    lines, depth = [], 0
    for line in code.splitlines():
        if directive := re.match(r"\s*#\s*(end)?if", line):
            depth += -1 if directive[1] else 1
        elif depth > 0:
            lines.append(line)
    return "\n".join(lines)


class Source:
    def __init__(self, text: str, options: str) -> None:
        code = _NOT_CODE.sub(" ", re.sub(r"\\\r?\n", "", text))
        # Some attributes change a type.
        self._code = code = _ATTRIBUTE.sub(
            lambda found: " ? " if re.search(r"vector_(type|size)|mode_*\s*\(", found[0]) else " ",
            code,
        )
        meanings = _meanings(code)
        # One of the language's own types has its old meaning wherever the new one is not in force.
        meanings += [
            (name, "?")
            for name, meaning in meanings
            if _VECTOR.fullmatch(name)
            or (name in _DTYPES and _DTYPES[name] != _DTYPES.get(meaning.strip()))
        ]
        # Another file may have the meaning that is in force.
        if re.search(r"#\s*include\b", code) or re.search(r"-(include|imacros)\b", options):
            meanings += [(name, "?") for name, _ in _meanings(_under_conditions(code))]
        # A quoted value may go on after a space, so its quote stays and makes it unknown.
        defines = re.findall(r"""(?<!\S)(["']?)(?:-D|--define-macro=?)\s*(\w+)=?(\S*)""", options)
        meanings += [(name, quote + meaning) for quote, name, meaning in defines]
        self._aliases: dict[str, set[str]] = {}
        for name, meaning in meanings:
            # Portable source defines the qualifiers, for the languages that lack them.
            if not _QUALIFIERS.fullmatch(name):
                self._aliases.setdefault(name, set()).add(meaning.strip())

    def parameters_of(self, kernel: str) -> list[Declaration] | None:
        """None unless the source declares the kernel in just one plain way."""
        start, plain = rf"{re.escape(kernel)}\s*\(", r"([^(){};<#]*\))"
        lists = re.findall(rf"\bvoid\s+(?:__global__\s+)?{start}{plain}?", self._code)
        # A macro may hide the `void`.
        lists += re.findall(rf"\b{start}{plain}\s*\{{", self._code)
        if len({" ".join(each.split()) for each in lists}) != 1 or not lists[0]:
            return None
        lists[0] = lists[0].removesuffix(")")
        parts = [] if lists[0].strip() in ("", "void") else lists[0].split(",")
        # A macro may stand for several parameters.
        if any(
            not re.match(r"[^\[=]*\w[^\w\[=]+[^\W\d]", part) or "," in self._expand(part)
            for part in parts
        ):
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
        head, *sizes = text.partition("=")[0].split("[")
        name = list(re.finditer(r"\b[^\W\d]\w*", head))[-1]
        before = head[: name.start()]
        # Before a typedef of a pointer, `const` is about the pointer.
        own = before if "*" in before or sizes else re.sub(r"\bconst\b", "", before)
        words = self._expand(own) + ["*"] * len(sizes)
        stars = words.count("*")
        pointee = words[: words.index("*")] if stars else words
        spaces = {word.strip("_") for word in pointee if _QUALIFIERS.fullmatch(word)}
        type_name = " ".join(word for word in pointee if not _QUALIFIERS.fullmatch(word))
        vector = _VECTOR.fullmatch(type_name)
        dtype = _DTYPES.get(vector[1] if vector else type_name) if stars <= 1 else None
        if not stars and re.fullmatch(rf"({_COMPOUND})( \w+)?", type_name):
            dtype = "V"
        has_space = not spaces.isdisjoint(("local", "global", "constant"))
        return Declaration(
            name[0],
            " ".join(before.split()) + "*" * len(sizes),
            dtype,
            int(vector[2]) if vector and dtype else 1,
            stars > 0,
            "local" in spaces if dtype or has_space else None,
            stars == 1 and not spaces.isdisjoint(("const", "constant")),
        )
