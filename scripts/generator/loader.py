"""Writes the loader's exports, and the code that reads an adapter's tables."""

from . import cpp
from .checks import clearings, statements
from .spec import Function, Spec, SpecError, Table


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


def forwarding_call(spec: Spec, table: Table, function: Function) -> str:
    key, refusal = dispatch_key(spec, function)
    slots = f"extensions_of({key})" if table is spec.extension else f"tables_of({key}).{table.name}"
    slot = f"{slots}.{table.slot_name(function)}"
    call = f'forward_call("{function.name}", {slot}, {function.arguments})'
    steps = [*clearings(function), refusal, f"return {call};"]
    return "{\n" + "".join(f"  {step}\n" for step in steps) + "}\n"


def export(index: int, function: Function) -> str:
    name, arguments = function.name, function.arguments
    layered = ", ".join(filter(None, [f"{index}, direct::{name}", arguments]))
    return (
        f"ur_result_t UR_APICALL {name}({function.signature}) {{\n"
        f"  if (has_layers()) [[unlikely]]\n    return layered_call({layered});\n"
        f"  return direct::{name}({arguments});\n}}\n"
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
    includes = ["generated/loader_api", "generated/names", "loader/dispatch", "loader/layers/entry"]
    return cpp.source(
        [f'"{each}.hpp"' for each in includes],
        cpp.namespace("reprise::loader::direct", *definitions),
        "using namespace reprise::loader;\n",
        *(export(*each) for each in enumerate(spec.functions.values())),
        "static " + cpp.dispatch_table(spec, ""),
        *cpp.table_getters(spec, "dispatch_table"),
    )


def generate(spec: Spec) -> dict[str, str]:
    written = [each for name, each in spec.functions.items() if name in spec.written_in_loader]
    visits = "".join(f'  visit("{table.getter}", tables.{table.name});\n' for table in spec.tables)
    api = cpp.header(
        ["<ur_ddi.h>"],
        "// What the loader implements itself. Arguments arrive checked; a failure throws.",
        cpp.namespace("reprise::loader::api", cpp.declarations(written)),
        cpp.namespace(
            "reprise::loader",
            "/// Calls `visit` with the name of each getter and the table that it fills.\n"
            "template <class Visitor>\n"
            f"void for_each_table(ur_dditable_t& tables, Visitor&& visit) {{\n{visits}}}\n",
        ),
    )
    return {"loader_api.hpp": api, "loader_exports.cpp": exports(spec)}
