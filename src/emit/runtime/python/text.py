import hashlib
import unicodedata

from .inputs import items_of
from .tensors import Tensor, tensor


def checked_text(rules: dict, inputs: dict, name: str) -> Tensor:
    """A text counts as the first 8 bytes of the BLAKE2b-512 of its NFC, in UTF-8."""
    codes = []
    for path, text in items_of(inputs, name, rules[name]["shape"]):
        if not isinstance(text, str):
            raise TypeError(f"{path} must be a string")
        digest = hashlib.blake2b(unicodedata.normalize("NFC", text).encode()).digest()
        codes.append(int.from_bytes(digest[:8], "little", signed=True))
    return tensor({"shape": rules[name]["shape"], "values": codes}, "integer")
