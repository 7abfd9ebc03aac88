"""What generated code needs of TenSEAL's sealapi, beside its evaluator."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from tenseal import sealapi

from .parameters import DEGREE, TOP_LEVEL, Tools
from .seal_files import decompressed
from .slots import as_signed, coefficients_in, polynomial_text, unsigned
from .tensors import Tensor


def encode_integers(tools: Tools, values: Any) -> sealapi.Plaintext:
    """The values go in the first slots, and zeros in the rest."""
    plaintext = sealapi.Plaintext()
    tools.encoder.encode(as_signed(unsigned(values)).tolist(), plaintext)
    return plaintext


def decode_integers(tools: Tools, plaintext: sealapi.Plaintext) -> Tensor:
    return unsigned(tools.encoder.decode_int64(plaintext))


def encode_polynomial(_tools: Tools, values: Any) -> sealapi.Plaintext:
    return sealapi.Plaintext(polynomial_text(values))


def decode_polynomial(plaintext: sealapi.Plaintext) -> Tensor:
    return coefficients_in(plaintext.to_string())


def encode_on_level(tools: Tools, values: Tensor, scale: float, level: int) -> sealapi.Plaintext:
    plaintext = sealapi.Plaintext()
    tools.encoder.encode(values.tolist(), scale, plaintext)
    # The encoder asks for more room on a level than switching down to it does.
    for _ in range(TOP_LEVEL - level):
        tools.evaluator.mod_switch_to_next_inplace(plaintext)
    return plaintext


def encode_reals(
    tools: Tools, values: Any, scale: float, level: int = TOP_LEVEL
) -> sealapi.Plaintext:
    """The values go in the first slots, and zeros in the rest."""
    return encode_on_level(tools, np.array(values, dtype=float), scale, level)


def encode_complex(
    tools: Tools, values: Any, scale: float, level: int = TOP_LEVEL
) -> sealapi.Plaintext:
    return encode_on_level(tools, np.array(values, dtype=complex), scale, level)


def decode_reals(tools: Tools, plaintext: sealapi.Plaintext) -> Tensor:
    return np.array(tools.encoder.decode_double(plaintext))


def decode_complex(tools: Tools, plaintext: sealapi.Plaintext) -> Tensor:
    return np.array(tools.encoder.decode_complex(plaintext))


def decrypt(decryptor: sealapi.Decryptor, ciphertext: sealapi.Ciphertext) -> sealapi.Plaintext:
    plaintext = sealapi.Plaintext()
    decryptor.decrypt(ciphertext, plaintext)
    return plaintext


def noise_budget(decryptor: sealapi.Decryptor, ciphertext: sealapi.Ciphertext) -> int:
    return decryptor.invariant_noise_budget(ciphertext)


def galois_elements(steps: list[int]) -> list[int]:
    """sealapi reads a list without a negative number as elements, so it is never given steps."""
    return [pow(3, step, 2 * DEGREE) if step else 2 * DEGREE - 1 for step in steps]


def copy_of(tools: Tools, x: sealapi.Ciphertext) -> sealapi.Ciphertext:
    """sealapi has no other way to copy."""
    copy = sealapi.Ciphertext()
    tools.evaluator.add_many([x], copy)
    return copy


def add_to(tools: Tools, total: sealapi.Ciphertext, term: sealapi.Ciphertext) -> None:
    tools.evaluator.add_inplace(total, term)


def times_plain(
    tools: Tools, x: sealapi.Ciphertext, plaintext: sealapi.Plaintext
) -> sealapi.Ciphertext:
    product = sealapi.Ciphertext()
    tools.evaluator.multiply_plain(x, plaintext, product)
    return product


def switch_down(tools: Tools, x: sealapi.Ciphertext) -> None:
    tools.evaluator.mod_switch_to_next_inplace(x)


def rotation_of(
    tools: Tools, keys: sealapi.GaloisKeys, x: sealapi.Ciphertext, step: int
) -> sealapi.Ciphertext:
    rotated = sealapi.Ciphertext()
    is_ckks = isinstance(tools.encoder, sealapi.CKKSEncoder)
    (tools.evaluator.rotate_vector if is_ckks else tools.evaluator.rotate_rows)(
        x, step, keys, rotated
    )
    return rotated


def load_into(empty: Any, data: bytes, *context: sealapi.SEALContext) -> Any:
    """sealapi reads only from files; nobody else can open this folder."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "object")
        path.write_bytes(data)
        empty.load(*context, str(path))
    return empty


def save_ciphertext(value: Any) -> bytes:
    """sealapi writes only to files, and only compressed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "object")
        value.save(str(path))
        return decompressed(path.read_bytes())


def load_ciphertext(tools: Tools, _keys: Any, data: bytes) -> sealapi.Ciphertext:
    return load_into(sealapi.Ciphertext(), data, tools.context)


def load_plaintext(tools: Tools, data: bytes) -> sealapi.Plaintext:
    return load_into(sealapi.Plaintext(), data, tools.context)


def save_key(_tools: Tools, key: Any, _kind: str) -> bytes:
    return save_ciphertext(key)


def load_key(tools: Tools, kind: str, data: bytes) -> Any:
    return load_into(getattr(sealapi, kind[0].upper() + kind[1:])(), data, tools.context)
