// Marks the nodes of a picture that a GPU provider leaves to the CPU.
import type { Fallback, Placement } from "../../../npm/src/generated/reports.js";
import type { Picture } from "../protocol.js";
import { copies, number } from "../wording.js";

/** The copies are known for all the nodes of one operator together. */
function remarkOn(fallback: Fallback): string {
  if (fallback.count === 1) return `on the CPU, ${copies(fallback.copies)}`;
  return `one of ${number(fallback.count)} on the CPU, with ${copies(fallback.copies)} in all`;
}

export function markFallbacks({ vertices }: Picture, { fallbacks }: Placement): void {
  for (const vertex of vertices) {
    const fallback = fallbacks.find(({ op, nodes }) => op === vertex.title && nodes.includes(vertex.name ?? ""));
    if (vertex.kind !== "node" || !fallback) continue;
    vertex.placement = remarkOn(fallback);
  }
}
