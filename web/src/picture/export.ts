// The picture on the screen as an SVG file that needs no style sheet, with its caption and its legend.
import { svg } from "../dom.js";
import type { Rectangle } from "../protocol.js";
import { FONTS } from "./metrics.js";

const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-opacity",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
];
const FOR_THE_PAGE = ["role", "tabindex", "data-vertex", "aria-current"];
/** The two characters that the core leaves in a name and XML forbids. */
const NOT_XML = /[\ufffe\uffff]/g;

const MARGIN = 12;
const LINE_HEIGHT = 19;
const LEAST_WIDTH = 440;
/** More than the mean width of a character, so that wrapped lines fit. */
const CHARACTER_WIDTH = 7.4;
const SAMPLE_WIDTH = 44;

export interface Figure {
  drawing: SVGGElement;
  bounds: Rectangle;
  /** The first is its title. */
  captions: string[];
  /** The items of the legend on the screen. */
  legend: Element[];
  background: string;
  ink: string;
}

function painted(original: SVGGElement): SVGGElement {
  const copy = original.cloneNode(true) as SVGGElement;
  copy.removeAttribute("transform");
  const originals = original.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, i) => {
    for (const name of FOR_THE_PAGE) element.removeAttribute(name);
    if (!element.matches("rect, path, text, tspan")) return;
    const style = getComputedStyle(originals[i]);
    for (const name of PAINT) element.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  });
  return copy;
}

function wrap(text: string, width: number): string[] {
  const most = Math.floor(width / CHARACTER_WIDTH);
  return text.match(new RegExp(`\\S.{0,${most - 1}}(?= |$)|\\S{${most}}`, "gu")) ?? [];
}

export function exportSvg({ drawing, bounds, captions, legend, background, ink }: Figure): Blob {
  const width = Math.ceil(Math.max(bounds.width, LEAST_WIDTH)) + 2 * MARGIN;
  const { family, size } = FONTS.title;
  let top = MARGIN;
  const write = (words: string, x: number, weight = 400) => {
    top += LINE_HEIGHT;
    const font = { "font-family": family, "font-size": size, "font-weight": weight };
    return svg("text", { x, y: top - (LINE_HEIGHT - size), fill: ink, ...font }, words);
  };
  const moved = (part: SVGGElement, x: number, y: number) =>
    svg("g", { transform: `translate(${Math.round(x)} ${Math.round(y)})` }, painted(part));

  const heading = captions.map((caption, i) =>
    wrap(caption, width - 2 * MARGIN).map((words) => write(words, MARGIN, i === 0 ? 600 : 400)),
  );
  const picture = moved(drawing, (width - bounds.width) / 2 - bounds.x, top + MARGIN - bounds.y);
  top += Math.ceil(bounds.height) + 2 * MARGIN;
  const key = legend.map((item) => [
    moved(item.querySelector("g") as SVGGElement, MARGIN, top + 2),
    write(item.textContent, MARGIN + SAMPLE_WIDTH),
  ]);
  const height = top + MARGIN;
  const file = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width, height },
    svg("title", {}, captions[0]),
    svg("rect", { width, height, fill: background }),
    svg("g", { class: "caption" }, heading),
    picture,
    svg("g", { class: "legend" }, key),
  );
  return new Blob([new XMLSerializer().serializeToString(file).replace(NOT_XML, "\ufffd")], { type: "image/svg+xml" });
}
