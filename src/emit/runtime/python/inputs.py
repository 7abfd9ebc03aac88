"""Nothing can see a value once it is encrypted, so this is the place to refuse a wrong one."""

import json
import os
import re
import struct
from pathlib import Path
from typing import Any

import numpy as np

from .tensors import Tensor, tensor


def checked_number(path: str, value: Any, rule: dict, position: int) -> Any:
    ends = (rule["low"], rule["high"])
    low, high = (end[position % len(end)] if isinstance(end, list) else end for end in ends)
    value = value.item() if isinstance(value, np.generic) else value
    if rule["kind"] == "complex" and isinstance(value, complex):
        real = rule | {"kind": "real"}
        parts = {"re": value.real, "im": value.imag}.items()
        return complex(*(checked_number(f"{path}.{k}", x, real, position) for k, x in parts))
    if isinstance(value, str) and re.fullmatch("-?[0-9]+", value):
        value = int(value)
    is_integer = rule["kind"] == "integer"
    is_float = isinstance(value, float) and (
        not is_integer or value % 1 == 0 and abs(value) < 2**53
    )
    if (isinstance(value, int) or is_float) and low <= value <= high:
        return value
    kind = "an integer" if is_integer else "a number"
    raise ValueError(f"{path} must be {kind} from {low} to {high}{rule.get('note', '')}")


def is_list(value: Any) -> bool:
    return (
        isinstance(value, list | tuple | range) or isinstance(value, np.ndarray) and value.ndim > 0
    )


def items_of(inputs: dict, name: str, shape: list[int]) -> list[tuple[str, Any]]:
    """The items of lists in lists, each with its path."""
    items: list[tuple[str, Any]] = []

    def visit(path: str, value: Any, axis: int) -> None:
        if axis == len(shape):
            items.append((path, value))
        elif is_list(value) and len(value) == shape[axis]:
            for i, item in enumerate(value):
                visit(f"{path}[{i}]", item, axis + 1)
        else:
            raise ValueError(f"{path} must be a list of length {shape[axis]}")

    visit(name, inputs.get(name), 0)
    return items


def checked(rules: dict, inputs: dict, name: str, shape: list[int] | None = None) -> Tensor:
    rule = rules[name]
    shape = shape or rule["shape"]
    items = enumerate(items_of(inputs, name, shape))
    values = [checked_number(path, value, rule, i) for i, (path, value) in items]
    return tensor({"shape": shape, "values": values}, rule["kind"])


def row_count(rules: dict, inputs: dict) -> int:
    name = next(name for name in rules if rules[name].get("rows"))
    if not is_list(inputs.get(name)) or len(inputs[name]) == 0:
        raise ValueError(f"{name} must be a list of one row or more")
    return len(inputs[name])


def batches_of(rules: dict, inputs: dict) -> list[dict]:
    """Cuts the rows into batches of the program's own size. The first row fills the last one up."""
    count = row_count(rules, inputs)
    names = [name for name in rules if rules[name].get("rows")]
    for name in names:
        shape = [count, *rules[name]["shape"][1:]]
        if rules[name]["kind"] == "text":
            items_of(inputs, name, shape)
        else:
            checked(rules, inputs, name, shape)
    size = rules[names[0]]["shape"][0]
    starts = range(0, count, size)
    batches = [[row if row < count else 0 for row in range(at, at + size)] for at in starts]
    return [inputs | {name: [inputs[name][i] for i in rows] for name in names} for rows in batches]


def join_rows(rules: dict, inputs: dict, answers: list[dict], names: list[str]) -> dict:
    """The outputs for all rows, from those for each batch."""
    count = row_count(rules, inputs)
    rows = {name: [row for answer in answers for row in answer[name]][:count] for name in names}
    return answers[0] | rows


def read_json(path: str | Path) -> dict:
    def complex_or_dict(members: dict) -> Any:
        is_number = members.keys() == {"re", "im"} and not any(map(is_list, members.values()))
        return complex(members["re"], members["im"]) if is_number else members

    try:
        content = json.loads(Path(path).read_bytes(), object_hook=complex_or_dict)
    except (ValueError, TypeError):
        raise ValueError(f"{path} is not JSON") from None
    if isinstance(content, complex):
        return {"re": content.real, "im": content.imag}
    if isinstance(content, dict):
        return content
    raise ValueError(f"{path} must hold a JSON object, with a member for each variable")


def read_inputs(path: str | Path, rules: dict, ignored: list[str]) -> dict:
    """A misspelt name is an error, since the program would go on with another value."""
    inputs = read_json(path)
    for name in inputs:
        if name not in rules and name not in ignored:
            known = ", ".join(rules) or "none"
            raise ValueError(f"{path} has {name}, which this code cannot take. It takes: {known}")
    return inputs


def read_secret_file(rules: dict, ignored: list[str], sample: Path | None = None) -> dict:
    path = os.environ.get("INPUTS") or sample
    if not path:
        raise ValueError("Set INPUTS to the path of a JSON object with " + ", ".join(rules))
    return read_inputs(path, rules, ignored)


def read_secret_inputs(rules: dict, ignored: list[str], sample: dict) -> dict:
    return read_secret_file(rules, ignored) if os.environ.get("INPUTS") else sample


def read_public_inputs(rules: dict, ignored: list[str], own: dict) -> dict:
    path = os.environ.get("PUBLIC_INPUTS")
    inputs = own | (read_inputs(path, rules, ignored) if path else {})
    for name in rules:
        checked(rules, inputs, name)
    return inputs


def project_path(path: str) -> Path:
    """A file of the project, whose folder `runtime` this lies in."""
    return Path(__file__).parent.parent / path


def read_project_file(path: str) -> dict:
    return read_json(project_path(path))


def canonical_text(rules: dict, inputs: dict, names: list[str]) -> str:
    """The same in every language: integers in decimal, and reals as their 64 bits."""

    def spell(x: Any) -> str:
        if isinstance(x, complex):
            return f"{spell(x.real)} {spell(x.imag)}"
        if isinstance(x, int):
            return str(x)
        return format(int.from_bytes(struct.pack(">d", x + 0.0), "big"), "x")

    arrays = (checked(rules, inputs, name).ravel().tolist() for name in names)
    return ";".join(",".join(map(spell, values)) for values in arrays)
