"""Random GraphDefs that TensorFlow itself writes, with loops, conds and functions, and ways to break them."""

import functools
from random import Random

import tensorflow as tf
from google.protobuf import text_format

v1 = tf.compat.v1
tf.get_logger().setLevel("ERROR")


class Builder:
    """Every value is a float32[2]."""

    def __init__(self, random, with_frames):
        self.random = random
        self.with_frames = with_frames

    def step(self, visible, depth):
        pick, roll = self.random.choice, self.random.random()

        def inner(*own):
            return self.body([*visible, *own, *own], depth - 1)

        if roll < 0.17 and depth > 0:
            return v1.cond(tf.reduce_sum(pick(visible)) < 0.1, inner, inner)
        if roll < 0.34 and depth > 0:
            return v1.while_loop(lambda i, _: i < 2, lambda i, value: (i + 1, inner(value)), [0, pick(visible)])[1]
        if roll < 0.45 and depth > 0:
            inner_depth = 0 if self.with_frames else depth - 1
            return tf.function(lambda *own: self.body(list(own), inner_depth), autograph=False)(*visible[-2:])
        if roll < 0.6:
            return tf.constant([self.random.uniform(-1, 1) for _ in range(2)])
        if roll < 0.7:
            return tf.add_n(tf.split(tf.concat([pick(visible)] * 3, 0), 3))
        return pick([tf.add, tf.subtract, tf.multiply])(pick(visible), pick(visible))

    def body(self, visible, depth):
        made = []
        for _ in range(self.random.randint(1 + depth, 2 + depth)):
            made.append(self.step(visible + made, depth))
        with tf.control_dependencies([made[0].op]), v1.colocate_with(made[-1].op):
            # In pairs: AddN starts with whichever input's buffer is free, so a longer sum rounds by the schedule.
            return tf.sin(functools.reduce(lambda a, b: tf.add_n([a, b]), [*made, visible[-1]]))


@functools.cache
def sound_bytes(seed):
    with_frames = seed % 2 == 0
    (v1.disable_control_flow_v2 if with_frames else v1.enable_control_flow_v2)()
    try:
        with tf.Graph().as_default() as graph:
            x = v1.placeholder(tf.float32, [2], name="x")
            tf.identity(Builder(Random(seed), with_frames).body([x], 2), name="y")
    finally:
        v1.enable_control_flow_v2()
    return graph.as_graph_def().SerializeToString()


def sound_graph(seed):
    """Even seeds have Switch and Merge nodes. Odd ones have If and While nodes that call functions."""
    return v1.GraphDef.FromString(sound_bytes(seed))


def as_text(graph, random):
    options = {name: random.random() < 0.3 for name in ("pointy_brackets", "as_one_line", "force_colon")}
    return text_format.MessageToString(graph, **options).replace("\n", random.choice(["\n", "\r\n", " # note\n"]))


def bodies(graph):
    return [graph.node, *(function.node_def for function in graph.library.function)]


def any_body(graph, random):
    return graph.node if random.random() < 0.6 else random.choice([body for body in bodies(graph) if body])


# Faults that leave the meaning plain, so a repair has to give the sound graph's outputs.


def shuffle(graph, random):
    for body in bodies(graph):
        place = {node.name: random.random() for node in body}
        body.sort(key=lambda node: place[node.name])


def repeat_node(graph, random):
    body = any_body(graph, random)
    body.insert(random.randint(0, len(body)), v1.NodeDef.FromString(random.choice(body).SerializeToString()))


def put_control_first(graph, random):
    for node in graph.node:
        node.input.extend(["^x"] if node.name == "y" else [])
    for node in (node for body in bodies(graph) for node in body):
        node.input.sort(key=lambda name: not name.startswith("^"))


def colocate_with_nothing(graph, random):
    names = random.choice(any_body(graph, random)).attr["_class"].list.s
    names.insert(random.randint(0, len(names)), b"loc:@gone")


REPAIRABLE = [repeat_node, put_control_first, colocate_with_nothing]

# Edits that may give anything: a sound graph, a cycle, a missing name, a crossing of frames.


def add_control_edge(graph, random):
    body = any_body(graph, random)
    random.choice(body).input.append("^" + random.choice(body).name)


def rewire(graph, random):
    """Makes a node read what another one reads. The inputs of a Sin and an AddN all have one type."""
    readers = [node for node in any_body(graph, random) if node.op in ("Sin", "AddN") and node.input]
    if readers:
        random.choice(readers).input[0] = random.choice(readers).input[0]


def respell_input(graph, random):
    node = random.choice(any_body(graph, random))
    if node.input:
        slot = random.randrange(len(node.input))
        name = node.input[slot]
        node.input[slot] = random.choice([f"{name}:0", f"{name}:00", f"{name}:", f"{name} ", name.split(":")[0], ""])


def rename_node(graph, random):
    old = random.choice([node.name for node in graph.node if node.name not in ("x", "y")])
    new = random.choice(["_a", ".a", "a>b", "a>_b", "a b", "0", "a/", "-a", "é", random.choice(graph.node).name])
    for node in graph.node:
        node.name = new if node.name == old else node.name
        node.input[:] = [
            name.replace(old, new) if name.lstrip("^").split(":")[0] == old else name for name in node.input
        ]


def delete_node(graph, random):
    body = any_body(graph, random)
    del body[random.randrange(len(body))]


def repeat_function(graph, random):
    graph.library.function.extend(graph.library.function[:1])


ARBITRARY = [add_control_edge] * 3 + [rewire] * 2 + [respell_input, rename_node, delete_node, repeat_function]
