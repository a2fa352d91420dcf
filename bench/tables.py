"""The results as Markdown."""

import json
import math
from collections.abc import Iterable, Sequence

from cases import CASES, FIX, FIX_TENTH, NATIVE, PAGE, TENTH, WASM
from corners import CORNERS
from goals import Results, measured_goals
from measure import Result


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


def goals(results: Results) -> str:
    rows = [
        (
            goal.title,
            f"≥ {goal.least}{goal.unit}" if goal.least else f"≤ {goal.most}{goal.unit}",
            rounded(figure) + goal.unit,
            "met" if goal.is_met_by(figure) else "**missed**",
        )
        for goal, figure in measured_goals(results)
    ]
    return table(("Figure", "Goal", "Measured", ""), "lrrl", rows)


def program_row(result: Result, native: Result) -> list[str]:
    label, remark, memory = result.program.label, result.program.remark, f"{result.mebibytes:,.0f} MiB"
    if label == PAGE:  # its memory is in Chromium's processes
        remark, memory = f"longest stall {duration(json.loads(result.output)['stall_seconds'])}", ""
    spread = f"{(max(result.times) - min(result.times)) / result.seconds:.0%} of {len(result.times)}"
    ratio = "" if result is native else rounded(result.seconds / native.seconds) + "×"
    return [f"{label} ({remark})" if remark else label, duration(result.seconds), ratio, memory, spread]


def comparisons(results: Results) -> str:
    rows = [
        [f"`{case.command} {case.model}`" if label == NATIVE else "", *program_row(result, results[case.name][NATIVE])]
        for case in CASES
        for label, result in results.get(case.name, {}).items()
    ]
    return table(("Work", "Program", "Time", "Over unknot's", "Peak memory", "Spread of runs"), "llrrrr", rows)


def corners(results: Results) -> str:
    def cells(full: Result, tenth: Result) -> list[str]:
        return [duration(full.seconds), f"{full.seconds / tenth.seconds:.1f}×", f"{full.mebibytes:,.0f} MiB"]

    rows = [
        [
            corner.title.format(corner.size),
            *cells(case[NATIVE], case[TENTH]),
            *cells(case[FIX], case[FIX_TENTH]),
            duration(case[WASM].seconds),
        ]
        for name, corner in CORNERS.items()
        if (case := results.get(f"corner-{name}"))
    ]
    header = ("Model", "`check`", "Growth", "Memory", "`fix`", "Growth", "Memory", "`check`, npm bin")
    return table(header, "lrrrrrrr", rows)


def sections(results: Results) -> dict[str, str]:
    found = {"goals": goals(results), "comparisons": comparisons(results), "corners": corners(results)}
    for name in ("edits", "backends"):
        if name in results:
            found[name] = f"```\n{results[name][NATIVE].output.strip()}\n```"
    return {name: text for name, text in found.items() if text}
