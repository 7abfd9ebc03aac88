"""What a server remembers: its clients' keys, and ciphertexts from one round to the next."""

import math
import os
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from .shelves import FolderShelf, MemoryShelf
from .wire import Refusal, Wire, is_id, seconds_in


class BaseSession:
    """The computation under one client's keys. What it cannot use is a ValueError."""

    def answer(self, request: bytes) -> bytes:
        """From the body of a request to the body of its answer, for a program without rounds."""
        return self.answer_stage(0, request, b"")[0]

    def answer_stage(self, stage: int, request: bytes, kept: bytes) -> tuple[bytes, bytes]:
        """Gives the answer, and what the next stage needs. That must not reach the client."""
        raise NotImplementedError


class Sessions:
    """With KEY_FOLDER, all of it lasts through a restart and can be shared with other servers."""

    def __init__(self, wire: Wire, open_session: Callable[[bytes], BaseSession]) -> None:
        seconds = seconds_in("ROUND_TIMEOUT", 300)
        self.wire = wire
        self.open_session = open_session
        self.lock = threading.Lock()
        self.loaded = MemoryShelf(wire.limits.loaded_keys, math.inf)
        self.stored: FolderShelf | None = None
        self.kept: MemoryShelf | FolderShelf = MemoryShelf(wire.limits.kept_states, seconds)
        if os.environ.get("KEY_FOLDER"):
            folder = Path(os.environ["KEY_FOLDER"], Path(wire.path).name)
            self.stored = FolderShelf(folder / "keys", wire.limits.stored_keys, math.inf)
            self.kept = FolderShelf(folder / "rounds", wire.limits.kept_states, seconds)

    def register(self, keys: bytes) -> str:
        """Gives the id of the keys."""
        key_id = secrets.token_hex(16)
        session = self.open_session(keys)
        with self.lock:
            self.loaded.put(key_id, session)
            if self.stored:
                self.stored.put(key_id, keys)
        return key_id

    def answer(self, key_id: str, run_id: str, stage: int, request: bytes) -> bytes:
        def before(which: int) -> str:
            return f"{key_id}-{run_id}-{which}"

        session = self.find(key_id) if self.wire.keys else self.open_session(b"")
        with self.lock:
            held = self.kept.get(before(stage)) if stage > 0 else b""
        if held is None:
            raise Refusal(409, f"This run is not at stage {stage}, or has expired. Start it again")
        response, kept = session.answer_stage(stage, request, held)
        with self.lock:
            # What this stage began with stays until the next has come, so that it can be repeated.
            if stage > 1:
                self.kept.remove(before(stage - 1))
            if stage + 1 < len(self.wire.stages):
                self.kept.put(before(stage + 1), kept)
            elif stage > 0:
                self.kept.remove(before(stage))
        return response

    def expire(self) -> None:
        with self.lock:
            self.kept.sweep()

    def find(self, key_id: str) -> BaseSession:
        gone = "No keys are kept under this id. Send them again"
        with self.lock:
            if session := self.loaded.get(key_id):
                return session
        keys = self.stored.get(key_id) if self.stored and is_id(key_id) else None
        if keys is None:
            raise Refusal(410, gone)
        try:
            session = self.open_session(keys)
        except ValueError as damage:
            raise Refusal(410, gone) from damage
        with self.lock:
            self.loaded.put(key_id, session)
        return session
