"""Expands one template of the IEEE 1516-2010 C++ binding."""

import argparse
import sys
from pathlib import Path

from ieee1516e_types import (
    BASIC_ELEMENTS,
    COMPOSITE_ELEMENTS,
    HANDLES,
    TIME_KINDS,
    TYPES,
    time_classes,
)
from table import Argument, Service, TableError, read_services, read_statuses
from template import Row, expand

_PASSING = {"copy": "{} ", "ref": "{} const &", "out": "{} &"}
_STATEMENT_BREAK = "\n" + " " * 8


def parameter_type(argument: Argument) -> str:
    cpp = TYPES[argument.type]
    return _PASSING[argument.passing or cpp.passing].format(cpp.spelling)


def default_value(argument: Argument) -> str:
    if argument.default == "empty":
        return f" = {TYPES[argument.type].spelling}()"
    return f" = {argument.default}" if argument.default else ""


def signature(service: Service, *, names: bool, defaults: bool) -> str:
    parameters = ", ".join(
        (parameter_type(argument) + (argument.name if names else "")).rstrip()
        + (default_value(argument) if defaults else "")
        for argument in service.arguments
    )
    result = TYPES[service.result].spelling if service.result else "void"
    const = " const" if service.is_const else ""
    return f"{result} {service.name}({parameters}){const}"


def forward_to_c(service: Service) -> list[str]:
    """Statements that convert the arguments, call the C API and convert its answer."""
    statements = ["const Call rti(connection_);"]
    types = {argument.name: TYPES[argument.type] for argument in service.arguments}
    c_arguments = ["rti"]
    for word in service.via_arguments:
        if word in types:
            statements.append(f"const auto {word}InC = toC({word});")
            c_arguments.append(types[word].c_arguments.format(f"{word}InC"))
        else:
            c_arguments.append(word)
    if service.result:
        statements.append(f"{TYPES[service.result].c_result} result{{}};")
        c_arguments.append("&result")
    statements.append(f"check({service.via}({', '.join(c_arguments)}));")
    if service.result:
        statements.append("return fromC(result);")
    return statements


def call_body(service: Service) -> list[str]:
    if service.by_hand:
        arguments = ["connection_", *(argument.name for argument in service.arguments)]
        return [f"return services::{service.name}({', '.join(arguments)});"]
    return forward_to_c(service)


def service_row(service: Service) -> Row:
    remarks = [f"[{service.clause}]"] if service.clause else []
    if service.exceptions:
        remarks.append(f"Throws {', '.join(service.exceptions)}.")
    return {
        "remarks": " ".join(remarks),
        "declaration": signature(service, names=True, defaults=True),
        "unnamed": signature(service, names=False, defaults=False),
    }


def call_row(service: Service, statuses: dict[str, str]) -> Row:
    return {
        **service_row(service),
        "definition": signature(service, names=True, defaults=False),
        "body": _STATEMENT_BREAK.join(call_body(service)),
        "statuses": ", ".join(statuses[name] for name in service.exceptions),
    }


def template_lists() -> dict[str, list[Row]]:
    services = read_services("2010")
    statuses = read_statuses()
    handles: list[Row] = [
        {"Handle": h.name, "CType": h.c_type, "width": str(h.width)} for h in HANDLES.values()
    ]
    return {
        "call": [call_row(s, statuses) for s in services if s.kind == "call"],
        "callback": [service_row(s) for s in services if s.kind == "callback"],
        "exception": [{"Exception": name} for name in statuses],
        "handle": handles,
        "basic_element": BASIC_ELEMENTS,
        "composite_element": COMPOSITE_ELEMENTS,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("template", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--time-kind", choices=TIME_KINDS)
    options = parser.parse_args()
    values = TIME_KINDS.get(options.time_kind, {})
    try:
        lists = template_lists()
    except TableError as error:
        sys.exit(str(error))
    if values:
        lists["time_class"] = time_classes(values)
    text = expand(options.template.read_text(encoding="utf-8"), values, lists)
    options.output.parent.mkdir(parents=True, exist_ok=True)
    notice = f"// Generated from {options.template.name}.\n"
    options.output.write_text(notice + text, encoding="utf-8")


if __name__ == "__main__":
    main()
