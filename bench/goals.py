"""The figures that unknot sets out to reach."""

import gzip
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cases import CHECKER, COPY, LIBRARY, NATIVE, ONNX_IR, PAGE, ROOT, TENSORFLOW, TOPOSORT, WASM
from measure import Result

Results = dict[str, dict[str, Result]]  # by case, then by label
Figure = Callable[[Results], float]


class Goal(NamedTuple):
    title: str
    figure: Figure
    unit: str
    least: float | None = None
    most: float | None = None

    def is_met_by(self, figure: float) -> bool:
        return (self.least is None or figure >= self.least) and (self.most is None or figure <= self.most)


def seconds(case: str, label: str = NATIVE) -> Figure:
    return lambda results: results[case][label].seconds


def memory(case: str) -> Figure:
    return lambda results: results[case][NATIVE].mebibytes


def ratio(above: Figure, below: Figure) -> Figure:
    return lambda results: above(results) / below(results)


def times(case: str, above: str, below: str = NATIVE) -> Figure:
    return ratio(seconds(case, above), seconds(case, below))


def edit_ratio(results: Results) -> float:
    return float(results["edits"][NATIVE].output.split("ratio:")[1])


def gzipped(path: str) -> Figure:
    return lambda _: len(gzip.compress((ROOT / path).read_bytes())) / 1000


SMALL, LARGE, CYCLIC = "check-100k.onnx", "check-1m.onnx", "check-1m-cyclic.onnx"
SMALL_TF, LARGE_TF = "check-100k.pb", "check-1m.pb"
HEAVY, HEAVY_FIX = "check-weights-1.5g.onnx", "fix-weights-1.5g.onnx"

GOALS = [
    Goal("`check 1m.onnx`: speed over onnx.checker", times(LARGE, CHECKER), "×", least=20),
    Goal("The same, the further aim", times(LARGE, CHECKER), "×", least=40),
    Goal("`check 1m.onnx`: memory", memory(LARGE), " MiB", most=300),
    Goal("`check 1m-cyclic.onnx`: time over the sound model's", ratio(seconds(CYCLIC), seconds(LARGE)), "×", most=2),
    Goal("`check 100k.pb`: speed over TensorFlow's importer", times(SMALL_TF, TENSORFLOW), "×", least=100),
    Goal("`check weights-1.5g.onnx`: speed over onnx.checker", times(HEAVY, CHECKER), "×", least=500),
    Goal("`check weights-1.5g.onnx`: memory", memory(HEAVY), " MiB", most=32),
    Goal("`fix 100k-shuffled.onnx`: speed over onnx_ir", times("fix-100k-shuffled.onnx", ONNX_IR), "×", least=40),
    Goal("`fix weights-1.5g.onnx`: time over `cp`'s", times(HEAVY_FIX, NATIVE, COPY), "×", most=1.3),
    Goal("`fix weights-1.5g.onnx`: memory", memory(HEAVY_FIX), " MiB", most=64),
    Goal("Ten times the ONNX nodes: time", ratio(seconds(LARGE), seconds(SMALL)), "×", most=14),
    Goal("Ten times the ONNX nodes: memory", ratio(memory(LARGE), memory(SMALL)), "×", most=11),
    Goal("Ten times the TensorFlow nodes: time", ratio(seconds(LARGE_TF), seconds(SMALL_TF)), "×", most=14),
    Goal("Ten times the TensorFlow nodes: memory", ratio(memory(LARGE_TF), memory(SMALL_TF)), "×", most=11),
    Goal("`1m.onnx` in the JS API: time over the native one", times(LARGE, LIBRARY), "×", most=2),
    Goal("`1m.onnx` in the npm bin: time over the native one", times(LARGE, WASM), "×", most=2),
    Goal("`1m.onnx` in the JS API: speed over onnx-proto + toposort", times(LARGE, TOPOSORT, LIBRARY), "×", least=10),
    Goal("`weights-1.5g.onnx` in the page: time to the verdict", seconds(HEAVY, PAGE), " s", most=2),
    Goal("`1m-cyclic.onnx` in the page: time to the verdict", seconds(CYCLIC, PAGE), " s", most=5),
    Goal("The editable graph: speed over sorting after each edit", edit_ratio, "×", least=100),
    Goal("The library's WebAssembly, gzipped", gzipped("npm/dist/unknot.wasm"), " KB", most=150),
    Goal("The page, gzipped", gzipped("web/dist/index.html"), " KB", most=400),
]


def measured_goals(results: Results) -> Iterator[tuple[Goal, float]]:
    for goal in GOALS:
        try:
            yield goal, goal.figure(results)
        except (KeyError, FileNotFoundError):
            continue  # its case was not chosen, or its part is not built
