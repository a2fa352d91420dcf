"""The comparisons with peers as an SVG bar chart. Each group has a linear scale of its own."""

from html import escape

from cases import LIBRARY, NATIVE, PAGE
from measure import Results
from tables import duration

SHOWN = (
    "check 1m.onnx",
    "check 1m.onnx --only structure",
    "check 100k-bert.onnx",
    "info 100k-export.onnx --values",
    "check weights-1.5g.onnx",
    "check 100k.pb",
    "fix 100k-shuffled.onnx",
)
WIDTH, BAR_START, LONGEST_BAR, ROW = 780, 200, 420, 22
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title { font: 600 13px ui-monospace, monospace }
.page { fill: #fff } .ours { fill: #0969da } .peer { fill: #8c959f }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .page { fill: #0d1117 } .ours { fill: #4493f8 } }
"""


def chart(results: Results) -> str:
    shapes, y = [], 0
    for case in (case for case in SHOWN if case in results):
        bars = {label: result for label, result in results[case].items() if label not in (LIBRARY, PAGE)}
        longest = max(result.seconds for result in bars.values())
        y += ROW + 6
        shapes.append(f'<text class="title" x="12" y="{y}">{case}</text>')
        for label, result in bars.items():
            y += ROW
            width = max(1.5, LONGEST_BAR * result.seconds / longest)
            kind = "ours" if label.startswith(NATIVE) else "peer"
            figures = f"{duration(result.seconds)}, {result.mebibytes:,.0f} MiB"
            shapes += [
                f'<text x="{BAR_START - 8}" y="{y}" text-anchor="end">{escape(label)}</text>',
                f'<rect class="{kind}" x="{BAR_START}" y="{y - 12}" width="{width:.1f}" height="15"/>',
                f'<text x="{BAR_START + width + 8:.1f}" y="{y}">{figures}</text>',
            ]
    size = f'width="{WIDTH}" height="{y + ROW}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {y + ROW}" role="img">',
        "<title>Time and peak memory of unknot and its peers. Shorter is better.</title>",
        f"<style>{STYLE}</style>",
        f'<rect class="page" {size}/>',
        *shapes,
        "</svg>\n",
    ]
    return "\n".join(lines)
