"""Models that a conversion to float16 or to integers left with a float32 constant, for --guess type-mismatch.

Each comes with the twin that computes wholly in float32, and with feeds on which a lost number shows.
"""

import numpy as np
from onnx import helper

from .graphs import FLOAT, HALF, INT64, Graph, Value, Workshop


def epsilon(g, x):
    mean = g.op("ReduceMean", [g.op("Mul", [x, x])], [x.dims[0], 1], axes=[1])
    tiny = g.constant(g.random.choice([1e-12, 1e-9, 1e-6]), FLOAT)
    guarded = g.op(g.random.choice(["Add", "Max"]), [mean, tiny])
    return g.op("Div", [x, g.op("Sqrt", [guarded])])


def mask(g, x):
    """Its first row is masked whole, and an infinity there would give NaN."""
    hidden = np.tri(*x.dims, dtype=bool, k=-1) == 0
    low = g.random.choice([-1e9, -3e38])
    if g.random.random() < 0.5:
        added = g.constant(np.where(hidden, low, 0), FLOAT)
    else:
        added = g.op("Mul", [g.constant(hidden, FLOAT), g.constant(low, FLOAT)])
    return g.op("Softmax", [g.op("Add", [x, added])], axis=1)


def factor(g, x):
    large = g.constant(g.random.choice([1e5, 1e6, 1e-9]), FLOAT)
    return g.op("Div", [g.op("Mul", [x, large]), g.constant(g.random.choice([2e5, 1e-8]), FLOAT)])


def fraction(g, x):
    return g.op(g.random.choice(["Mul", "Add", "Div"]), [x, g.constant(g.random.choice([0.5, 2.0, -1.25]), FLOAT)])


def build(random, motif, element, side, is_twin):
    g = Graph(Workshop(random, random.randint(11, 21)))
    x = Value("x", element, (side, side))
    result = motif(g, g.op("Cast", [x], element=FLOAT, to=FLOAT) if is_twin else x)
    y = g.node("Cast", [g.op("Tanh", [result]) if motif is factor else result], [Value("y", FLOAT, x.dims)], to=FLOAT)
    graph = g.finish([x.declared()], [y[0].declared()])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", g.opset)], ir_version=10)


def mixed_precision(random):
    """The damaged model, its twin, and feeds."""
    motif, side, seed = random.choice([epsilon, mask, factor, fraction]), random.choice([4, 40]), random.random()
    element = INT64 if motif is fraction else HALF
    models = [build(type(random)(seed), motif, element, side, is_twin) for is_twin in (False, True)]
    numbers = np.random.default_rng(random.getrandbits(32)).integers(-3, 4, (side, side))
    numbers[0] = 0  # the row that is masked whole, where float32 rounds every score away
    dtype = helper.tensor_dtype_to_np_dtype(element)
    return *models, {"ordinary": {"x": numbers.astype(dtype)}, "zeros": {"x": np.zeros_like(numbers, dtype)}}
