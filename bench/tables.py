"""The results as Markdown."""

import json
import math
from collections.abc import Iterable, Sequence

from cases import FIX, NATIVE, PAGE, TENTH
from corners import CORNERS
from measure import Result, Results


def rounded(figure: float) -> str:
    """To three significant digits."""
    places = 2 - math.floor(math.log10(figure))
    return f"{round(figure, places):,.{max(places, 0)}f}"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(seconds * 1000)} ms"


def table(header: Sequence[str], alignment: str, rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    rule = "|" + "".join("---:|" if side == "r" else "---|" for side in alignment)
    return "\n".join([lines[0], rule, *lines[1:]]) if len(lines) > 1 else ""


def program_row(result: Result, native: Result) -> list[str]:
    label, remark, memory = result.program.label, result.program.remark, f"{result.mebibytes:,.0f} MiB"
    if label == PAGE:  # its memory is in Chromium's processes
        remark, memory = f"longest stall {duration(json.loads(result.output)['stall_seconds'])}", ""
    spread = f"{(max(result.times) - min(result.times)) / result.seconds:.0%} of {len(result.times)}"
    spread = spread if len(result.times) > 1 else "one run"
    ratio = "" if result is native else rounded(result.seconds / native.seconds) + "×"
    return [f"{label} ({remark})" if remark else label, duration(result.seconds), ratio, memory, spread]


def comparisons(results: Results) -> str:
    rows = [
        [f"`{name}`" if label == NATIVE else "", *program_row(result, case[NATIVE])]
        for name, case in results.items()
        for label, result in case.items()
    ]
    return table(("Work", "Program", "Time", "Over unknot's", "Peak memory", "Spread of runs"), "llrrrr", rows)


def corners(results: Results) -> str:
    def cells(result: Result) -> list[str]:
        return [duration(result.seconds), f"{result.mebibytes:,.0f} MiB"]

    rows = [
        [
            CORNERS[name].title.format(CORNERS[name].size),
            *cells(case[NATIVE]),
            f"{case[NATIVE].seconds / case[TENTH].seconds:.1f}×",
            *cells(case[FIX]),
        ]
        for name, case in results.items()
    ]
    return table(("Model", "`check`", "Memory", "Growth", "`fix`", "Memory"), "lrrrrr", rows)


def section(part: str, results: Results) -> str:
    if part in ("remote", "edits", "backends"):  # they print their own tables
        return results[part][NATIVE].output.strip()
    return corners(results) if part == "corners" else comparisons(results)
