"""What a model is run with: ordinary sizes, 0 and 1, unequal sizes of one name, and numbers that are not finite."""

import numpy as np
from onnx import helper

KINDS = ("ordinary", "other sizes", "empty", "ones", "unequal", "not finite")
EXTREMES = [np.nan, np.inf, -np.inf, 0.0]


def feed(inputs, kind, random):
    names = sorted({size for value in inputs for size in value.dims if isinstance(size, str)})
    sizes = {name: int(random.integers(2, 5)) for name in names}
    if names and kind in ("empty", "ones"):
        for name in random.choice(names, random.integers(1, 3)):
            sizes[name] = int(kind == "ones")
    arrays = {}
    for value in inputs:
        if kind == "unequal":  # not 0, since ONNX Runtime joins an empty tensor to any other, with garbage for a result
            sizes = {name: int(random.integers(1, 6)) for name in names}
        numbers = random.normal(0.2, 1.5, [sizes.get(size, size) for size in value.dims])
        if kind == "not finite":
            numbers = np.where(random.random(numbers.shape) < 0.3, random.choice(EXTREMES, numbers.shape), numbers)
        arrays[value.name] = numbers.astype(helper.tensor_dtype_to_np_dtype(value.element))
    return arrays


def feeds(inputs, seed):
    """One of each kind."""
    random = np.random.default_rng(seed)
    return {kind: feed(inputs, kind, random) for kind in KINDS}


def shapes_of(arrays):
    return {name: list(array.shape) for name, array in arrays.items()}
