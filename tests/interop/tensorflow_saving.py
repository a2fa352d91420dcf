"""Writes what this Python's TensorFlow makes of the sound programs: every kind of file, and Grappler's dumps.

usage: tensorflow_saving.py FOLDER
"""

import os
import sys
from pathlib import Path
from unittest import mock


def save_session(program, with_frames, folder):
    from tensorflow_programs import IS_V1, build, v1

    graph, x, y = build(program, with_frames)
    with graph.as_default(), v1.Session() as session:
        session.run(v1.global_variables_initializer())
        v1.saved_model.simple_save(session, str(folder / "saved"), {"x": x}, {"y": y})
        v1.train.export_meta_graph(str(folder / "graph.meta"), strip_default_attrs=True)
        v1.train.export_meta_graph(str(folder / "meta.pbtxt"), as_text=True)
        if program.__name__ == "convolutions":
            frozen = v1.graph_util.convert_variables_to_constants(session, graph.as_graph_def(), [y.op.name])
            (folder / "frozen.pb").write_bytes(frozen.SerializeToString())
        feed = {"convolutions": [[[[0, 1]] * 8] * 8], "recurrence": [1], "functions": [1] * 4}.get(program.__name__)
        if feed and (with_frames or not IS_V1):
            metadata = v1.RunMetadata()
            session.run(y, {x: feed}, v1.RunOptions(output_partition_graphs=True), metadata)
            (folder / "partition.pb").write_bytes(metadata.partition_graphs[0].SerializeToString())


def save_module(folder):
    """Variables in two shards, a table from an asset, control flow and a gradient."""
    import tensorflow as tf

    (folder / "words.txt").write_text("a\nb\n")
    module, index = tf.Module(), tf.lookup.TextFileIndex
    words = tf.lookup.TextFileInitializer(
        str(folder / "words.txt"), tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER
    )
    module.table = tf.lookup.StaticHashTable(words, 0)
    module.rows, module.spare = tf.Variable(tf.ones([2, 300])), [tf.Variable([1.0] * 9) for _ in range(3)]

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def serve(text):
        with tf.GradientTape() as tape:
            rows = tf.map_fn(tf.sin, tf.gather(module.rows, module.table.lookup(text)))
            y = tf.switch_case(tf.size(text), [lambda: rows, lambda: -rows])
        return {"y": y, "gradient": tf.convert_to_tensor(tape.gradient(y, module.rows))}

    module.serve = serve
    options = tf.saved_model.SaveOptions(experimental_sharding_callback=tf.train.experimental.MaxShardSizePolicy(2000))
    # conda-forge's build crashes while it fingerprints, and nothing needs a fingerprint.
    with mock.patch("tensorflow.python.saved_model.fingerprinting_utils.write_fingerprint"):
        tf.saved_model.save(module, str(folder / "module"), serve, options)
    serve(["a"])


def main(folder):
    os.environ.update(TF_DUMP_GRAPH_PREFIX=str(folder / "dumps"), TF_CPP_VMODULE="meta_optimizer=4")
    from tensorflow_programs import IS_V1, PROGRAMS

    if not IS_V1:
        save_module(folder)
    for program in PROGRAMS:
        for with_frames in [True] if IS_V1 else [True, False]:
            place = folder / f"{program.__name__}-{int(with_frames)}"
            place.mkdir()
            save_session(program, with_frames, place)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
