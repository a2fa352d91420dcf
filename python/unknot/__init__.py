"""Says why an ONNX or TensorFlow model is refused or fails, and repairs what is safe to repair.

A model is a path, bytes, or a protobuf message such as a ModelProto or a GraphDef. A broken model gives a report;
only misuse (ValueError, TypeError) and failed input or output (OSError) raise.
"""

from ._codes import Code
from ._commands import blame, check, diff, explain, extract, fix, info, sort
from ._native import version as _version
from ._pipeline import Pipeline, StepError
from ._reports import BlameReport, Finding, ModelError, ModelReport, Report
from ._sources import Model
from ._toposort import CycleError, toposort

__version__ = _version()

__all__ = [
    "BlameReport",
    "Code",
    "CycleError",
    "Finding",
    "Model",
    "ModelError",
    "ModelReport",
    "Pipeline",
    "Report",
    "StepError",
    "blame",
    "check",
    "diff",
    "explain",
    "extract",
    "fix",
    "info",
    "sort",
    "toposort",
]
