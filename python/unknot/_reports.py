"""Reports as Python objects. Each holds its JSON, and the library makes every other form from that."""

from __future__ import annotations

import html
import json
import re
from ctypes import c_size_t, c_void_p
from functools import cached_property
from typing import Any, Generic, Literal, NoReturn, TypeVar

from . import _fields as fields
from . import _native as native
from ._files import Transfer
from .records import Verdict

Format = Literal["text", "color", "json", "dot", "markdown", "github", "sarif", "concise", "junit"]
M_co = TypeVar("M_co", covariant=True)

# By terminal code. The colours can be read on light and dark themes.
_STYLES = {
    "1": "font-weight:bold",
    "2": "opacity:.7",
    "31": "color:#e0443e",
    "32": "color:#2a9147",
    "33": "color:#b07c00",
    "34": "color:#3b7ddd",
}


class Finding(fields.FindingFields):
    """One fault. `details` has all of its JSON."""

    def __init__(self, details: dict[str, Any]) -> None:
        self._data = self.details = details

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Finding) and self.details == other.details

    def __repr__(self) -> str:
        return f"<Finding {self.number}. {self.severity}[{self.code}]: {self.message}>"


class Report:
    """The result of a command. `print` gives the command line's text, and `report[key]` any field of its JSON."""

    transfer: Transfer | None = None
    """What was read, if a model was an open file."""

    def __init__(self, handle: c_void_p) -> None:
        self._json = native.create_text(native.library.unknot_report_render, handle, native.FORMATS["json"])
        self.exit_status: int = native.library.unknot_report_exit_status(handle)

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.to_dict()

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def __bool__(self) -> bool:
        return self.ok

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_data", "findings")}

    @property
    def verdict(self) -> Verdict:
        verdict: Verdict = self._data.get("verdict", "ok")
        return verdict

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return self.verdict == "ok"

    @property
    def summary(self) -> str:
        return str(self._data.get("summary", ""))

    @cached_property
    def findings(self) -> list[Finding]:
        return [Finding(finding) for finding in self._data.get("findings", [])]

    def raise_for_errors(self) -> None:
        """Raises ModelError unless the report is `ok`."""
        if not self.ok:
            raise ModelError(self)

    def to_json(self) -> str:
        return self._json.decode()

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(self._json)
        return data

    def render(self, format: Format = "text") -> str:
        if format not in native.FORMATS:
            raise ValueError(f"format must be one of {', '.join(native.FORMATS)}, not {format!r}")
        render = native.library.unknot_json_render
        return native.create_text(render, self._json, c_size_t(len(self._json)), native.FORMATS[format]).decode()

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        def open_or_close(match: re.Match[str]) -> str:
            styles = [_STYLES[code] for code in match[1].split(";") if code in _STYLES]
            return "</span>" if match[1] == "0" else f'<span style="{";".join(styles)}">'

        text = re.sub(r"\x1b\[([0-9;]+)m", open_or_close, html.escape(self.render("color")))
        return f'<pre style="white-space:pre-wrap">{text}</pre>'


class CheckReport(Report, fields.CheckFields):
    @property
    def ok(self) -> bool:
        """Whether there is no error, and after a strict check, no warning."""
        return self.exit_status == 0


class InfoReport(Report, fields.InfoFields):
    pass


class DiffReport(Report, fields.DiffFields):
    @property
    def ok(self) -> bool:
        """Whether both are models, and no difference was found."""
        return self.exit_status == 0

    def __bool__(self) -> NoReturn:
        raise TypeError("a diff is neither true nor false: test its `ok`, which means no difference, or its `result`")


class BlameReport(Report, fields.BlameFields):
    pass


class ExplainReport(Report, fields.ExplainFields):
    pass


class ModelReport(Report, Generic[M_co]):
    """The result of a command that makes a model. `model` is None if none could be made, or it went to `output`."""

    def __init__(self, handle: c_void_p, model: M_co) -> None:
        super().__init__(handle)
        self.model = model


class FixReport(ModelReport[M_co], fields.FixFields):
    pass


class SortReport(ModelReport[M_co], fields.SortFields):
    pass


class ConvertReport(ModelReport[M_co], fields.ConvertFields):
    data: bytes | None = None
    """The side file that `external_data` asks for, which belongs beside `model`. None if no weight is large enough."""


class ExtractReport(ModelReport[M_co], fields.ExtractFields):
    pass


class ModelError(Exception):
    """A model has errors. The message is the text of `report`."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report
