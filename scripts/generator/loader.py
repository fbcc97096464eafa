"""Writes the loader's exports, and the code that reads an adapter's tables."""

from . import cpp, release_layers
from .checks import clearings, statements
from .spec import Function, Member, Spec, SpecError, Table

CLIENT = "const Release* client = later_client_at(__builtin_return_address(0))"


def dispatch_key(spec: Spec, function: Function) -> tuple[str, str]:
    """The handle that selects the adapter, and the statement that refuses a call without it."""
    required = [each for each in function.params if not each.optional and each.direction == "in"]
    if key := next((each for each in required if each.type in spec.handles), None):
        refusal = f'refuse_null_handle("{function.name}", "{key.name}", "{key.type}")'
        return key.name, f"if (!{key.name}) [[unlikely]]\n    return {refusal};"
    if key := next(
        (each for each in required if each.count and each.base_type in spec.handles), None
    ):
        # Here one of the function's own checks is sure to fail, and to say why.
        refusal = cpp.guarded(function, statements(spec, function))
        missing = f"!{key.name} || {key.count} == 0 || !{key.name}[0]"
        return f"{key.name}[0]", f"if ({missing}) [[unlikely]]\n    return {refusal};"
    raise SpecError(f"{function.name} has no handle to dispatch on; add it to written_in_loader")


def renumbered(spec: Spec, function: Function, key: str) -> list[str]:
    return [
        f"if (const auto theirs = to_release(release_of({key}), {each.name}))\n"
        f"    {each.name} = *theirs;\n"
        f'  else\n    return refuse_missing_value("{function.name}", name_of({each.name}), {key});'
        for each in release_layers.moved_parameters(spec, function)
    ]


def forwarding_call(spec: Spec, table: Table, function: Function) -> str:
    key, refusal = dispatch_key(spec, function)
    slots = f"extensions_of({key})" if table is spec.extension else f"tables_of({key}).{table.name}"
    steps = [*clearings(function), refusal, *renumbered(spec, function, key)]
    steps.append(f"const auto slot = {slots}.{table.slot_name(function)};")
    missing = f'refuse_missing_slot("{function.name}", {key})'
    if spec.is_converted(function):
        newer = spec.newer[function.name]
        other = f"extensions_of({key}).{spec.extension.slot_name(newer)}"
        # The conversion reads through the arguments, so they are checked first.
        converted = f"require_success({other}({newer.from_older}), first_word({key}));"
        calls = [*statements(spec, function), converted]
        missing = f"!{other} ? {missing} : {cpp.guarded(function, calls)}"
    steps.append(f"if (!slot) [[unlikely]]\n    return {missing};")
    steps.append(f"return forward_call({key}, slot, {function.arguments});")
    return "{\n" + "".join(f"  {step}\n" for step in steps) + "}\n"


def taken_from_list(spec: Spec, params: list[Member], indent: str) -> str:
    text = ""
    for each in params:
        passed = "int" if each.type in spec.enums else each.type
        text += (
            f"{indent}const auto {each.name} = static_cast<{each.type}>(va_arg(rest, {passed}));\n"
        )
    return text + f"{indent}va_end(rest);\n"


def either_form(spec: Spec, older: Function, body: str) -> str:
    """One symbol for two forms. What follows the parameters that they share is variadic."""
    newer = spec.newer[older.name]
    if newer.name in spec.newer:
        raise SpecError(f"{older.name} has three forms, and the loader's exports can tell only two")
    first = next(each.index for each in spec.releases if each.name == newer.span.since)
    test = f"{CLIENT}; client && client >= &releases[{first}]"
    call = f"return {newer.name}({newer.arguments});"
    if older.signature == newer.signature:
        head = f"ur_result_t UR_APICALL {older.name}({older.signature})"
        return f"{head} {{\n  if ({test}) [[unlikely]]\n    {call}\n{body}}}\n"
    pairs = zip(older.params, newer.params, strict=False)
    count = next(i for i, (old, new) in enumerate(pairs) if old.declaration != new.declaration)
    shared = ", ".join(each.declaration for each in older.params[:count])
    head = f"ur_result_t UR_APICALL either_{older.name}({shared}, ...)"
    return (
        f'extern "C" UR_APIEXPORT {head} __asm__("{older.name}");\n'
        f"{head} {{\n  va_list rest;\n  va_start(rest, {older.params[count - 1].name});\n"
        f"  if ({test}) [[unlikely]] {{\n"
        f"{taken_from_list(spec, newer.params[count:], '    ')}    {call}\n  }}\n"
        f"{taken_from_list(spec, older.params[count:], '  ')}{body}}}\n"
    )


