// Gives the parts of a picture their places, with dagre.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { BOX_TAB, boundsOf, PLATE_PADDING, VERTEX_PADDING } from "../picture/metrics.js";
import type { Drawing, Link, Picture, Rectangle } from "../protocol.js";
import { fitted, type Lettering, letter, sizeOf, widthOf } from "./lettering.js";
import { selfLoop, squareEnds, straighten } from "./routes.js";

const MARGIN = 8;
/** A picture with at most this many links is quick enough to lay out in every alignment. */
const FEW_LINKS = 40;
const ALIGNMENTS = [undefined, "UL", "UR", "DL", "DR"] as const;

function rectangleOf({ x = 0, y = 0, width = 0, height = 0 }: NodeLabel | EdgeLabel): Rectangle {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** Heavier edges come out shorter and straighter. One that runs upwards goes round the others. */
function weightOf(link: Link): number {
  if (link.upward) return 1;
  return link.faulty ? 16 : link.context ? 1 : 4;
}

/** A tab may be wider than its box, up to the next one at its height. */
function roomForTab(box: Rectangle, all: readonly Rectangle[]): number {
  const next = all.filter(({ x, y }) => x > box.x && Math.abs(y - box.y) < BOX_TAB);
  return Math.min(...next.map(({ x }) => x - box.x - MARGIN));
}

function arrange(picture: Picture, lettering: Lettering, align: GraphLabel["align"]): Drawing {
  const graph = new Graph({ compound: true, multigraph: true });
  graph.setGraph({
    align,
    nodesep: 26,
    edgesep: 18,
    ranksep: picture.boxes.length > 0 ? 54 : picture.vertices.length > 12 ? 42 : 52,
  });
  const { vertices: vertexText, links: linkText } = lettering;

  for (const box of picture.boxes) graph.setNode(`box${box.scope}`, {});
  for (const { scope, box } of picture.boxes) if (box !== undefined) graph.setParent(`box${scope}`, `box${box}`);
  picture.vertices.forEach(({ box }, id) => {
    graph.setNode(`v${id}`, sizeOf(vertexText[id], VERTEX_PADDING));
    if (box !== undefined) graph.setParent(`v${id}`, `box${box}`);
  });
  const edges = picture.links.map((link, id) => {
    const [v, w] = link.upward ? [link.to, link.from] : [link.from, link.to];
    const edge = { v: `v${v}`, w: `v${w}`, name: `${id}` };
    const size = linkText[id].length > 0 ? sizeOf(linkText[id], PLATE_PADDING) : {};
    graph.setEdge(edge, { ...size, labelpos: "c", weight: weightOf(link) });
    return edge;
  });
  if (picture.vertices.length > 0) layout(graph);

  const vertices = picture.vertices.map((vertex, id) => ({
    ...vertex,
    ...rectangleOf(graph.node(`v${id}`)),
    lines: vertexText[id],
  }));
  const plates = picture.links.map(({ from, to }, id) => {
    const plate = { ...rectangleOf(graph.edge(edges[id])), lines: linkText[id] };
    const { x, y, width, height } = vertices[from];
    return from === to ? { ...plate, x: x + width + 20, y: y + (height - plate.height) / 2 } : plate;
  });
  const routes = picture.links.map(({ from, to, upward }, id) => {
    const { points = [] }: EdgeLabel = graph.edge(edges[id]);
    return from === to ? selfLoop(vertices[from], plates[id]) : upward ? points.toReversed() : points;
  });
  straighten(vertices, picture.links, routes, plates);
  const links = squareEnds(vertices, picture.links, routes).map((points, id) => ({
    ...picture.links[id],
    points,
    plate: linkText[id].length > 0 ? plates[id] : undefined,
  }));
  const frames = picture.boxes.map((box) => ({ ...box, ...rectangleOf(graph.node(`box${box.scope}`)) }));
  const boxes = frames.map((box, id) => {
    const line = fitted(lettering.boxes[id][0], roomForTab(box, frames) - 2 * PLATE_PADDING.x);
    return { ...box, lines: [line], tabWidth: widthOf(line) + 2 * PLATE_PADDING.x };
  });

  const extents: Rectangle[] = [
    ...vertices,
    ...boxes.flatMap((box) => [box, { x: box.x + 10, y: box.y - BOX_TAB / 2, width: box.tabWidth, height: 0 }]),
    ...links.flatMap(({ points, plate }) =>
      [...points.map((point) => ({ ...point, width: 0, height: 0 })), plate ?? []].flat(),
    ),
  ];
  return { ...picture, bounds: boundsOf(extents, MARGIN), boxes, vertices, links };
}

/** How far the edges run sideways, by weight. */
function crookedness({ links, vertices }: Drawing): number {
  const middle = (id: number) => vertices[id].x + vertices[id].width / 2;
  return links.reduce((sum, link) => sum + weightOf(link) * Math.abs(middle(link.from) - middle(link.to)), 0);
}

/** `changeWord` is the tag of the edges that the picture marks as added. */
export function layOut(picture: Picture, changeWord: string): Drawing {
  const alignments = picture.links.length <= FEW_LINKS ? ALIGNMENTS : [undefined];
  const lettering = letter(picture, changeWord);
  const drawings = alignments.map((align) => arrange(picture, lettering, align));
  return drawings.reduce((best, drawing) => (crookedness(drawing) < crookedness(best) ? drawing : best));
}
