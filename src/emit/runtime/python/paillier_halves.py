"""A client and a server on python-paillier. Messages are JSON, with ciphertexts as pheutil's."""

import functools
import json
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import phe

from .remote import BaseClient, Send
from .sessions import BaseSession
from .wire import Wire, check_fingerprint, fingerprint_of


class PaillierPart(NamedTuple):
    """A value of `number` ciphertexts, each of a number times 16^digits."""

    name: str
    number: int
    digits: int


def parse_message(message: bytes) -> Any:
    try:
        return json.loads(message)
    except (ValueError, RecursionError):
        raise ValueError("The message is not JSON") from None


def field_of(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def decimal_in(text: Any, bits: int) -> int:
    """0 for anything but decimal text of up to so many bits, and a few more."""
    is_decimal = isinstance(text, str) and len(text) <= bits / 3 and re.fullmatch("[0-9]+", text)
    # Python refuses to turn more than 4,300 digits into an int directly.
    return int(Decimal(text)) if is_decimal else 0


def json_bytes(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def pack_values(parts: list[PaillierPart], values: list[list[int]]) -> dict:
    return {
        part.name: [{"v": str(Decimal(c)), "e": -part.digits} for c in value]
        for part, value in zip(parts, values, strict=True)
    }


def unpack_values(parts: list[PaillierPart], packed: Any, n: int) -> list[list[int]]:
    values = []
    for name, count, digits in parts:
        numbers = field_of(packed, name)
        if not isinstance(numbers, list) or len(numbers) != count:
            raise ValueError(f"{name} must be a list of {count} ciphertexts")
        value = [decimal_in(field_of(number, "v"), 2 * n.bit_length()) for number in numbers]
        for number, c in zip(numbers, value, strict=True):
            if field_of(number, "e") != -digits or c >= n * n or math.gcd(c, n) != 1:
                needed = f"ciphertexts of this key, with the exponent {-digits}"
                raise ValueError(f"{name} needs {needed}")
        values.append(value)
    return values


class PaillierClientProgram(NamedTuple):
    """The generated functions and tables of a client."""

    keys_class: Callable
    set_up: Callable
    generate_keys: Callable
    load_public_inputs: Callable
    shared_publics: Callable
    converse: Callable


class PaillierClient(BaseClient):
    program: PaillierClientProgram

    def hold_keys(self, restored: list[bytes] | None) -> list[bytes]:
        self.tools = self.program.set_up()
        if restored:
            numbers = parse_message(restored[-1])
            if not isinstance(numbers, dict):
                raise ValueError("These keys were saved by a client on another library")
            public = phe.PaillierPublicKey(numbers["n"])
            private = phe.PaillierPrivateKey(public, *numbers["pq"]) if numbers["pq"] else None
            self.keys = self.program.keys_class(public_key=public, private_key=private)
            return restored
        self.keys = self.program.generate_keys(self.tools)
        private = self.keys.private_key
        primes = [private.p, private.q] if private else []
        return [b"", json_bytes({"n": self.keys.public_key.n, "pq": primes})]

    def converse(self, send: Send, secret_inputs: dict, public_inputs: dict | None) -> dict:
        publics = self.program.load_public_inputs(public_inputs)
        fingerprint = fingerprint_of(self.program.shared_publics(publics))
        shared = {"shared": fingerprint} if fingerprint else {}
        n = self.keys.public_key.n

        def exchange(stage: int, sent: list[list[int]]) -> list[list[int]]:
            trip = self.wire.stages[stage]
            request = {"n": str(n), "inputs": pack_values(trip.request.parts, sent), **shared}
            answer = parse_message(send(stage, json_bytes(request)))
            return unpack_values(trip.response.parts, field_of(answer, "results"), n)

        return self.program.converse(self.tools, self.keys, exchange, secret_inputs, publics)


class PaillierServerProgram(NamedTuple):
    """The generated functions and tables of a server."""

    modulus_bits: int
    keys_class: Callable
    set_up: Callable
    load_public_inputs: Callable
    shared_publics: Callable
    serve: Callable


class PaillierSession(BaseSession):
    wire: Wire
    program: PaillierServerProgram

    def __init__(self, _keys: bytes = b"") -> None:
        self.tools, self.publics = self.prepare()

    @classmethod
    @functools.cache
    def prepare(cls) -> tuple[Any, dict]:
        """Reads the public values, once."""
        return cls.program.set_up(), cls.program.load_public_inputs()

    def answer_stage(self, stage: int, request: bytes, kept: bytes) -> tuple[bytes, bytes]:
        wire, bits = self.wire, self.program.modulus_bits
        message = parse_message(request)
        n = decimal_in(field_of(message, "n"), bits)
        if n.bit_length() != bits or n % 2 == 0:
            raise ValueError(f"n must be a modulus of {bits} bits")
        trip = wire.stages[stage]
        received = unpack_values(trip.request.parts, field_of(message, "inputs"), n)
        theirs = field_of(message, "shared") or ""
        check_fingerprint(wire, theirs, self.program.shared_publics(self.publics))
        before = parse_message(kept) if stage > 0 else {"n": str(n)}
        if field_of(before, "n") != str(n):
            raise ValueError("This run began with another key")
        held = wire.stages[stage - 1].kept if stage > 0 else []
        earlier = unpack_values(held, field_of(before, "kept"), n)

        key = phe.PaillierPublicKey(n)
        keys = self.program.keys_class(public_key=key)
        results, later = self.program.serve(
            self.tools, keys, stage, received, earlier, self.publics
        )
        # New randomness hides the public values that went into a result.
        fresh = [[c * key.raw_encrypt(0) % key.nsquare for c in value] for value in results]
        return (
            json_bytes({"results": pack_values(trip.response.parts, fresh)}),
            json_bytes({"n": str(n), "kept": pack_values(trip.kept, later)}),
        )