def export(spec: Spec, index: int, function: Function) -> str:
    name, arguments = function.name, function.arguments
    layered = ", ".join(filter(None, [f"{index}, direct::{name}", arguments]))
    body = "".join(
        f"  if ({CLIENT}) [[unlikely]]\n    {each.name} = from_release(*client, {each.name});\n"
        for each in release_layers.moved_parameters(spec, function)
    )
    if name == "urLoaderInit":
        body += "  meet_client(__builtin_return_address(0));\n"
    body += (
        f"  if (has_layers()) [[unlikely]]\n    return layered_call({layered});\n"
        f"  return direct::{name}({arguments});\n"
    )
    if name in spec.newer:
        return either_form(spec, function, body)
    return f"ur_result_t UR_APICALL {name}({function.signature}) {{\n{body}}}\n"


def places(spec: Spec) -> str:
    """Where a Route keeps each slot of each release."""
    paths = {f.name: f"tables.{t.name}.{t.slot_name(f)}" for t in spec.tables for f in t.functions}
    later = [each for each in spec.extension.functions if not each.name.startswith("urx")]
    paths |= {each.name: f"extensions.{spec.extension.slot_name(each)}" for each in later}

    def array(name: str, slots: list[Function | None]) -> str:
        rows = (f"offsetof(Route, {paths[each.name]})" if each else "0" for each in slots)
        body = "".join(f"  {row},\n" for row in rows)
        return f"constexpr uint16_t {name}[] = {{\n{body}}};\n"

    arrays = [
        array(f"places_{each.suffix}", [s for table in spec.tables_in(each) for s in table.slots])
        for each in spec.releases
    ]
    names = ", ".join(f"places_{each.suffix}" for each in spec.releases)
    return "\n".join(
        [
            *arrays,
            array("later", [*later]),
            "constinit const std::span<const uint16_t> later_places = later;\n",
            "std::span<const uint16_t> places_of(const Release& release) noexcept {\n"
            f"  static constexpr std::span<const uint16_t> all[] = {{{names}}};\n"
            "  return all[&release - releases.data()];\n}\n",
        ]
    )


def exports(spec: Spec) -> str:
    tables = {each.name: t for t in [*spec.tables, spec.extension] for each in t.functions}
    definitions = []
    for name, function in spec.functions.items():
        if name in spec.written_in_loader:
            body = cpp.checked_call(spec, function)
        elif name in tables:
            body = forwarding_call(spec, tables[name], function)
        else:
            raise SpecError(f"{name} is in no table, and not in written_in_loader")
        head = f"[[gnu::always_inline]] static inline ur_result_t {name}({function.signature})"
        definitions.append(f"{head} {body}")
    includes = ["abi/older_forms", "generated/loader_api", "generated/names"]
    includes += [
        "generated/renumbering",
        "loader/clients",
        "loader/dispatch",
        "loader/layers/entry",
    ]
    return cpp.source(
        [*(f'"{each}.hpp"' for each in includes), "<cstdarg>"],
        cpp.namespace("reprise::loader::direct", *definitions),
        "using namespace reprise;\nusing namespace reprise::loader;\n",
        *(export(spec, *each) for each in enumerate(spec.functions.values())),
        *release_layers.served_tables(spec, "reprise::loader", "::"),
        cpp.namespace("reprise::loader", places(spec)),
    )


def generate(spec: Spec) -> dict[str, str]:
    written = [each for name, each in spec.functions.items() if name in spec.written_in_loader]
    api = cpp.header(
        ["<ur_ddi.h>"],
        "// What the loader implements itself. Arguments arrive checked; a failure throws.",
        cpp.namespace("reprise::loader::api", cpp.declarations(written)),
    )
    return {"loader_api.hpp": api, "loader_exports.cpp": exports(spec)}
