// The sizes that laying out and drawing a picture must agree on.
import type { Line, Rectangle } from "../protocol.js";

const SANS = '-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, "Helvetica Neue", Arial, sans-serif';
const MONO = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';

export const FONTS: Record<Line["style"], { family: string; size: number; weight: number; height: number }> = {
  title: { family: SANS, size: 13, weight: 600, height: 18 },
  name: { family: MONO, size: 11.5, weight: 400, height: 17 },
  remark: { family: SANS, size: 11.5, weight: 500, height: 17 },
  label: { family: MONO, size: 11, weight: 400, height: 15 },
  type: { family: MONO, size: 11, weight: 400, height: 15 },
  tag: { family: SANS, size: 11, weight: 600, height: 15 },
};

export const VERTEX_PADDING = { x: 13, y: 7 };
export const PLATE_PADDING = { x: 7, y: 3 };
/** The height of the tab that carries a box's label, astride its top border. */
export const BOX_TAB = 22;

export function heightOf(lines: readonly Line[]): number {
  return lines.reduce((sum, { style }) => sum + FONTS[style].height, 0);
}

export function boundsOf(extents: readonly Rectangle[], margin: number): Rectangle {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of extents) {
    [left, top] = [Math.min(left, x - margin), Math.min(top, y - margin)];
    [right, bottom] = [Math.max(right, x + width + margin), Math.max(bottom, y + height + margin)];
  }
  return extents.length > 0
    ? { x: left, y: top, width: right - left, height: bottom - top }
    : { x: 0, y: 0, width: 1, height: 1 };
}
