"""What generated code needs of Pyfhel. One of its objects holds a context and a set of keys."""

import struct
from typing import Any

import numpy as np
from Pyfhel import PyCtxt, Pyfhel, PyPtxt

from .parameters import DEGREE, TOP_LEVEL
from .slots import as_signed, coefficients_in, unsigned
from .tensors import Tensor


def encode_integers(he: Pyfhel, values: Any) -> PyPtxt:
    """The values go in the first slots, and zeros in the rest."""
    return he.encode(as_signed(unsigned(values)).astype(np.int64))


def decode_integers(he: Pyfhel, plaintext: PyPtxt) -> Tensor:
    return unsigned(he.decode(plaintext))


def encode_polynomial(he: Pyfhel, values: Any) -> PyPtxt:
    """Lowest power first. Pyfhel cannot set a coefficient, so this writes a saved plaintext."""

    def with_header(body: bytes) -> bytes:
        return b"\x5e\xa1\x10\x04\x01" + struct.pack("<3xQ", 16 + len(body)) + body

    coefficients = struct.pack(f"<Q{len(values)}Q", len(values), *unsigned(values))
    fields = struct.pack("<32xQd", len(values), 1.0)  # no level, the count and the scale
    return PyPtxt(pyfhel=he, bytestring=with_header(fields + with_header(coefficients)))


def decode_polynomial(plaintext: PyPtxt) -> Tensor:
    return coefficients_in(plaintext.to_poly_string())


def on_level(he: Pyfhel, plaintext: PyPtxt, level: int) -> PyPtxt:
    """Pyfhel encodes on the top level only."""
    for _ in range(TOP_LEVEL - level):
        he.mod_switch_to_next(plaintext)
    return plaintext


def encode_reals(he: Pyfhel, values: Any, scale: float, level: int = TOP_LEVEL) -> PyPtxt:
    """The values go in the first slots, and zeros in the rest."""
    return on_level(he, he.encodeFrac(np.array(values, dtype=float), scale=scale), level)


def encode_complex(he: Pyfhel, values: Any, scale: float, level: int = TOP_LEVEL) -> PyPtxt:
    return on_level(he, he.encodeComplex(np.array(values, dtype=complex), scale=scale), level)


def decode_reals(he: Pyfhel, plaintext: PyPtxt) -> Tensor:
    return he.decodeFrac(plaintext)


def decode_complex(he: Pyfhel, plaintext: PyPtxt) -> Tensor:
    return he.decodeComplex(plaintext)


def decrypt(holder: Pyfhel, ciphertext: PyCtxt) -> PyPtxt:
    return holder.decryptPtxt(ciphertext)


def noise_budget(holder: Pyfhel, ciphertext: PyCtxt) -> int:
    return holder.noise_level(ciphertext)


def prime_count(value: PyCtxt | PyPtxt) -> int:
    """Read from the saved form, since Pyfhel's mod_level counts products and not levels."""
    if isinstance(value, PyCtxt):
        return struct.unpack_from("<Q", value.to_bytes("none"), 65)[0]
    return struct.unpack_from("<Q", value.to_bytes("none"), 48)[0] // DEGREE


def copy_of(_he: Pyfhel, x: PyCtxt) -> PyCtxt:
    return x.copy()


def add_to(he: Pyfhel, total: PyCtxt, term: PyCtxt) -> None:
    he.add(total, term)


def times_plain(he: Pyfhel, x: PyCtxt, plaintext: PyPtxt) -> PyCtxt:
    return he.multiply_plain(x, plaintext, in_new_ctxt=True)


def switch_down(he: Pyfhel, value: PyCtxt | PyPtxt) -> None:
    """Pyfhel skips this call under BFV, although SEAL has it. So the value passes as BGV for it."""
    scheme = value.scheme.name
    value.scheme = scheme.replace("bfv", "bgv")
    he.mod_switch_to_next(value)
    value.scheme = scheme


def rotation_of(_he: Pyfhel, holder: Pyfhel, x: PyCtxt, step: int) -> PyCtxt:
    return holder.rotate(x, step, in_new_ctxt=True)


def save_ciphertext(value: PyCtxt) -> bytes:
    return value.to_bytes("none")


def load_ciphertext(he: Pyfhel, _keys: Any, data: bytes) -> PyCtxt:
    return PyCtxt(pyfhel=he, bytestring=data)


def load_plaintext(he: Pyfhel, data: bytes) -> PyPtxt:
    return PyPtxt(pyfhel=he, bytestring=data)


def without_keys(he: Pyfhel) -> Pyfhel:
    """Another object on the same parameters."""
    holder = Pyfhel()
    holder.from_bytes_context(he.to_bytes_context())
    return holder


def key_suffix(kind: str) -> str:
    return kind.partition("Key")[0].replace("galois", "rotate") + "_key"


def save_key(_he: Pyfhel, holder: Pyfhel, kind: str) -> bytes:
    return getattr(holder, f"to_bytes_{key_suffix(kind)}")("none")


def load_key(he: Pyfhel, kind: str, data: bytes) -> Pyfhel:
    """An object of its own, which holds just this key."""
    holder = without_keys(he)
    if kind == "secretKey":
        holder.keyGen()  # Pyfhel decrypts only once it has some public key
    getattr(holder, f"from_bytes_{key_suffix(kind)}")(data)
    return holder
