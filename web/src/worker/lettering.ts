// The lines of text on each part of a picture, and the room that they take.
import { FONTS, heightOf } from "../picture/metrics.js";
import type { Line, Link, Point, Vertex } from "../protocol.js";

const MOST_CHARACTERS = 36;

let canvas: OffscreenCanvasRenderingContext2D | undefined;

export function widthOf({ text, style }: Line): number {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  canvas.font = `${FONTS[style].weight} ${FONTS[style].size}px ${FONTS[style].family}`;
  return canvas.measureText(text).width;
}

export function sizeOf(lines: readonly Line[], padding: Point): { width: number; height: number } {
  return { width: Math.ceil(Math.max(...lines.map(widthOf))) + 2 * padding.x, height: heightOf(lines) + 2 * padding.y };
}

/** Cuts from the middle, since the names in one model often differ only at their ends. */
export function line(style: Line["style"], text: string | undefined, most = MOST_CHARACTERS): Line[] {
  if (!text) return [];
  const characters = [...text];
  if (characters.length <= most) return [{ style, text }];
  const head = Math.floor(most * 0.4);
  return [{ style, text: `${characters.slice(0, head).join("")}…${characters.slice(head + 1 - most).join("")}` }];
}

export function vertexLines({ title, name, remark, index }: Vertex): Line[] {
  const isUnnamed = name === `${title}#${index}`;
  const place = index === undefined || isUnnamed ? "" : `  #${index}`;
  const heading = line("title", isUnnamed ? name : title || "(no operator)", name ? undefined : 60).map(
    ({ style, text }) => ({
      style,
      text: text + place,
    }),
  );
  return [...heading, ...line("name", isUnnamed ? undefined : name), ...line("remark", remark, 48)];
}

export function linkLines({ kind, label, count, context, suspect, added }: Link, changeWord: string): Line[] {
  const tags = [added && changeWord, suspect && "suspect", kind !== "data" && kind !== "relation" && !context && kind];
  const times = count > 1 ? ` ×${count.toLocaleString("en")}` : "";
  const value = context && !added ? "" : (line("label", label, 28)[0]?.text ?? "");
  return [...line("tag", tags.filter(Boolean).join(" · ")), ...line("label", (value + times).trim(), Infinity)];
}
