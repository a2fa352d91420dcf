// The one-click examples, which web/examples.mjs makes and the build embeds.
import { fromBase64 } from "../client.js";
import { h, svg } from "../dom.js";
import type { Dropped } from "../protocol.js";
import type { Preset } from "./context.js";

export interface Example {
  title: string;
  format: string;
  /** A sketch: the plain strokes, and those that tell the story. */
  sketch: [plain: string, telling: string];
  isSound?: boolean;
  preset?: Preset;
  /** Base 64, by path. */
  files: Record<string, string>;
}

declare const EXAMPLES: Example[];

export function exampleList(open: (entries: Dropped[], preset?: Preset) => unknown): HTMLElement[] {
  return EXAMPLES.map(({ title, format, sketch, isSound, files, preset }) => {
    const entries = () =>
      Object.entries(files).map(([path, bytes]) => ({ path, file: new File([fromBase64(bytes)], path) }));
    const picture = svg(
      "svg",
      { class: "sketch", viewBox: "0 0 96 44", "aria-hidden": "true" },
      svg("path", { d: sketch[0] }),
      svg("path", { class: isSound ? "sound" : "telling", d: sketch[1] }),
    );
    return h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "example", onclick: () => open(entries(), preset) },
        picture,
        h("strong", {}, title),
        h("span", { class: "aside" }, format),
      ),
    );
  });
}
