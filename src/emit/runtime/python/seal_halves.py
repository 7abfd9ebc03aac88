"""A client and a server on a library that is built on SEAL."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .parameters import SEAL_MINOR_VERSION
from .remote import BaseClient, Send
from .seal_messages import SealPart, recast_objects
from .seal_python import load_ciphertext, load_key, save_ciphertext, save_key
from .sessions import BaseSession
from .wire import Wire, check_fingerprint, fingerprint_of


def to_wire(parts: list[SealPart], objects: list[bytes]) -> bytes:
    return b"".join(recast_objects(parts, b"".join(objects), SEAL_MINOR_VERSION, 1))


def from_wire(parts: list[SealPart], message: bytes) -> list[bytes]:
    return recast_objects(parts, message, 1, SEAL_MINOR_VERSION)


def key_parts(wire: Wire) -> list[SealPart]:
    return wire.keys.parts if wire.keys else []


class SealClientProgram(NamedTuple):
    """The generated functions and tables of a client."""

    own_keys: dict[str, str]  # the kind of each key that stays with the client
    keys_class: Callable
    set_up: Callable
    generate_keys: Callable
    load_public_inputs: Callable
    shared_publics: Callable
    converse: Callable


class SealClient(BaseClient):
    program: SealClientProgram

    def hold_keys(self, restored: list[bytes] | None) -> list[bytes]:
        own_keys = self.program.own_keys.items()
        if restored and len(restored) != 1 + len(own_keys):
            raise ValueError("These keys were saved by a client on another library")
        self.tools = self.program.set_up()
        saved = restored or self.generated()
        pairs = zip(own_keys, saved[1:], strict=True)
        loaded = {name: load_key(self.tools, kind, data) for (name, kind), data in pairs}
        self.keys = self.program.keys_class(**loaded)
        return saved

    def generated(self) -> list[bytes]:
        keys = self.program.generate_keys(self.tools)

        def saved(name: str, kind: str) -> bytes:
            return save_key(self.tools, getattr(keys, name), kind)

        parts = key_parts(self.wire)
        message = to_wire(parts, [saved(part.name, part.kind) for part in parts])
        return [message, *(saved(name, kind) for name, kind in self.program.own_keys.items())]

    def converse(self, send: Send, secret_inputs: dict, public_inputs: dict | None) -> dict:
        publics = self.program.load_public_inputs(public_inputs)
        fingerprint = fingerprint_of(self.program.shared_publics(publics)).encode()

        def exchange(stage: int, sent: list) -> list:
            trip = self.wire.stages[stage]
            request = to_wire(trip.request.parts, [save_ciphertext(value) for value in sent])
            objects = from_wire(trip.response.parts, send(stage, request + fingerprint))
            return [load_ciphertext(self.tools, self.keys, data) for data in objects]

        return self.program.converse(self.tools, self.keys, exchange, secret_inputs, publics)


class SealServerProgram(NamedTuple):
    """The generated functions and tables of a server."""

    keys_class: Callable
    set_up: Callable
    load_public_inputs: Callable
    shared_publics: Callable
    serve: Callable


# All sessions share the tools, and with them the encoded public values.
SEAL_LOCK = threading.Lock()


@contextlib.contextmanager
def calling_seal() -> Iterator[None]:
    try:
        with SEAL_LOCK:
            yield
    except (ValueError, RuntimeError, IndexError) as problem:
        # SEAL raises all three for objects that it cannot use.
        raise ValueError(f"SEAL refuses this message: {problem}") from problem


class SealSession(BaseSession):
    wire: Wire
    program: SealServerProgram

    def __init__(self, keys: bytes) -> None:
        parts = key_parts(self.wire)
        pairs = zip(parts, from_wire(parts, keys), strict=True)
        self.tools, self.publics = self.prepare()
        with calling_seal():
            loaded = {part.name: load_key(self.tools, part.kind, data) for part, data in pairs}
        self.keys = self.program.keys_class(**loaded)

    @classmethod
    @functools.cache
    def prepare(cls) -> tuple[Any, dict]:
        """Sets SEAL up and reads the public values, once."""
        return cls.program.set_up(), cls.program.load_public_inputs()

    def answer_stage(self, stage: int, request: bytes, kept: bytes) -> tuple[bytes, bytes]:
        trip = self.wire.stages[stage]
        end = max(0, len(request) - (16 if self.wire.shared else 0))
        received = from_wire(trip.request.parts, request[:end])
        earlier = from_wire(self.wire.stages[stage - 1].kept if stage > 0 else [], kept)
        theirs = request[end:].decode(errors="replace")
        check_fingerprint(self.wire, theirs, self.program.shared_publics(self.publics))

        def loaded(objects: list[bytes]) -> list:
            return [load_ciphertext(self.tools, self.keys, data) for data in objects]

        with calling_seal():
            served = self.program.serve(
                self.tools, self.keys, stage, loaded(received), loaded(earlier), self.publics
            )
            results, later = ([save_ciphertext(value) for value in values] for values in served)
        return to_wire(trip.response.parts, results), to_wire(trip.kept, later)
