import json
from decimal import Decimal
from typing import Any

import numpy as np

from .tensors import Tensor


def nested(x: Tensor) -> Any:
    """The numbers as lists in lists."""
    return x.tolist()


def trusted(x: Tensor, least: float, line: int) -> Tensor:
    """Below `least`, the error that the parameters leave could be too large a part of a value."""
    if np.all(np.abs(x) >= least):
        return x
    problem = f"a result is below {least}, too small to be trusted"
    raise ValueError(f"Precision is lost on line {line}: {problem}")


def for_json(value: Any) -> Any:
    """An integer beyond 2^53 becomes a decimal string, and a complex number its two parts."""
    if isinstance(value, dict):
        return {name: for_json(item) for name, item in value.items()}
    if isinstance(value, list):
        return [for_json(item) for item in value]
    if isinstance(value, complex):
        return {"re": value.real, "im": value.imag}
    # Python refuses to print an int of more than 4,300 digits directly.
    return str(Decimal(value)) if isinstance(value, int) and abs(value) >= 2**53 else value


def to_json(outputs: dict) -> str:
    return json.dumps(for_json(outputs))
