import sys
from typing import Any

import numpy as np

from .inputs import read_project_file
from .outputs import to_json


def compare_output(name: str, output: Any, expected: dict) -> None:
    """`errors` says how far each value may be off. Integers may not be."""
    made, values = np.array(output, dtype=object).ravel(), expected["values"]
    if len(made) != len(values):
        raise ValueError(f"{name} should have {len(values)} values")
    for i, value in enumerate(values):
        is_real = "errors" in expected
        if not (
            abs(made[i] - value) <= expected["errors"][i] if is_real else made[i] == int(value)
        ):
            raise ValueError(f"Value {i} of {name} is {made[i]}, and should be {value}")


def print_outputs(outputs: dict) -> None:
    """With the argument --test, it also compares them with example-outputs.json."""
    print(to_json(outputs))
    if "--test" not in sys.argv:
        return
    expected = read_project_file("example-outputs.json")
    if not expected:
        raise ValueError("No output of this program is known beforehand")
    for name, values in expected.items():
        compare_output(name, outputs[name], values)
    print("The outputs agree with plain arithmetic.", file=sys.stderr)
