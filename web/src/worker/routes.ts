// Finishes dagre's edges. It aims them at the middle of a vertex, and so through its neighbours in the same row.
import type { Link, Point, Rectangle } from "../protocol.js";

/** The straight run at either end of an edge, and the room between two ends on one side of a vertex. */
const STUB = 16;
const PORT_GAP = 15;
const CORNER = 14;

interface End {
  /** The edge's points, of which `index` is at this end and `toward` is next to it. */
  points: Point[];
  index: number;
  toward: Point;
}

/** Spreads the ends along the top or the bottom of a vertex, in the order of where they lead. */
function spread(vertex: Rectangle, ends: End[], isBottom: boolean): void {
  const middle = vertex.x + vertex.width / 2;
  const reach = Math.max(vertex.width / 2 - CORNER, 0);
  const gap = Math.min(PORT_GAP, (2 * reach) / ends.length);
  let least = -reach;
  ends.sort((a, b) => a.toward.x - b.toward.x);
  ends.forEach(({ points, index, toward }, i) => {
    const offset = Math.min(Math.max(toward.x - middle, least), reach - gap * (ends.length - 1 - i));
    least = offset + gap;
    const port = { x: middle + offset, y: vertex.y + (isBottom ? vertex.height : 0) };
    points[index] = port;
    points[index === 0 ? 1 : index - 1] = { x: port.x, y: port.y + (isBottom ? STUB : -STUB) };
  });
}

const middleOf = ({ x, width }: Rectangle) => x + width / 2;

/** Moves the bend of each edge between two adjacent rows, and its label, halfway between its ends if there is room. */
export function straighten(
  vertices: readonly Rectangle[],
  links: readonly Link[],
  routes: Point[][],
  plates: Rectangle[],
): void {
  const narrowestFirst = [...links.keys()].sort((a, b) => plates[a].width - plates[b].width);
  for (const id of narrowestFirst) {
    if (routes[id].length !== 3) continue;
    const [bend, plate] = [routes[id][1], plates[id]];
    const x = (middleOf(vertices[links[id].from]) + middleOf(vertices[links[id].to])) / 2;
    const isInTheWay = (route: Point[], other: number) =>
      other !== id &&
      route.some(
        (point) =>
          point.y === bend.y &&
          Math.abs(point.x - x) <
            PORT_GAP +
              (plate.width + (Math.abs(point.y - plates[other].y) <= plates[other].height ? plates[other].width : 0)) /
                2,
      );
    if (routes.some(isInTheWay)) continue;
    routes[id][1] = { x, y: bend.y };
    plate.x = x - plate.width / 2;
  }
}

/** `routes` run from each link's `from` to its `to`. They come back leaving and entering at right angles. */
export function squareEnds(
  vertices: readonly Rectangle[],
  links: readonly Link[],
  routes: readonly Point[][],
): Point[][] {
  const sides = vertices.map(() => ({ top: [] as End[], bottom: [] as End[] }));
  const squared = links.map(({ from, to }, id) => {
    if (from === to) return routes[id];
    const route = routes[id];
    const points = [route[0], ...route, route[0]];
    const isDownward = vertices[from].y < vertices[to].y;
    sides[from][isDownward ? "bottom" : "top"].push({ points, index: 0, toward: route[1] });
    sides[to][isDownward ? "top" : "bottom"].push({
      points,
      index: points.length - 1,
      toward: route[route.length - 2],
    });
    return points;
  });
  sides.forEach(({ top, bottom }, id) => {
    spread(vertices[id], top, false);
    spread(vertices[id], bottom, true);
  });
  return squared;
}

/** An edge from a vertex to itself, on its right, by way of its label. */
export function selfLoop(vertex: Rectangle, plate: Rectangle): Point[] {
  const right = vertex.x + vertex.width;
  const middle = vertex.y + vertex.height / 2;
  const far = plate.x + plate.width / 2;
  const reach = vertex.height / 2 + 9;
  return [
    { x: right - CORNER, y: vertex.y + vertex.height },
    { x: right - CORNER, y: middle + reach + STUB },
    { x: far, y: middle + reach + STUB },
    { x: far, y: middle - reach - STUB },
    { x: right - CORNER, y: middle - reach - STUB },
    { x: right - CORNER, y: vertex.y },
  ];
}
