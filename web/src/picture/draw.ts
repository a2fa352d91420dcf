// Turns a drawing into SVG elements.
import { svg } from "../dom.js";
import type { Drawing, Line, LinkKind, Point, Rectangle } from "../protocol.js";
import { BOX_TAB, FONTS, heightOf } from "./metrics.js";

type PlacedVertex = Drawing["vertices"][number];
type PlacedLink = Drawing["links"][number];

const ARROW = "M0 0L-9 4.2L-9-4.2Z";
/** Each has its tip at the origin, and points along x. */
const HEADS: Record<LinkKind, string> = {
  data: ARROW,
  control: "M0 0a4 4 0 1 0-8 0a4 4 0 1 0 8 0",
  capture: "M0 0L-6 4.2L-12 0L-6-4.2Z",
  "loop-back": "M0 0L-7 4.2L-7 0L-14 4.2L-14-4.2L-7 0L-7-4.2Z",
  call: ARROW,
  inside: ARROW,
  relation: "",
};

const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(" ");
const round = (value: number) => Math.round(value * 10) / 10;
const pair = ({ x, y }: Point) => `${round(x)} ${round(y)}`;
const between = (a: Point, b: Point, share: number) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

function frame({ x, y, width, height }: Rectangle, radius: number, name?: string): SVGRectElement {
  return svg("rect", { class: name, x: round(x), y: round(y), width: round(width), height: round(height), rx: radius });
}

function text(area: Rectangle, lines: readonly Line[]): SVGTextElement[] {
  let top = area.y + (area.height - heightOf(lines)) / 2;
  return lines.map(({ text: words, style, suffix }) => {
    const { family, size, weight, height } = FONTS[style];
    const y = round(top + height / 2 + size * 0.35);
    top += height;
    const font = { "font-family": family, "font-size": size, "font-weight": weight };

    return svg(
      "text",
      { class: style, x: round(area.x + area.width / 2), y, "text-anchor": "middle", ...font },
      words,
      suffix && svg("tspan", { class: "index", dx: 6, "font-weight": 400, "font-size": 11 }, suffix),
    );
  });
}

/** Follows the points, and rounds each corner. */
function curve(points: readonly Point[]): string {
  const corners = points.slice(1, -1).map((point, i) => {
    const [before, after] = [points[i], points[i + 2]];
    return `L${pair(between(point, before, 0.5))}Q${pair(point)} ${pair(between(point, after, 0.5))}`;
  });
  return `M${pair(points[0])}${corners.join("")}L${pair(points[points.length - 1])}`;
}

export type Stroke = Omit<PlacedLink, "from" | "to" | "count">;

function linkClasses({ kind, context, faulty, warned, tangled, suspect, added }: Stroke): string {
  const marks = Object.entries({ context: context && !added && !faulty, faulty, warned, tangled, suspect, added });
  return classes(kind, ...marks.map(([name, isSet]) => isSet && name));
}

export function drawLink(link: Stroke): SVGGElement {
  const [before, tip] = link.points.slice(-2);
  const length = Math.hypot(tip.x - before.x, tip.y - before.y);
  const angle = round((Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI);
  const stop = HEADS[link.kind] && length > 0 ? between(tip, before, Math.min(6 / length, 0.5)) : tip;
  const d = curve([...link.points.slice(0, -1), stop]);
  return svg(
    "g",
    { class: `link ${linkClasses(link)}` },
    (link.suspect || link.added) && svg("path", { class: "halo", d }),
    svg("path", { class: "line", d }),
    svg("path", { class: "head", d: HEADS[link.kind], transform: `translate(${pair(tip)}) rotate(${angle})` }),
  );
}

function drawPlate(link: PlacedLink): SVGGElement | undefined {
  const { plate } = link;
  return (
    plate && svg("g", { class: `plate ${linkClasses(link)}` }, frame(plate, 6, "backing"), text(plate, plate.lines))
  );
}

function drawVertex(vertex: PlacedVertex, id: number, canReveal: boolean): SVGGElement {
  const { kind, title, name, remark, context, faulty, warned, item, placement } = vertex;
  const isButton = item !== undefined;
  const words = [title, name, remark, placement, kind === "fold" && (canReveal ? "show more" : "show the details")]
    .filter(Boolean)
    .join(", ");
  return svg(
    "g",
    {
      class: classes(
        "vertex",
        kind,
        context && "context",
        faulty && "faulty",
        warned && "warned",
        placement && "on-cpu",
      ),
      "data-vertex": id,
      role: isButton ? "button" : "img",
      // A dimmed node is reached from the details of its neighbour, which keeps the number of tab stops down.
      tabindex: isButton && (context && kind !== "fold" ? -1 : 0),
    },
    svg("title", {}, words),
    kind === "fold" && frame({ ...vertex, x: vertex.x + 4, y: vertex.y + 4 }, 8),
    frame(vertex, kind === "node" || kind === "fold" ? 8 : 18),
    text(vertex, vertex.lines),
  );
}

function drawBoxTab({ x, y, tabWidth, lines, label }: Drawing["boxes"][number]): SVGGElement {
  const tab = { x: x + 10, y: y - BOX_TAB / 2, width: tabWidth, height: BOX_TAB };
  return svg("g", { class: "box-tab" }, svg("title", {}, label), frame(tab, 6), text(tab, lines));
}

export function draw({ boxes, links, vertices, can_reveal }: Drawing): SVGGElement {
  const dimFirst = links.toSorted((a, b) => Number(a.faulty ?? !a.context) - Number(b.faulty ?? !b.context));
  return svg(
    "g",
    { class: "drawing" },
    boxes.map((box) => frame(box, 12, "box")),
    dimFirst.map(drawLink),
    boxes.map(drawBoxTab),
    dimFirst.map(drawPlate),
    vertices.map((vertex, id) => drawVertex(vertex, id, can_reveal)),
  );
}
