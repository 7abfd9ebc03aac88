"""A message is uncompressed objects of SEAL 4.1, one after another."""

import contextlib
import math
import struct
from collections.abc import Iterator
from typing import NamedTuple


class SealPart(NamedTuple):
    """`number` objects of one form. A table of keys holds ciphertexts of that form."""

    name: str
    kind: str
    number: int
    degree: int
    primes: int
    polynomials: int
    ntt: bool
    scale: float
    places: list[int]  # those in the table that hold a key


class ObjectWalker:
    """Compares every header and every count with the program's, and changes each header's version.

    SEAL 4.1 allocates what a count asks for and inflates whatever is compressed, also deep inside
    an object. Later versions have the same layout, yet most refuse any header but their own.
    """

    def __init__(self, message: bytes, minor: int, new_minor: int) -> None:
        self.data = bytearray(message)
        self.minor = minor
        self.new_minor = new_minor
        self.at = 0

    def ciphertext(self, part: SealPart) -> None:
        with self.inside(part.name):
            self.skip(32)  # SEAL checks the id of the parameters.
            ntt, polynomials, degree, primes, scale, _ = self.read("<BQQQdQ")
            if polynomials != part.polynomials:
                raise ValueError(f"{part.name} has a wrong number of polynomials")
            has_form = (ntt, degree, primes) == (part.ntt, part.degree, part.primes)
            if not has_form or not math.isclose(scale, part.scale):
                raise ValueError(f"{part.name} has another level, scale or form than the program's")
            with self.inside(part.name):
                (words,) = self.read("<Q")
                is_seeded = polynomials == 2 and words == degree * primes
                if not is_seeded and words != polynomials * degree * primes:
                    raise ValueError(f"{part.name} has a wrong size")
                self.skip(8 * words)
            if is_seeded:
                with self.inside(part.name):
                    self.skip(1 + 64)  # The kind of generator, and its seed.

    def keys(self, part: SealPart) -> None:
        def expect(count: int) -> None:
            if self.read("<Q") != (count,):
                raise ValueError(f"{part.name} has other keys than the program's")

        with self.inside(part.name):
            self.skip(32)
            length = part.degree if part.kind == "galoisKeys" else 1
            expect(length)
            for place in range(length):
                pieces = part.primes - 1 if place in part.places else 0
                expect(pieces)
                for _ in range(pieces):
                    self.ciphertext(part)

    @contextlib.contextmanager
    def inside(self, name: str) -> Iterator[None]:
        start = self.at
        mark, size = self.read("<8sQ")
        if mark != bytes([0x5E, 0xA1, 0x10, 4, self.minor, 0, 0, 0]):
            raise ValueError(f"{name} is not in the uncompressed form of SEAL 4.{self.minor}")
        self.data[start + 4] = self.new_minor
        yield
        if size != self.at - start:
            raise ValueError(f"{name} has a wrong size")

    def read(self, layout: str) -> tuple:
        start = self.at
        self.skip(struct.calcsize(layout))
        return struct.unpack_from(layout, self.data, start)

    def skip(self, count: int) -> None:
        if self.at + count > len(self.data):
            raise ValueError("The message ends too soon")
        self.at += count


def recast_objects(
    parts: list[SealPart], message: bytes, minor: int, new_minor: int
) -> list[bytes]:
    """Cuts a message of SEAL 4.minor into its objects, each checked and marked as 4.new_minor."""
    walker = ObjectWalker(message, minor, new_minor)
    objects = []
    for part in parts:
        walk = walker.ciphertext if part.kind == "ciphertext" else walker.keys
        for _ in range(part.number):
            start = walker.at
            walk(part)
            objects.append(bytes(walker.data[start : walker.at]))
    if walker.at < len(message):
        raise ValueError("The message holds more than the program's objects")
    return objects
