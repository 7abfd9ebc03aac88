"""What a client and a server agree on, whatever their scheme."""

import math
import os
import re
from typing import Any, NamedTuple


class Body(NamedTuple):
    """The body of a request or of an answer."""

    most_bytes: int
    parts: list[Any]


class Trip(NamedTuple):
    """One trip to the server. It holds `kept` until the next."""

    request: Body
    response: Body
    kept: list[Any]


class Limits(NamedTuple):
    """The most that a server holds: keys in memory, keys in its folder, and what is kept."""

    loaded_keys: int
    stored_keys: int
    kept_states: int


class Wire(NamedTuple):
    path: str  # ends in a digest of the program, so halves of different programs refuse each other
    media_type: str
    keys: Body | None  # None where a server needs nothing before a request
    stages: list[Trip]
    shared: list[str]  # the names of the replaceable public values that both sides read
    limits: Limits


class Refusal(Exception):
    """A status other than 200, and the reason for it."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def is_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{32}", text) is not None


def seconds_in(variable: str, default: float) -> float:
    text = os.environ.get(variable) or str(default)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) < math.inf:
        raise ValueError(f"{variable} must be a number of seconds")
    return float(text)


def fingerprint_of(shared_values: str) -> str:
    """The 64-bit FNV-1a of the shared public values. It shows a mistake, and stops no cheat."""
    if not shared_values:
        return ""
    state = 0xCBF29CE484222325
    for byte in shared_values.encode():
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return f"{state:016x}"


def check_fingerprint(wire: Wire, theirs: object, shared_values: str) -> None:
    if theirs != fingerprint_of(shared_values):
        names = " or ".join(wire.shared)
        raise ValueError(f"The client and the server have different values of the public {names}")
