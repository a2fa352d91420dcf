"""Runs programs in turn, and takes their time and peak memory."""

import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

MOST_RUNS = 101
FEWEST_RUNS = 11
ENOUGH_S = 0.5
LONG_S, LONG_RUNS = 3, 3  # a peer that takes this long runs so many times, spread among the others' runs
VERY_LONG_S = 60  # and one that takes this long runs once


class ProgramError(Exception):
    """A program did not do the work that it is timed for."""


@dataclass(frozen=True)
class Program:
    label: str
    command: Sequence[str | Path]
    says: str = ""  # a pattern in its output, which shows that it did the work that it is timed for
    statuses: Sequence[int] = (0,)
    times_itself: bool = False  # it prints JSON with "seconds"
    remark: str = ""
    runs_once: bool = False  # it is a benchmark of its own, whose output is the result


@dataclass
class Result:
    program: Program
    times: list[float] = field(default_factory=list)
    mebibytes: float = 0
    output: str = ""  # the end of what it printed last

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    @property
    def is_long(self) -> bool:
        return self.program.times_itself and self.times[0] > LONG_S

    @property
    def is_settled(self) -> bool:
        if self.program.runs_once:
            return True
        if self.is_long:
            return len(self.times) >= LONG_RUNS or self.times[0] > VERY_LONG_S
        return len(self.times) >= MOST_RUNS or (len(self.times) >= FEWEST_RUNS and sum(self.times) > ENOUGH_S)

    def sits_out(self, turn: int) -> bool:
        return self.is_long and turn % (FEWEST_RUNS // LONG_RUNS + 1) != 0


Results = dict[str, dict[str, Result]]  # by case, then by label


def run_once(result: Result, scratch: Path, prefix: Sequence[str | Path] = ()) -> float:
    program = result.program
    for leftover in scratch.iterdir():
        leftover.unlink()
    os.sync()
    with open(scratch / "printed", "w+") as printed:
        start = time.perf_counter()
        status = subprocess.run([*prefix, *program.command], stdout=printed, cwd=scratch, check=False).returncode
        seconds = time.perf_counter() - start
        printed.seek(0)
        output = printed.read()
    result.output = output[-4000:]
    if status not in program.statuses or not re.search(program.says, output):
        command = " ".join(map(str, program.command))
        raise ProgramError(f"{program.label} exited {status} from {command}:\n{output[-600:]}")
    return float(json.loads(output)["seconds"]) if program.times_itself else seconds


def measure(programs: Sequence[Program], scratch: Path) -> dict[str, Result]:
    """The programs take turns, so that a slow spell of the machine falls on all of them."""
    results = [Result(program) for program in programs]
    for result in results:
        # A child's peak counts its parent's memory, so the parent has to be small. This run also fills the file cache.
        seconds = run_once(result, scratch, ["time", "--quiet", "--format=%M", "--output=peak"])
        result.mebibytes = int((scratch / "peak").read_text()) / 1024
        if result.program.times_itself:
            result.times.append(seconds)
    turn = 0
    while waiting := [result for result in results if not result.is_settled]:
        turn += 1
        for result in waiting:
            if not result.sits_out(turn):
                result.times.append(run_once(result, scratch))
    return {result.program.label: result for result in results}
