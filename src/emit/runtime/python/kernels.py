"""Runs of calls that one function over a table can make. Each leaves its operands as they were."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .parameters import DEGREE, PLAIN_MODULUS, TOP_LEVEL
from .seal_python import add_to, copy_of, noise_budget, rotation_of, switch_down, times_plain
from .slots import fill, slots_of

# Plaintexts that have been encoded before, by what they hold.
PLAINTEXTS: dict[tuple, Any] = {}


def encode_once(tools: Any, encode: Callable, values: Any, *form: float) -> Any:
    """For public values: a later call with the same ones does not encode them again."""
    array = np.asarray(values, dtype=float if form else object)
    key = (array.tobytes() if form else tuple(array), *form)
    if key in PLAINTEXTS:
        return PLAINTEXTS[key]
    plaintext = encode(tools, values, *form)
    each = 8 * DEGREE * (2 + TOP_LEVEL * bool(form))
    if len(PLAINTEXTS) * each < 2**29:
        PLAINTEXTS[key] = plaintext
    return plaintext


def with_budget(decryptor: Any, ciphertext: Any, line: int) -> Any:
    """Only for what this process has computed: another's ciphertext could find out the key so."""
    if noise_budget(decryptor, ciphertext) == 0:
        raise ValueError(f"The result of line {line} has no noise budget left")
    return ciphertext


def times_weights(tools: Any, encode: Callable, x: Any, values: Any, *form: float) -> Any:
    """The product with public values, which may all be 0. Under CKKS, `form` is scale and level."""
    plaintext = encode_once(tools, encode, values, *form)
    if not plaintext.is_zero():
        return times_plain(tools, x, plaintext)
    # SEAL refuses that product as transparent. In its place come the least step of the scale,
    # or the plain modulus, which is odd.
    factor = 1 / form[0] if form else PLAIN_MODULUS // 2
    product = times_plain(tools, x, encode_once(tools, encode, fill(factor), *form))
    if not form:
        add_to(tools, product, copy_of(tools, product))
        add_to(tools, product, x)
    return product


def accumulate(tools: Any, total: Any, term: Any) -> Any:
    """Adds in place. SEAL cannot start a sum from an unencrypted zero, so None stands for that."""
    if total is None:
        return term
    add_to(tools, total, term)
    return total


def weighted_sum(
    tools: Any, encode: Callable, operands: list, weights: list, sources: Any = ()
) -> Any:
    """The sum of each ciphertext times its weight."""
    total = None
    for operand, weight in zip(operands, weights, strict=True):
        form = [weight[name] for name in ("scale", "level") if name in weight]
        product = times_weights(tools, encode, operand, slots_of(weight, sources), *form)
        total = accumulate(tools, total, product)
    return total


def rotate_and_add(tools: Any, keys: Any, x: Any, steps: list[int]) -> Any:
    """Sums slots: adds a rotation of the total to the total, once for each step."""
    total = copy_of(tools, x)
    for step in steps:
        add_to(tools, total, rotation_of(tools, keys, total, step))
    return total


def multiply_matrix(
    tools: Any, encode: Callable, keys: Any, vectors: list, matrix: dict, sources: Any = ()
) -> Any:
    """A clear matrix times an encrypted vector, by Halevi and Shoup's baby and giant steps.

    A baby step is [what to rotate, how far]. An entry of "diagonals" is a plaintext that holds one
    diagonal, or several side by side. It meets the vector or one of its rotations, and giant steps
    bring the products into place.
    """
    babies = list(vectors)
    for source, step in matrix["babySteps"]:
        babies.append(rotation_of(tools, keys, babies[source], step))
    total = None
    for groups in matrix["runs"]:
        partial = None
        for group in groups:
            if diagonals := group["diagonals"]:
                operands = [babies[diagonal["baby"]] for diagonal in diagonals]
                products = weighted_sum(tools, encode, operands, diagonals, sources)
                # A rotation costs less on a lower level.
                for _ in range(matrix["switches"]):
                    switch_down(tools, products)
                partial = accumulate(tools, partial, products)
            if group["giantStep"] != 0:
                partial = rotation_of(tools, keys, partial, group["giantStep"])
        total = accumulate(tools, total, partial)
    return total
