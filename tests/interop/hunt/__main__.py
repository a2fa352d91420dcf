"""Tries a range of seeds, and says what was covered and what differed.

    python -m hunt build/libunknot.so 0 100000 --keep FOLDER

UNKNOT is the shared library, or a command line. FOLDER gets the models that differ, and a line in progress.jsonl for
each batch. A later run with that folder goes on where this one stopped.
"""

import argparse
import json
import multiprocessing
import sys
from collections import Counter
from pathlib import Path

from .conversions import try_convert
from .tools import as_flags, tool
from .trial import running_reference, trial

BATCH = 500
PATIENCE_S = 120


def work(arguments, seeds, pipe):
    unknot = tool(arguments.unknot)
    for seed in seeds:
        outcome = trial(unknot, seed, [] if arguments.only_fix else [try_convert])
        lines = []
        for it in outcome.differences[:1]:
            lines.append(f"{seed}: {it.command} {' '.join(as_flags(it.options))} {it.faults}: {it.what}")
            (arguments.keep / f"{seed}.onnx").write_bytes(it.given)
            (arguments.keep / f"{seed}.written.onnx").write_bytes(it.written)
        pipe.send((outcome.counts, lines))


def run_batch(arguments, seeds):
    """In a process of its own, so that a seed that crashes or hangs it costs only itself."""
    counts, lines, left = Counter(), [], list(seeds)
    while left:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        worker = multiprocessing.get_context("fork").Process(target=work, args=(arguments, left, theirs))
        worker.start()
        theirs.close()
        try:
            while left and ours.poll(PATIENCE_S):
                more_counts, more_lines = ours.recv()
                counts.update(more_counts)
                lines += more_lines
                left.pop(0)
        except EOFError:
            worker.join()
        worker.kill()
        worker.join()
        if worker.exitcode > 0:
            sys.exit(f"The hunt itself failed at seed {left[0]}.")
        if left and running_reference.value:
            counts["sound models that crash ONNX Runtime"] += 1
            running_reference.value = False
            left.pop(0)
        elif left:
            lines.append(f"{left.pop(0)}: the trial crashed or hung")
    return {"seeds": [seeds.start, seeds.stop], "counts": counts, "differences": lines}


def main():
    parser = argparse.ArgumentParser("hunt", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("unknot", metavar="UNKNOT")
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int)
    parser.add_argument("--keep", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--only-fix", action="store_true", help="leave convert out")
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)
    progress = arguments.keep / "progress.jsonl"
    earlier = map(json.loads, progress.read_text().splitlines()) if progress.exists() else []
    done, counts, found = {tuple(batch["seeds"]): batch for batch in earlier}, Counter(), 0
    for start in range(arguments.first, arguments.end, BATCH):
        seeds = range(start, min(start + BATCH, arguments.end))
        batch = done.get((seeds.start, seeds.stop))
        if batch is None:
            batch = run_batch(arguments, seeds)
            with progress.open("a") as file:
                print(json.dumps(batch), file=file)
        counts.update(batch["counts"])
        found += len(batch["differences"])
        print(*batch["differences"], sep="\n", end="\n" if batch["differences"] else "", flush=True)
    print(*(f"{count:9,} {what}" for what, count in sorted(counts.items())), f"{found:9,} differences", sep="\n")
    return int(found > 0)


sys.exit(main())
