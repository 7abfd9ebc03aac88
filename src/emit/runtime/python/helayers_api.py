"""Formulas on HElayers. A scalar fills all slots; a vector is padded to WIDTH and repeated."""

from typing import Any

import numpy as np
import pyhelayers
from numpy.polynomial import Chebyshev, Polynomial
from pyhelayers import CTile, PTile

from .parameters import SLOTS, WIDTH
from .tensors import Tensor


def tiled(values: Any) -> Tensor:
    """The values and then zeros, starting again every WIDTH slots."""
    row = np.ravel(values)
    once = np.pad(row.astype(complex if np.iscomplexobj(row) else float), (0, WIDTH - row.size))
    return np.tile(once, SLOTS // WIDTH)


def spread(x: Any, shape: list[int]) -> Tensor:
    """An array as it meets a value of this shape."""
    return np.broadcast_to(x, shape or [WIDTH])


def encode(encoder: pyhelayers.Encoder, values: Any) -> PTile:
    return encoder.encode(tiled(values))


def decrypt(encoder: pyhelayers.Encoder, x: CTile, shape: list[int], is_complex: bool) -> Tensor:
    slots = encoder.decrypt_decode_complex(x) if is_complex else encoder.decrypt_decode_double(x)
    return np.asarray(slots)[: np.prod(shape, dtype=int)].reshape(shape)


def plus(total: CTile | None, term: CTile) -> CTile:
    """Adds in place. None stands for a sum that has no term yet."""
    if total is None:
        return term
    total.add(term)
    return total


def weights_of(entries: list, weights: Tensor | None) -> list:
    """With `weights`, an entry has the index of its weight there in place of the weight."""
    if weights is None:
        return entries
    values = weights.ravel().tolist()
    return [[row, column, values[index]] for row, column, index in entries]


def weighted_total(
    encoder: pyhelayers.Encoder, x: CTile, entries: list, weights: Tensor | None = None
) -> CTile:
    """A clear matrix of one row times x."""
    row: list = [0] * WIDTH
    for _, column, weight in weights_of(entries, weights):
        row[column] += weight
    total = CTile(x)
    total.multiply_plain(encode(encoder, row))
    total.inner_sum(1, WIDTH)
    return total


def transform(
    encoder: pyhelayers.Encoder, x: CTile, entries: list, weights: Tensor | None = None
) -> CTile:
    """A clear matrix of [row, column, weight] entries times x, by Halevi and Shoup's diagonals.

    Each rotation is a baby step of x and a giant step of a partial sum, so few are needed.
    """
    baby_count = 1 << (WIDTH.bit_length() // 2)
    diagonals: dict[int, dict[int, list]] = {}
    filled = [entry for entry in weights_of(entries, weights) if entry[2] != 0]
    for row, column, weight in filled or [(0, 0, 0)]:
        offset = (column - row) % WIDTH
        baby = offset % baby_count
        group = diagonals.setdefault(offset - baby, {})
        if baby not in group:
            group[baby] = [0] * WIDTH
        group[baby][(column - baby) % WIDTH] += weight

    babies = {}
    total = None
    for giant, group in diagonals.items():
        partial: Any = None
        for baby, diagonal in group.items():
            if baby not in babies:
                babies[baby] = CTile(x)
                babies[baby].rotate(baby)
            product = CTile(babies[baby])
            product.multiply_plain(encode(encoder, diagonal))
            partial = plus(partial, product)
        partial.rotate(giant)
        total = plus(total, partial)
    return total


def cut_to(encoder: pyhelayers.Encoder, x: CTile, length: int, start: int = 0) -> CTile:
    """A scalar in some slots only, so that it does not reach into the padding of a vector."""
    result = CTile(x)
    result.multiply_plain(encode(encoder, [0] * start + [1] * length))
    return result


def moved_to(x: CTile, start: int) -> CTile:
    result = CTile(x)
    if start > 0:
        result.rotate(WIDTH - start)
    return result


def polynomial(
    encoder: pyhelayers.Encoder, x: CTile, series: Chebyshev | Polynomial, length: int
) -> CTile:
    """A polynomial of the first `length` values, by Paterson and Stockmeyer's method.

    Degree d takes ceil(log2(d + 1)) levels, and one more to map the domain of a series to -1..1.
    """
    basis = type(series)
    elements = {1: CTile(x)}
    offset, factor = series.mapparms()
    if (offset, factor) != (0, 1):
        elements[1].multiply_scalar(float(factor))
        elements[1].add_plain(encode(encoder, [offset] * length))

    def element(k: int) -> CTile:
        if k not in elements:
            half = 1 << ((k - 1).bit_length() - 1)
            term = CTile(element(half))
            term.multiply(element(k - half))
            if basis is Chebyshev:  # T(a + b) = 2 T(a) T(b) - T(a - b)
                term.multiply_scalar(2)
                if k == 2 * half:
                    term.add_scalar(-1)
                else:
                    term.sub(element(2 * half - k))
            elements[k] = term
        return elements[k]

    def combine(part: Chebyshev | Polynomial, levels: int) -> CTile:
        degree = part.degree()
        constant, *coefficients = part.coef.tolist()
        if degree == 0:
            return encoder.encode_encrypt(tiled([constant] * WIDTH))
        if degree == 1 or (degree < baby_count and (degree - 1).bit_length() < levels):
            total: Any = None
            for k, coefficient in enumerate(coefficients, start=1):
                if coefficient != 0:
                    term = CTile(element(k))
                    term.multiply_scalar(coefficient)
                    total = plus(total, term)
            total.add_scalar(constant)
            return total
        giant = 1 << (degree.bit_length() - 1)
        quotient, remainder = divmod(part, basis.basis(giant))
        total = combine(quotient, levels - 1)
        total.multiply(element(giant))
        return plus(total, combine(remainder.trim(), levels))

    whole = basis(series.coef).trim()
    depth = whole.degree().bit_length()
    baby_count = 1 << ((depth + 1) // 2)
    result = combine(whole, depth)
    if length < WIDTH:  # the padding went in as zeros, and must come out so
        result.sub_plain(encode(encoder, [0] * length + [whole(0)] * (WIDTH - length)))
    return result
