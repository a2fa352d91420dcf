"""Prints the op registry of this Python's TensorFlow as JSON. It runs on Python 3.6 too."""

import json
import sys
from pathlib import Path
from typing import Any

import tensorflow as tf
from google.protobuf import json_format
from tensorflow.core.framework import op_def_pb2


def registry() -> Any:
    if tf.__version__.startswith("1."):
        from tensorflow.python import pywrap_tensorflow as c_api
    else:
        from tensorflow.python.client import pywrap_tf_session as c_api
    return op_def_pb2.OpList.FromString(c_api.TF_GetBuffer(c_api.TF_GetAllOpList()))


def contrib_names() -> Any:
    """The operators of tf.contrib, which are registered only when their library is loaded."""
    before = {op.name for op in registry().op}
    for library in sorted(Path(tf.__file__).parent.glob("contrib/**/*.so")):
        try:
            tf.load_op_library(str(library))
        except tf.errors.OpError as error:
            print(f"passing over {library.name}: {error.message}", file=sys.stderr)
    return sorted({op.name for op in registry().op} - before)


if __name__ == "__main__":
    ops = json_format.MessageToDict(registry(), preserving_proto_field_name=True)["op"]
    json.dump({"version": tf.__version__, "ops": ops, "contrib": contrib_names()}, sys.stdout)
