"""Work in the clear."""

import math
from typing import Any

import numpy as np

from .tensors import Tensor, strided_indices, tensor


def floating(x: Tensor) -> Tensor:
    return x.astype(float) if x.dtype == object else x


def alike(*arrays: Tensor) -> list[Tensor]:
    """Integers stay exact only among themselves."""
    is_exact = all(x.dtype == object for x in arrays)
    return [x if is_exact else floating(x) for x in arrays]


def like(x: Tensor, result: Any) -> Tensor:
    """NumPy gives a bare number where a result has no axes."""
    return np.asarray(result, dtype=object if x.dtype == object else None)


def apply_operation(name: str, x: Tensor, y: Tensor) -> Tensor:
    comparisons: dict = {"==": np.equal, "!=": np.not_equal, "<": np.less, ">": np.greater}
    comparisons |= {"<=": np.less_equal, ">=": np.greater_equal}
    exact: dict = {"+": np.add, "-": np.subtract, "*": np.multiply, "^": np.power}
    exact |= {"max": np.maximum, "min": np.minimum, "relu": np.maximum}
    unary: dict = {"negate": np.negative, "conjugate": np.conjugate, "abs": np.abs, "sign": np.sign}
    smooth: dict = {"tanh": np.tanh, "exp": np.exp, "log": np.log, "sqrt": np.sqrt}
    smooth |= {"sin": np.sin, "cos": np.cos, "reciprocal": np.reciprocal}
    smooth |= {"sigmoid": lambda x: 1 / (1 + np.exp(-x)), "erf": np.vectorize(math.erf)}
    if name in comparisons:
        return tensor(np.asarray(comparisons[name](x.real, y.real)), "integer")
    if name in smooth:
        return np.asarray(smooth[name](floating(x)))
    if name in unary:
        return like(x, unary[name](x))
    if name == "/":
        is_whole = x.dtype == object and np.all(x % y == 0)
        return like(x, x // y) if is_whole else np.asarray(floating(x) / floating(y))
    if name == "//":
        return like(x, x // y) if x.dtype == object else tensor(like(x, np.floor(x / y)), "integer")
    if name == "^" and np.any(y.real < 0):
        x, y = floating(x), floating(y)
    return like(x, exact[name](x, y))


def elementwise(name: str, operands: list[Tensor], line: int) -> Tensor:
    """An operation with one operand has 0 as its second."""
    x, y = alike(*[*operands, np.array(0, dtype=object)][:2])
    try:
        with np.errstate(all="ignore"):
            result = apply_operation(name, x, y)
        if result.dtype == object or np.isfinite(result).all():
            return result
    except (ArithmeticError, ValueError):
        pass
    raise ValueError(f"On line {line}, {name} gives no finite number")


def polynomial_at(x: Tensor, coefficients: Tensor) -> Tensor:
    """The coefficients come lowest power first."""
    x, coefficients = alike(x, coefficients)
    total = 0 * x
    for coefficient in coefficients[::-1]:
        total = total * x + coefficient
    return like(x, total)


def view_of(x: Tensor, view: dict) -> Tensor:
    """A slice, a transposition or a new shape."""
    indices = strided_indices(view["shape"], view["strides"], view["offset"])
    return x.ravel()[indices].reshape(view["shape"])


def take_along(x: Tensor, indices: Tensor, how: dict) -> Tensor:
    return x.reshape(how["around"])[:, indices.ravel().astype(int)].reshape(how["shape"])


def concatenated(parts: list[Tensor], how: dict) -> Tensor:
    return np.concatenate([part.ravel() for part in alike(*parts)]).reshape(how["shape"])


def along_axis(name: str, x: Tensor, how: dict) -> Tensor:
    """sum, max, min, argmax, argmin or sort, along the middle axis of `around`."""
    result = getattr(np, name)(x.reshape(how["around"]), axis=1).reshape(how["shape"])
    return tensor(result, "integer") if name.startswith("arg") else result


def matmul(a: Tensor, b: Tensor, how: dict) -> Tensor:
    a, b = alike(a, b)
    return like(a, a @ b).reshape(how["shape"])


def convolved(x: Tensor, kernel: Tensor, how: dict) -> Tensor:
    """PyTorch's conv2d of [N, C, H, W] with [F, C / groups, h, w]."""
    x, kernel = alike(x, kernel)
    (top, left), stride, dilation = how["padding"], how["stride"], how["dilation"]
    images, channels, height, width = x.shape
    padded = np.zeros((images, channels, height + 2 * top, width + 2 * left), dtype=x.dtype)
    padded[:, :, top : top + height, left : left + width] = x
    filters, depth = kernel.shape[:2]
    rows, columns = how["shape"][2:]
    result = np.zeros(how["shape"], dtype=np.result_type(x, kernel))
    for number, plane, down, across in np.ndindex(kernel.shape):
        pixels = padded[:, number * how["groups"] // filters * depth + plane]
        seen = pixels[:, down * dilation[0] :: stride[0], across * dilation[1] :: stride[1]]
        result[:, number] += kernel[number, plane, down, across] * seen[:, :rows, :columns]
    return result


def bounded(x: Tensor, bounds: dict) -> Tensor:
    """A real that is outside its range by no more than the slack is moved onto its end.

    Lists of ends are repeated over the values. Without a message, any distance is noise.
    """
    if x.dtype == complex:
        return np.asarray(bounded(x.real, bounds) + 1j * bounded(x.imag, bounds))
    ends = (
        [int(end) if isinstance(end, str) else end for end in bounds[k]] for k in ("low", "high")
    )
    low, high = (np.resize(np.array(end, dtype=x.dtype), x.shape) for end in ends)
    slack = 0 if x.dtype == object else bounds["slack"]
    if "message" in bounds and not np.all((x >= low - slack) & (x <= high + slack)):
        raise ValueError(bounds["message"])
    return like(x, np.clip(x, low, high))
