// The lines of text on each part of a picture, and the room that they take.
import { FONTS, heightOf } from "../picture/metrics.js";
import type { Line, Link, Point, Vertex } from "../protocol.js";

const MOST_CHARACTERS = 36;

let canvas: OffscreenCanvasRenderingContext2D | undefined;

export function widthOf({ text, style, suffix }: Line): number {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  canvas.font = `${FONTS[style].weight} ${FONTS[style].size}px ${FONTS[style].family}`;
  return canvas.measureText(suffix ? `${text} ${suffix}` : text).width;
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

/** Breaks words into at most three lines. */
function wrapped(style: Line["style"], text = ""): Line[] {
  const rows: string[] = [];
  for (const word of text.split(" ")) {
    const last = rows.length - 1;
    if (last === 2 || (last >= 0 && rows[last].length + word.length < MOST_CHARACTERS - 4)) rows[last] += ` ${word}`;
    else rows.push(word);
  }
  return rows.flatMap((row) => line(style, row));
}

export function vertexLines({ title, name, remark, index, context }: Vertex): Line[] {
  if (index === undefined) return [...wrapped("title", title), ...line("name", name)];
  const [operator] = line("title", title || "(no operator)");
  const label = name === `${title}#${index}` ? [] : line("name", name, context ? 26 : MOST_CHARACTERS);
  return [{ ...operator, suffix: `#${index}` }, ...label, ...wrapped("remark", remark)];
}

export function linkLines({ kind, label, count, context, faulty, suspect, added }: Link, changeWord: string): Line[] {
  const isNamed = kind === "loop-back" || (kind !== "data" && kind !== "relation" && (faulty || added));
  const tags = [added && changeWord, suspect && "suspect", isNamed && kind];
  const times = count > 1 ? ` ×${count.toLocaleString("en")}` : "";
  const value = context && !added ? "" : (line("label", label, 28)[0]?.text ?? "");
  return [...line("tag", tags.filter(Boolean).join(" · ")), ...line("label", (value + times).trim(), Infinity)];
}
