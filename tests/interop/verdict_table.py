"""Prints docs/peers.md: what each peer, and unknot, says about the cyclic, unsorted and undefined fixtures."""

import re
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import onnxruntime
import peers
from support import FIXTURES, cases, unknot

FAULTS = {"Cycles": {"cycle"}, "Wrong order": {"out-of-order"}, "Missing names": {"undefined-input", "undefined-output"}}
LONGEST = 130
# Status codes, the file's path and places in the peer's own source, which say nothing of the model.
PREAMBLE = re.compile(
    r"^.*(failed:|: FAIL :|INVALID_\w+ :|This is an invalid model\.( Error:)?|\.cc:\d+ .*?\(\)( const)?) ?", re.DOTALL
)

INTRODUCTION = f"""# What other tools say

Each row is a model in [`tests/fixtures`](../tests/fixtures), with unknot's first finding beside each peer's answer. The
peers' status codes are left out, and messages are cut at {LONGEST} characters.
`tests/interop/run --table > docs/peers.md` writes this page.

TensorFlow 2's loader accepts `saved_model_missing_tensor` because it does not use the stored signatures. A session that
fetches the signature's output fails.
"""

Peer = Callable[[Path], peers.Answer]


def by_path(work: Callable[[str], Any]) -> Peer:
    return lambda path: peers.ask(work, str(path))


def tensorflow(path: Path) -> peers.Answer:
    if path.is_dir():
        return peers.ask(peers.tensorflow_load, str(path))
    return peers.ask(peers.tensorflow_import, path.read_text() if path.suffix == ".pbtxt" else path.read_bytes())


FORMATS: dict[str, dict[str, Peer]] = {
    "ONNX": {
        f"onnx.checker {version('onnx')}": by_path(peers.onnx_checker),
        f"ONNX Runtime {onnxruntime.__version__}": by_path(peers.onnxruntime_load),
        f"onnx_ir {version('onnx_ir')}, sorting": by_path(peers.onnx_ir_sort),
    },
    "TensorFlow": {f"TensorFlow {version('tensorflow')}, importing or loading": tensorflow},
}


def cell(message: str) -> str:
    line = " ".join(message.split())
    line = line if len(line) <= LONGEST else line[:LONGEST].rstrip() + "…"
    return re.sub(r"[\\|<>*`\[\]]|(?<!\w)_|_(?!\w)", r"\\\g<0>", "".join(c if c.isprintable() else "?" for c in line))


def peer_cell(answer: peers.Answer) -> str:
    return "*accepts*" if answer.refusal is None else cell(PREAMBLE.sub("", answer.refusal))


def unknot_cell(path: Path, codes: set[str]) -> str:
    finding = next(finding for finding in unknot("check", path)["findings"] if finding["code"] in codes)
    walk = [step["from"] for step in finding.get("path", [])]
    text = finding["message"] + (": " + " → ".join([*walk, walk[0]]) if walk else "")
    return f"{finding['severity']} `{finding['code']}`: {cell(text)}"


def lines() -> Iterator[str]:
    yield INTRODUCTION
    for name, tools in FORMATS.items():
        yield f"## {name}\n"
        for title, codes in FAULTS.items():
            yield f"### {title}\n"
            yield f"| Fixture | unknot | {' | '.join(tools)} |"
            yield "|---" * (2 + len(tools)) + "|"
            for case in cases(name.lower()):
                found = set(case["errors"] or case["warnings"])
                if found and found <= codes:
                    path = FIXTURES / name.lower() / case["file"]
                    said = [unknot_cell(path, codes), *(peer_cell(peer(path)) for peer in tools.values())]
                    yield f"| `{case['file']}` | {' | '.join(said)} |"
            yield ""


if __name__ == "__main__":
    print("\n".join(lines()).rstrip())
