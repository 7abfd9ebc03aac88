"""Where a server keeps things between requests: only so many, and only for so long."""

import contextlib
import secrets
import time
from pathlib import Path
from typing import Any


class MemoryShelf:
    """One more than there is room for pushes out what was used least recently."""

    def __init__(self, most: int, seconds: float) -> None:
        self.most = most
        self.seconds = seconds
        self.entries: dict[str, tuple[Any, float]] = {}

    def put(self, name: str, value: Any) -> None:
        self.remove(name)
        self.entries[name] = (value, time.monotonic())
        self.sweep()

    def get(self, name: str) -> Any:
        if name not in self.entries:
            return None
        value, _ = self.entries[name]
        self.put(name, value)
        return value

    def remove(self, name: str) -> None:
        self.entries.pop(name, None)

    def sweep(self) -> None:
        for name, (_, used_at) in list(self.entries.items()):
            if len(self.entries) > self.most or time.monotonic() - used_at > self.seconds:
                self.remove(name)


class FolderShelf:
    """A file for each name. Servers can share the folder, so any file can vanish at any time."""

    def __init__(self, folder: Path, most: int, seconds: float) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder
        self.most = most
        self.seconds = seconds

    def put(self, name: str, value: bytes) -> None:
        draft = self.folder / f"{secrets.token_hex(16)}.draft"
        draft.write_bytes(value)
        draft.replace(self.folder / name)
        self.sweep()

    def get(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def remove(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def sweep(self) -> None:
        files = []
        for file in self.folder.iterdir():
            with contextlib.suppress(FileNotFoundError):
                files.append((file.stat().st_mtime, file.name))
        for rank, (written_at, name) in enumerate(sorted(files, reverse=True)):
            if rank >= self.most or time.time() - written_at > self.seconds:
                self.remove(name)
