"""A stand-in, so that the other files can be checked. Each program has its own in this place."""

from collections.abc import Callable
from typing import Any, NamedTuple

DEGREE = 8192

SLOTS = DEGREE

PRIMES: list[int] = []

TOP_LEVEL = 0

PLAIN_MODULUS = 2

SEAL_MINOR_VERSION = 1

WIDTH = 1


class Tools(NamedTuple):
    context: Any
    encoder: Any
    evaluator: Any


Exchange = Callable
