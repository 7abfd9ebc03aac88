"""Writes arrays.npz, on x86-64."""

import numpy as np

counting = np.arange(12).reshape(2, 3, 2)
arrays = {
    "longdouble": (counting + 0.0).astype(np.longdouble),
    "large": np.array([2**64 - 1, 1], dtype="u8"),
    "negative": np.array([-(2**63), -3], dtype="i8"),
    "halves": np.array([-0.5, 2**-24, 1.25], dtype="f2"),
    "truths": np.array([True, False]),
    "complex": np.array([1 - 2j]),
    "scalar": np.array(2.5),
    "objects": np.array([{}], dtype=object),
    "records": np.zeros(1, dtype=[("a", "f4")]),
    "words": np.array(["a"]),
    "gap": np.array([[1, 2], [np.nan, 4]]),
    "nothing": np.zeros((0, 3)),
}
for kind in "i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split():
    arrays[f"little_{kind}"] = counting.astype(f"<{kind}")
    arrays[f"big_{kind}_by_columns"] = np.asfortranarray(counting.astype(f">{kind}"))
np.savez_compressed("arrays.npz", **arrays)
