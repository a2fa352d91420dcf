// The lines of text on each part of a picture, and the room that they take.
import { FONTS, heightOf } from "../picture/metrics.js";
import type { Line, Link, Picture, Point, Vertex } from "../protocol.js";
import { cutApart, cutMiddle, shortener } from "./shorten.js";

const MOST_CHARACTERS = 36;
const MOST_ON_LINK = 28;
const MOST_IN_TYPE = 44;
const MOST_IN_BOX_TAB = 48;

let canvas: OffscreenCanvasRenderingContext2D | undefined;

export function widthOf({ text, style, suffix }: Line): number {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  canvas.font = `${FONTS[style].weight} ${FONTS[style].size}px ${FONTS[style].family}`;
  return canvas.measureText(suffix ? `${text} ${suffix}` : text).width;
}

export function sizeOf(lines: readonly Line[], padding: Point): { width: number; height: number } {
  return { width: Math.ceil(Math.max(...lines.map(widthOf))) + 2 * padding.x, height: heightOf(lines) + 2 * padding.y };
}

function line(style: Line["style"], text: string | undefined): Line[] {
  return text ? [{ style, text }] : [];
}

/** Breaks words into at most three lines. */
function wrapped(style: Line["style"], text = ""): Line[] {
  const rows: string[] = [];
  for (const word of text.split(" ")) {
    const last = rows.length - 1;
    if (last === 2 || (last >= 0 && rows[last].length + word.length < MOST_CHARACTERS - 4)) rows[last] += ` ${word}`;
    else rows.push(word);
  }
  return rows.flatMap((row) => line(style, cutMiddle(row, MOST_CHARACTERS)));
}

function vertexLines({ title, name, remark, index, placement }: Vertex, shortName: string): Line[] {
  if (index === undefined)
    return [...wrapped("title", title), ...line("name", shortName), ...wrapped("remark", remark)];
  const text = cutMiddle(title || "(no operator)", MOST_CHARACTERS);
  const label = name === `${title}#${index}` ? [] : line("name", shortName);
  return [
    { style: "title", text, suffix: `#${index}` },
    ...label,
    ...wrapped("remark", remark),
    ...wrapped("tag", placement),
  ];
}

function linkLines(link: Link, shortLabel: string, changeWord: string): Line[] {
  const { kind, type = "", count, context, faulty, suspect, added } = link;
  const isNamed = kind === "loop-back" || (kind !== "data" && kind !== "relation" && (faulty || added));
  const tags = [added && changeWord, suspect && "suspect", isNamed && kind];
  const times = count > 1 ? ` ×${count.toLocaleString("en")}` : "";
  const value = context && !added ? "" : shortLabel;
  return [
    ...line("tag", tags.filter(Boolean).join(" · ")),
    ...line("label", (value + times).trim()),
    ...line("type", cutMiddle(type, MOST_IN_TYPE)),
  ];
}

const NEAR_MISS = "similar: ";

/** By each missing name and each of its near misses, the names that it must be told from. */
function nearMisses({ vertices, links }: Picture): Map<string, string[]> {
  const rivals = new Map<string, string[]>();
  for (const { kind, label, to } of links) {
    if (kind !== "relation" || !label?.startsWith(NEAR_MISS)) continue;
    const [similar, missing = ""] = [label.slice(NEAR_MISS.length), vertices[to].name];
    rivals.set(similar, [missing]).set(missing, [...(rivals.get(missing) ?? []), similar]);
  }
  return rivals;
}

/** The lines of each part, in the picture's own order. */
export type Lettering = Record<"boxes" | "vertices" | "links", Line[][]>;

export function letter(picture: Picture, changeWord: string): Lettering {
  const { boxes, vertices, links } = picture;
  const labelsOf = (parts: readonly { label?: string }[]) => parts.map(({ label }) => label);
  const shortTab = shortener(labelsOf(boxes), MOST_IN_BOX_TAB);
  const shortLabel = shortener(labelsOf(links), MOST_ON_LINK);
  const shortName = shortener(
    vertices.map(({ name }) => name),
    MOST_CHARACTERS,
  );
  const rivals = nearMisses(picture);
  const apart = (text = "", most: number) => {
    const name = text.replace(NEAR_MISS, "");
    const misses = rivals.get(name);
    return misses && text.slice(0, -name.length) + cutApart(name, misses, most);
  };
  return {
    boxes: boxes.map(({ label }) => line("tag", shortTab(label))),
    vertices: vertices.map((vertex) =>
      vertexLines(vertex, apart(vertex.name, MOST_CHARACTERS) ?? shortName(vertex.name)),
    ),
    links: links.map((link) => linkLines(link, apart(link.label, MOST_ON_LINK) ?? shortLabel(link.label), changeWord)),
  };
}

/** Cuts a line at its end, until it fits. */
export function fitted(whole: Line, room: number): Line {
  let cut = whole;
  for (const kept = [...whole.text]; kept.length > 1 && widthOf(cut) > room; kept.pop())
    cut = { ...whole, text: `${kept.slice(0, -1).join("")}…` };
  return cut;
}
