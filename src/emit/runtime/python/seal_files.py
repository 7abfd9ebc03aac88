"""Each SEAL 4 writes its own minor version into every header, and most take no other."""

import base64
import re
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import zstandard

from .parameters import SEAL_MINOR_VERSION


def object_size(data: bytes, at: int) -> int:
    """The size of the uncompressed SEAL 4 object that starts here."""
    header = data[at : at + 16]
    size = int.from_bytes(header[8:], "little")
    if header[:4] != b"\x5e\xa1\x10\x04" or not 16 <= size <= len(data) - at or header[5] != 0:
        raise ValueError("this is not a whole, uncompressed object of SEAL 4")
    return size


def headers_in(data: bytes, kind: str, start: int = 0) -> Iterator[int]:
    """Where the header of an object is, and those of the objects inside it."""
    yield start
    end = start + object_size(data, start)
    is_table = kind in ("relinKeys", "galoisKeys")
    fields = {"parameters": 33, "plaintext": 64, "secretKey": 64, "ciphertext": 89, "publicKey": 89}
    at = start + (56 if is_table else fields[kind])
    while at < end:
        if is_table:
            count = int.from_bytes(data[at : at + 8], "little")
            at += 8
            for _ in range(count):
                yield from headers_in(data, "ciphertext", at)
                at += object_size(data, at)
        else:
            size = object_size(data, at)
            yield at
            at += size


def decompressed(data: bytes) -> bytes:
    """The same object as SEAL saves it without compression."""
    body = data[16 : int.from_bytes(data[8:16], "little")]
    if data[5] == 1:
        body = zlib.decompress(body)
    elif data[5] == 2:
        body = zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True).read()
    return data[:5] + struct.pack("<3xQ", 16 + len(body)) + body


def read_seal_file(path: str, kind: str) -> bytes:
    """The object in a binary or base64 file, in the form that this library loads."""
    data = Path(path).read_bytes()
    magic = b"\x5e\xa1\x10"
    if magic not in data:
        text = re.sub(rb"[^\w+/-]", b"", data)
        text = text[max(0, text.find(b"XqEQ")) :]
        data = base64.urlsafe_b64decode(text + b"AAAA"[len(text) % 4 :])
    if magic not in data:
        raise ValueError(f"{path} is not a SEAL file")
    data = decompressed(data[data.index(magic) :])
    marked = bytearray(data)
    for header in headers_in(data, kind) if data[3] == 4 else []:
        marked[header + 4] = SEAL_MINOR_VERSION
    return bytes(marked)
