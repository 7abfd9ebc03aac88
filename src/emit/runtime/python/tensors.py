"""Arrays in the clear are NumPy's. Integers have the dtype `object`, and so stay exact."""

from typing import Any

import numpy as np

Tensor = np.ndarray


def tensor(table: Any, kind: str) -> Tensor:
    """`kind` is integer, real or complex. It takes an array, or its shape and its values."""
    if isinstance(table, np.ndarray):
        table = {"shape": table.shape, "values": table.ravel().tolist()}
    convert: Any = {"integer": int, "real": float, "complex": complex}[kind]
    values = [convert(value) for value in table["values"]]
    return np.array(values, dtype=object if kind == "integer" else convert).reshape(table["shape"])


def strided_indices(shape: list[int], strides: list[int], offset: int = 0) -> Tensor:
    """`offset + sum(coordinate * stride)`, for each element of `shape` in turn."""
    indices = np.array([offset])
    for count, stride in zip(shape, strides, strict=True):
        indices = np.add.outer(indices, stride * np.arange(count)).ravel()
    return indices
