import numpy as np
import pytest
import unknot

EDGES = [(3, 1), (1, 0), (3, 2)]


def test_pairs_give_a_list():
    assert unknot.toposort(EDGES) == [3, 1, 0, 2]
    assert unknot.toposort(iter(EDGES), order="levels", nodes=5) == [3, 4, 1, 2, 0]
    assert unknot.toposort([]) == []
    assert unknot.toposort([], nodes=2) == [0, 1]


@pytest.mark.parametrize("dtype", ["i4", "u4", "i8", "u8", ">i4"])
def test_an_array_in_any_layout_gives_an_array(dtype):
    rows = np.array(EDGES, dtype)
    for edges in (rows, rows.T, rows.T.copy(), np.repeat(rows, 2, axis=0)[::2]):
        order = unknot.toposort(edges)
        assert isinstance(order, np.ndarray) and order.tolist() == [3, 1, 0, 2]
    assert unknot.toposort(rows[:0], nodes=1).tolist() == [0]


def test_a_cycle_raises_with_its_nodes():
    with pytest.raises(unknot.CycleError) as raised:
        unknot.toposort([(9, 4), (4, 7), (7, 5), (5, 4)])
    assert raised.value.cycle in ([4, 7, 5], [7, 5, 4], [5, 4, 7])


@pytest.mark.parametrize(
    ("edges", "reason"), [([(0, -1)], "-1"), (np.zeros((3, 2)), "float64"), (np.zeros((3, 3), int), "shape")]
)
def test_other_input_is_refused(edges, reason):
    with pytest.raises(ValueError, match=reason):
        unknot.toposort(edges)
