// The picture on the screen as an SVG file that needs no style sheet.
import { svg } from "../dom.js";
import type { Rectangle } from "../protocol.js";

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

export function exportSvg(drawing: SVGGElement, bounds: Rectangle, title: string, background: string): Blob {
  const copy = drawing.cloneNode(true) as SVGGElement;
  copy.removeAttribute("transform");
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, i) => {
    for (const name of FOR_THE_PAGE) element.removeAttribute(name);
    if (!element.matches("rect, path, text, tspan")) return;
    const style = getComputedStyle(originals[i]);
    for (const name of PAINT) element.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  });
  const [x, y, width, height] = [bounds.x, bounds.y, bounds.width, bounds.height].map(Math.round);
  const file = svg(
    "svg",
    { viewBox: `${x} ${y} ${width} ${height}`, width, height },
    svg("title", {}, title),
    svg("rect", { x, y, width, height, fill: background }),
    copy,
  );
  return new Blob([new XMLSerializer().serializeToString(file).replace(NOT_XML, "\ufffd")], { type: "image/svg+xml" });
}
