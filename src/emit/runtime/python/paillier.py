"""A value is a list of ciphertexts. Each holds an integer: one number times 16^digits."""

import json
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import phe

from .tensors import Tensor, tensor

PublicKey: TypeAlias = phe.PaillierPublicKey


def new_key_pair(bits: int) -> tuple:
    return phe.generate_paillier_keypair(n_length=bits)


def read_key_pair(path: str, is_secret: bool) -> tuple:
    """A secret key or a public key, as pheutil writes it."""
    stored = json.loads(Path(path).read_bytes())
    if not is_secret:
        return PublicKey(phe.util.base64_to_int(stored.get("pub", stored)["n"])), None
    p, q = (phe.util.base64_to_int(stored[name]) for name in "pq")
    public_key = PublicKey(p * q)
    return public_key, phe.PaillierPrivateKey(public_key, p, q)


def wrapped(key: PublicKey, a: list[int]) -> list[phe.EncryptedNumber]:
    return [phe.EncryptedNumber(key, ciphertext) for ciphertext in a]


def bare(numbers: Any) -> list[int]:
    """A server adds new randomness once, as it answers."""
    return [number.ciphertext(be_secure=False) for number in numbers]


def read_ciphertexts(key: PublicKey, path: str, digits: int) -> list[int]:
    """Ciphertexts as pheutil writes them, all brought to the same digits."""
    stored = np.ravel(json.loads(Path(path).read_bytes()))
    # Python refuses to turn more than 4,300 digits into an int directly.
    numbers = (phe.EncryptedNumber(key, int(Decimal(x["v"])), x["e"]) for x in stored)
    return bare(number.decrease_exponent_to(-digits) for number in numbers)


def fixed(key: PublicKey, numbers: Any, digits: int) -> list[phe.EncodedNumber]:
    """Each value times 16^digits, to the nearest integer."""
    values = numbers.ravel().tolist() if isinstance(numbers, np.ndarray) else numbers
    scaled = (math.floor(Fraction(x) * 16**digits + Fraction(1, 2)) for x in values)
    return [phe.EncodedNumber(key, m % key.n, 0) for m in scaled]


def pairs(a: list, b: list) -> list[tuple]:
    """A single value pairs with every value of the other list."""
    return [(a[i % len(a)], b[i % len(b)]) for i in range(max(len(a), len(b)))]


def encrypt(key: PublicKey, numbers: Any, digits: int) -> list[int]:
    return bare(key.encrypt(m) for m in fixed(key, numbers, digits))


def add(key: PublicKey, a: list[int], b: list[int]) -> list[int]:
    return bare(x + y for x, y in pairs(wrapped(key, a), wrapped(key, b)))


def negate(key: PublicKey, a: list[int]) -> list[int]:
    return bare(x * -1 for x in wrapped(key, a))


def subtract(key: PublicKey, a: list[int], b: list[int]) -> list[int]:
    return add(key, a, negate(key, b))


def add_plain(key: PublicKey, a: list[int], numbers: Any, digits: int) -> list[int]:
    return bare(x + m for x, m in pairs(wrapped(key, a), fixed(key, numbers, digits)))


def multiply_plain(key: PublicKey, a: list[int], numbers: Any, digits: int) -> list[int]:
    """The result has the digits of both factors. A factor of 1 only adds digits, as sums need."""
    return bare(x * m for x, m in pairs(wrapped(key, a), fixed(key, numbers, digits)))


def add_up(key: PublicKey, a: list[int]) -> list[int]:
    first, *others = wrapped(key, a)
    return bare([sum(others, first)])


def select(a: list[int], positions: list[int]) -> list[int]:
    return [a[position] for position in positions]


def concat(parts: list[list[int]]) -> list[int]:
    return [x for part in parts for x in part]


def weighted_sums(key: PublicKey, a: list[int], numbers: Any, digits: int, rows: list) -> list[int]:
    """One sum for each row: the positions of its values, and the indices of their weights."""
    values, weights = wrapped(key, a), fixed(key, numbers, digits)
    terms = (bare(values[at] * weights[k] for at, k in zip(*row, strict=True)) for row in rows)
    return concat([add_up(key, row) for row in terms])


def decrypt(key: phe.PaillierPrivateKey, a: list[int], how: dict) -> Tensor:
    try:
        values = [key.decrypt(x) for x in wrapped(key.public_key, a)]
    except OverflowError:
        raise ValueError(f"The result of line {how['line']} has overflowed") from None
    scaled = [Fraction(value, 16 ** how["digits"]) for value in values]
    return tensor({"shape": how["shape"], "values": scaled}, "real" if how["digits"] else "integer")
