"""What counts as a model, and how the library gets at its bytes."""

from __future__ import annotations

import os
from contextlib import ExitStack
from typing import Any, Protocol, Union, runtime_checkable

from . import _native as native
from ._files import FileInStorage, ModelFile, SeekableFile, name_of_file


class Message(Protocol):
    """A protobuf message."""

    def SerializeToString(self) -> bytes: ...


@runtime_checkable
class ParsableMessage(Message, Protocol):
    """One that a result can be parsed into."""

    def ParseFromString(self, serialized: bytes, /) -> object: ...


Path = Union[str, "os.PathLike[str]"]
Stored = Union[Path, bytes, bytearray, memoryview, SeekableFile, FileInStorage, ModelFile]
Model = Union[Stored, Message]

_PROTOBUF_LIMIT = 2**31 - 1
_TOO_LARGE = (
    "protobuf cannot serialize a message of more than 2 GB. Save the model with "
    'onnx.save(model, "model.onnx", save_as_external_data=True) and pass that path; unknot does not read the weights'
)


def is_message(model: object) -> bool:
    return hasattr(model, "SerializeToString")


def encode_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"{path!r} holds a NUL")
    return encoded


def name_of(model: Model, otherwise: str | None = None) -> str:
    if isinstance(model, (str, os.PathLike)):
        return os.fsdecode(model)
    if isinstance(model, ModelFile):
        return model.name or name_of(model.file, otherwise)
    return (not is_message(model) and name_of_file(model)) or otherwise or f"<{type(model).__name__}>"


def to_bytes(model: Any) -> bytes:
    if isinstance(model, (bytes, bytearray, memoryview)):
        return bytes(model)
    if not is_message(model):
        raise TypeError(f"expected a path, bytes, or a message with SerializeToString, not {type(model).__name__}")
    try:
        data: bytes = model.SerializeToString()
    except Exception as error:
        # Each implementation of protobuf has its own way to refuse a large message.
        if type(error).__name__ == "EncodeError" or (isinstance(error, ValueError) and "2GB" in str(error)):
            raise ValueError(f"{error}. Most likely, {_TOO_LARGE}") from error
        raise
    if len(data) > _PROTOBUF_LIMIT:
        raise ValueError(_TOO_LARGE)
    return data


def open_source(model: Model, cleanup: ExitStack) -> native.Source:
    """A path, bytes or a message as a source, which is valid until `cleanup` closes."""
    if not isinstance(model, (str, os.PathLike)):
        data = to_bytes(model)
        return native.Source(bytes=data, length=len(data))
    os.stat(model)  # raises the exact kind of OSError, which the library does not tell
    file = native.create(native.library.unknot_file_open, encode_path(model))
    cleanup.callback(native.library.unknot_file_close, file)
    return native.Source.from_buffer_copy(native.library.unknot_file_source(file).contents)
