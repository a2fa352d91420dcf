"""Says why an ONNX or TensorFlow model is refused or fails, and repairs what is safe to repair.

A model is a path, bytes, an open file, or a protobuf message such as a ModelProto or a GraphDef. A broken model gives
a report; only misuse (ValueError, TypeError) and failed input or output (OSError) raise.
"""

from . import records
from ._commands import blame, check, convert, diff, explain, extract, fix, info, sort
from ._files import ModelFile, Transfer
from ._native import version as _version
from ._pipeline import Pipeline, StepError
from ._reports import (
    BlameReport,
    CheckReport,
    ConvertReport,
    DiffReport,
    ExplainReport,
    ExtractReport,
    Finding,
    FixReport,
    InfoReport,
    ModelError,
    ModelReport,
    Report,
    SortReport,
)
from ._sources import Model
from ._toposort import CycleError, toposort
from .records import FindingCode as Code

__version__ = _version()

__all__ = [
    "BlameReport",
    "CheckReport",
    "Code",
    "ConvertReport",
    "CycleError",
    "DiffReport",
    "ExplainReport",
    "ExtractReport",
    "Finding",
    "FixReport",
    "InfoReport",
    "Model",
    "ModelError",
    "ModelFile",
    "ModelReport",
    "Pipeline",
    "Report",
    "SortReport",
    "StepError",
    "Transfer",
    "blame",
    "check",
    "convert",
    "diff",
    "explain",
    "extract",
    "fix",
    "info",
    "records",
    "sort",
    "toposort",
]
