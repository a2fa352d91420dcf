"""usage: graphs.py make NODES FILE.npy | graphs.py rustworkx|igraph FILE.npy

Makes a wide graph, or times a peer's sort of one and prints that as JSON. Building the peer's graph is left out.
It runs in the environment of the graph libraries."""

import importlib
import json
import sys
import time
from collections.abc import Callable, Sized
from typing import Any

LEVELS = 100
EDGES_A_NODE = 4
PAIRS_AT_ONCE = 100_000
numpy: Any = importlib.import_module("numpy")


def make(nodes: int, path: str) -> None:
    """Levels of equal width with edges from each to the next, and then nodes and edges shuffled: int64[E, 2]."""
    random = numpy.random.default_rng(1)
    width, count = nodes // LEVELS, nodes * EDGES_A_NODE
    consumers = random.integers(width, nodes, count)
    consumers[: nodes - width] = numpy.arange(width, nodes)
    random.shuffle(consumers)
    producers = (consumers // width - 1) * width + random.integers(0, width, count)
    with open(path, "wb") as file:
        numpy.save(file, random.permutation(nodes)[numpy.stack([producers, consumers], axis=1)])


def rustworkx_sort(edges: Any, nodes: int) -> Callable[[], Sized]:
    rustworkx = importlib.import_module("rustworkx")
    graph = rustworkx.PyDiGraph(node_count_hint=nodes, edge_count_hint=len(edges))
    graph.add_nodes_from([None] * nodes)
    for start in range(0, len(edges), PAIRS_AT_ONCE):
        graph.extend_from_edge_list(list(zip(*edges[start : start + PAIRS_AT_ONCE].T.tolist(), strict=True)))
    return lambda: rustworkx.topological_sort(graph)


def igraph_sort(edges: Any, nodes: int) -> Callable[[], Sized]:
    graph = importlib.import_module("igraph").Graph(n=nodes, edges=edges, directed=True)
    return lambda: graph.topological_sorting()


def time_sort(peer: str, path: str) -> None:
    edges = numpy.load(path)
    nodes = int(edges.max()) + 1
    sort = {"rustworkx": rustworkx_sort, "igraph": igraph_sort}[peer](edges, nodes)
    start = time.perf_counter()
    order = sort()
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "outcome": "ok" if len(order) == nodes else "incomplete"}))


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(int(sys.argv[2]), sys.argv[3])
    else:
        time_sort(sys.argv[1], sys.argv[2])
