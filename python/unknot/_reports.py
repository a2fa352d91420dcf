"""Reports as Python objects. Each holds its JSON, and the library makes every other form from that."""

from __future__ import annotations

import html
import json
import re
from ctypes import c_size_t, c_void_p
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from . import _native as native
from ._codes import Code
from ._options import choice

Verdict = Literal["ok", "unsorted", "invalid", "unreadable"]
Format = Literal["text", "color", "json", "dot", "markdown", "github", "sarif", "concise", "junit"]
M = TypeVar("M")

# By terminal code. The colours can be read on light and dark themes.
_STYLES = {
    "1": "font-weight:bold",
    "2": "opacity:.7",
    "31": "color:#e0443e",
    "32": "color:#2a9147",
    "33": "color:#b07c00",
    "34": "color:#3b7ddd",
}


@dataclass(frozen=True)
class Finding:
    """One fault. `details` has all of its JSON."""

    number: int
    code: Code
    severity: Literal["error", "warning", "note"]
    message: str
    help: str
    notes: list[str]
    graph: str
    nodes: list[str]
    fixable: bool
    details: dict[str, Any] = field(repr=False)

    @classmethod
    def _from_json(cls, data: dict[str, Any]) -> Finding:
        return cls(
            data["number"],
            data["code"],
            data["severity"],
            data["message"],
            data.get("help", ""),
            data.get("notes", []),
            data.get("graph", ""),
            data.get("nodes", []),
            data.get("fixable", False),
            data,
        )


class Report:
    """The result of a command. `print` gives the command line's text, and `report[key]` any field of its JSON."""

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

    @property
    def verdict(self) -> Verdict:
        verdict: Verdict = self._data.get("verdict", "ok")
        return verdict

    @property
    def ok(self) -> bool:
        """Whether there is no error, and after a strict check, no warning."""
        return self.verdict == "ok" and (self["command"] != "check" or self.exit_status == 0)

    @property
    def summary(self) -> str:
        return str(self._data.get("summary", ""))

    @cached_property
    def findings(self) -> list[Finding]:
        return [Finding._from_json(finding) for finding in self._data.get("findings", [])]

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
        number = choice("format", format, native.FORMATS)
        render = native.library.unknot_json_render
        return native.create_text(render, self._json, c_size_t(len(self._json)), number).decode()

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


class ModelReport(Report, Generic[M]):
    """The result of fix, sort or extract. `model` is None if there was nothing to write, or it went to `output`."""

    def __init__(self, handle: c_void_p, model: M | None) -> None:
        super().__init__(handle)
        self.model = model

    @property
    def changes(self) -> list[dict[str, Any]]:
        return list(self._data.get("changes", []))

    @property
    def order(self) -> list[str] | None:
        """After sort, the main graph's nodes."""
        return self._data.get("order")


class BlameReport(Report):
    @property
    def first_bad(self) -> str | None:
        """The name of the first stage that brings a new error."""
        return self._data.get("first_bad")


class ModelError(Exception):
    """A model has errors. The message is the text of `report`."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report
