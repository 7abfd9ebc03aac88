"""What generated code needs of seal-python, beside its evaluator."""

from typing import Any

import numpy as np
import seal

from .parameters import TOP_LEVEL, Tools
from .slots import coefficients_in, polynomial_text, unsigned
from .tensors import Tensor


def encode_integers(tools: Tools, values: Any) -> seal.Plaintext:
    """The values go in the first slots, and zeros in the rest."""
    return tools.encoder.encode(unsigned(values).astype(np.uint64))


def decode_integers(tools: Tools, plaintext: seal.Plaintext) -> Tensor:
    return unsigned(tools.encoder.decode(plaintext))


def encode_polynomial(_tools: Tools, values: Any) -> seal.Plaintext:
    return seal.Plaintext(polynomial_text(values))


def decode_polynomial(plaintext: seal.Plaintext) -> Tensor:
    return coefficients_in(plaintext.to_string())


def on_level(tools: Tools, plaintext: seal.Plaintext, level: int) -> seal.Plaintext:
    """seal-python encodes on the top level only."""
    for _ in range(TOP_LEVEL - level):
        tools.evaluator.mod_switch_to_next_inplace(plaintext)
    return plaintext


def encode_reals(tools: Tools, values: Any, scale: float, level: int = TOP_LEVEL) -> seal.Plaintext:
    """The values go in the first slots, and zeros in the rest."""
    return on_level(tools, tools.encoder.encode(np.array(values, dtype=float), scale), level)


def encode_complex(
    tools: Tools, values: Any, scale: float, level: int = TOP_LEVEL
) -> seal.Plaintext:
    plaintext = tools.encoder.encode_complex(np.array(values, dtype=complex), scale)
    return on_level(tools, plaintext, level)


def decode_reals(tools: Tools, plaintext: seal.Plaintext) -> Tensor:
    return tools.encoder.decode(plaintext)


def decode_complex(tools: Tools, plaintext: seal.Plaintext) -> Tensor:
    return tools.encoder.decode_complex(plaintext)


def decrypt(decryptor: seal.Decryptor, ciphertext: seal.Ciphertext) -> seal.Plaintext:
    return decryptor.decrypt(ciphertext)


def noise_budget(decryptor: seal.Decryptor, ciphertext: seal.Ciphertext) -> int:
    return decryptor.invariant_noise_budget(ciphertext)


def copy_of(_tools: Tools, x: seal.Ciphertext) -> seal.Ciphertext:
    return seal.Ciphertext(x)


def add_to(tools: Tools, total: seal.Ciphertext, term: seal.Ciphertext) -> None:
    tools.evaluator.add_inplace(total, term)


def times_plain(tools: Tools, x: seal.Ciphertext, plaintext: seal.Plaintext) -> seal.Ciphertext:
    return tools.evaluator.multiply_plain(x, plaintext)


def switch_down(tools: Tools, x: seal.Ciphertext) -> None:
    tools.evaluator.mod_switch_to_next_inplace(x)


def rotation_of(
    tools: Tools, keys: seal.GaloisKeys, x: seal.Ciphertext, step: int
) -> seal.Ciphertext:
    is_ckks = isinstance(tools.encoder, seal.CKKSEncoder)
    return (tools.evaluator.rotate_vector if is_ckks else tools.evaluator.rotate_rows)(
        x, step, keys
    )


def save_ciphertext(value: seal.Ciphertext) -> bytes:
    return value.to_string()


def load_ciphertext(tools: Tools, _keys: Any, data: bytes) -> seal.Ciphertext:
    return tools.context.from_cipher_str(data)


def load_plaintext(tools: Tools, data: bytes) -> seal.Plaintext:
    return tools.context.from_plain_str(data)


def save_key(_tools: Tools, key: Any, _kind: str) -> bytes:
    return key.to_string()


def load_key(tools: Tools, kind: str, data: bytes) -> Any:
    return getattr(tools.context, f"from_{kind.partition('Key')[0]}_str")(data)
