"""Derives the argument checks of a function from its declaration."""

import re

from .spec import Check, Function, Member, Record, Spec

PLACEHOLDER = re.compile(r"\{([^}:]+)(:[^}]+)?\}")


def null_checks(spec: Spec, params: list[Member]) -> list[Check]:
    handles, pointers = [], []
    for param in (param for param in params if not param.optional):
        if param.type in spec.handles:
            sentence = f"{param.name} is null; it must be a valid {param.type}"
            handles.append(Check("INVALID_NULL_HANDLE", f"!{param.name}", sentence))
        elif param.depth or isinstance(spec.types.get(param.type), Function):
            sentence = f"{param.name} is null; it must be a valid {param.type}"
            pointers.append(Check("INVALID_NULL_POINTER", f"!{param.name}", sentence))
    return handles + pointers


def value_checks(spec: Spec, type_name: str, value: str, guard: str = "") -> list[Check]:
    """Refuses an unknown enumerator or flag."""
    if flags := spec.flags.get(type_name):
        condition = f"({value} & {flags.mask})"
        sentence = f"{value} is {{{value}:#x}}; {type_name} has only the bits {flags.known_bits:#x}"
    elif type_name in spec.enums:
        condition = f"name_of({value}).empty()"
        sentence = f"{value} is {{static_cast<int>({value})}}; it must be a value of {type_name}"
    else:
        return []
    return [Check("INVALID_ENUMERATION", guard + condition, sentence)]


def pointee_checks(spec: Spec, param: Member) -> list[Check]:
    """Checks what an input points to: an array exists, and a struct holds known values."""
    if param.direction == "out" or param.depth != 1:
        return []
    if param.count:
        if not param.optional or param.direction != "in":
            return []
        sentence = f"{param.name} is null, but {param.count} is {{{param.count}}}; it must be 0"
        return [Check("INVALID_NULL_POINTER", f"!{param.name} && {param.count} != 0", sentence)]
    record = spec.types.get(param.base_type)
    if not isinstance(record, Record):
        return []
    guard = f"{param.name} && " if param.optional else ""
    # Real clients leave stype at zero.
    fields = [each for each in record.fields if each.name != "stype" and not each.extent]
    fields = [each for each in fields if each.type not in spec.flags]
    return [c for f in fields for c in value_checks(spec, f.type, f"{param.name}->{f.name}", guard)]


def flag_checks(spec: Spec, function: Function) -> list[Check]:
    """Refuses unknown bits in an argument, or in a struct that one points to."""
    checks = []
    for param in function.params:
        record = spec.types.get(param.base_type)
        if param.type in spec.flags and not param.lenient:
            checks += value_checks(spec, param.type, param.name)
        elif isinstance(record, Record) and param.depth == 1:
            is_single_input = param.direction != "out" and not param.count
            for field in record.fields if is_single_input else []:
                if field.type in spec.flags and not field.extent:
                    value = f"{param.name}->{field.name}"
                    checks += value_checks(spec, field.type, value, f"{param.name} && ")
    return checks


def scalar_checks(spec: Spec, function: Function) -> list[Check]:
    """Every check but those on array elements, in order: each may rely on those before it."""
    checks = flag_checks(spec, function) + null_checks(spec, function.params)
    for param in function.params:
        if param.type not in spec.flags:
            checks += value_checks(spec, param.type, param.name)
    checks += function.checks
    for param in function.params:
        stated = {check.condition for check in checks}
        checks += [each for each in pointee_checks(spec, param) if each.condition not in stated]
    return checks


def element_checks(spec: Spec, function: Function) -> list[tuple[str, Check]]:
    """Pairs the length of each input array of handles with the check of its element `i`."""
    result = []
    for param in function.params:
        if param.count and param.direction == "in" and param.base_type in spec.handles:
            is_events = param.base_type == "ur_event_handle_t"
            code = "INVALID_EVENT_WAIT_LIST" if is_events else "INVALID_NULL_HANDLE"
            sentence = f"{param.name}[{{i}}] is null; it must be a valid {param.base_type}"
            result.append((param.count, Check(code, f"!{param.name}[i]", sentence)))
    return result


def statement(check: Check) -> str:
    arguments = "".join(f", {found[1]}" for found in PLACEHOLDER.finditer(check.sentence))
    text = PLACEHOLDER.sub(r"{\2}", check.sentence)
    return f'if ({check.condition}) fail(UR_RESULT_ERROR_{check.code}, "{text}"{arguments});'


def clearings(function: Function) -> list[str]:
    """The C++ that sets the outputs which a caller reads even after a refusal."""
    return [f"if ({each.name}) *{each.name} = nullptr;" for each in function.params if each.cleared]


def statements(spec: Spec, function: Function) -> list[str]:
    """The C++ that checks a call. It needs base/error.hpp and generated/names.hpp."""
    scalars = [statement(check) for check in scalar_checks(spec, function)]
    elements = [
        f"for (uint32_t i = 0; i < {count}; ++i) {statement(check)}"
        for count, check in element_checks(spec, function)
    ]
    return clearings(function) + scalars + elements


def result_codes(spec: Spec, function: Function) -> list[str]:
    checks = scalar_checks(spec, function) + [check for _, check in element_checks(spec, function)]
    return list(dict.fromkeys([check.code for check in checks] + function.errors))
