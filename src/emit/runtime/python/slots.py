"""Where the numbers of an array lie in the slots of a plaintext."""

import math
import secrets
from typing import Any

import numpy as np

from .parameters import DEGREE, PLAIN_MODULUS, SLOTS
from .tensors import Tensor, strided_indices


def fill(value: Any) -> list:
    """One value in every slot."""
    return [value] * SLOTS


def repeat(values: Any, period: int) -> list:
    """The values and then zeros, starting again every `period` slots."""
    once = [*values[:period], *[0] * (period - len(values))]
    return (once * (SLOTS // period + 1))[:SLOTS]


def places_of(block: list[int]) -> tuple[Tensor, Tensor]:
    """The slots of one block of a placement, and the indices of the numbers in them.

    A block has its first slot and the index of the number there, and then for each of its axes a
    count, a stride in the slots and a stride in the numbers.
    """
    slot, index, *axes = block
    counts = axes[::3]
    return strided_indices(counts, axes[1::3], slot), strided_indices(counts, axes[2::3], index)


def laid_out(x: Tensor, placement: list[list[int]]) -> Tensor:
    values, slots = x.ravel(), np.zeros(SLOTS, dtype=x.dtype)
    for places, indices in map(places_of, placement):
        slots[places] = values[indices]
    return slots


def shaped(slots: Tensor, how: dict) -> Tensor:
    """The array that lies in the first slots."""
    return slots[: math.prod(how["shape"])].reshape(how["shape"])


def gathered(parts: list[Tensor], how: dict) -> Tensor:
    """The array that lies in the slots of several plaintexts, each with its placement."""
    values = np.zeros(math.prod(how["shape"]), dtype=parts[0].dtype)
    for slots, placement in zip(parts, how["placements"], strict=True):
        for places, indices in map(places_of, placement):
            values[indices] = slots[places]
    return values.reshape(how["shape"])


def slots_of(content: dict, sources: Any) -> Any:
    """A plaintext in a table has written numbers, or those of one of the arrays in `sources`."""
    is_written = "source" not in content
    once = (
        content["values"]
        if is_written
        else laid_out(sources[content["source"]], content["placement"])
    )
    return repeat(once, content["period"]) if "period" in content else once


def unsigned(values: Any) -> Tensor:
    return np.array([int(value) % PLAIN_MODULUS for value in values], dtype=object)


def as_signed(values: Tensor) -> Tensor:
    """Reads the upper half of the residues as negative numbers."""
    return np.where(values > PLAIN_MODULUS // 2, values - PLAIN_MODULUS, values)


def coefficients_in(text: str) -> Tensor:
    """Lowest power first. SEAL gives out coefficients as text, such as "1Fx^2 + 3"."""
    coefficients = np.zeros(DEGREE, dtype=object)
    for term in text.split(" + "):
        digits, _, power = term.partition("x^")
        coefficients[int(power or 0)] = int(digits, 16)
    return coefficients


def polynomial_text(values: Any) -> str:
    """Lowest power first. SEAL takes coefficients as text, such as "1Fx^2 + 3x^0"."""
    terms = [f"{value:X}x^{power}" for power, value in enumerate(unsigned(values))]
    return " + ".join(reversed(terms))


def random_residues(mask: Any) -> list[int]:
    """A fresh random residue for each 1 of the mask."""
    return [secrets.randbelow(PLAIN_MODULUS) if flag else 0 for flag in mask]


def random_reals(mask: Any, bound: float) -> list[float]:
    """A fresh random number within the bound for each 1 of the mask."""
    generator = secrets.SystemRandom()
    return [generator.uniform(-bound, bound) if flag else 0.0 for flag in mask]
