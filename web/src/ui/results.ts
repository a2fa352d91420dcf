// What a drop leads to: one file's view, or for several, a choice of file, the timeline and the diff.
import { type Child, h, makeCurrent } from "../dom.js";
import { folderOf } from "../paths.js";
import type { Input, Survey } from "../protocol.js";
import { banner, present, VERDICT_ICONS } from "./banner.js";
import type { Context } from "./context.js";
import { difference } from "./difference.js";
import { fileView } from "./file-view.js";
import { icon } from "./icons.js";
import { counted, name, number } from "./parts.js";
import { tabs } from "./tabs.js";
import { timeline } from "./timeline.js";

/** Where the user is among the results, which lasts when the same files are checked again. */
export interface Place {
  tab: number;
  entry?: number;
}

function fileChooser(context: Context, inputs: readonly Input[], place: Place): HTMLElement {
  const view = h("div", { class: "view" });
  const list = h("ul", { class: "files", "aria-label": "Files" });
  const folder = folderOf(inputs[0].name);
  const shared = inputs.every((input) => input.name.startsWith(folder)) ? folder.length : 0;
  const buttons = inputs.map((input) => {
    const { verdict } = input;
    const element = h(
      "button",
      { type: "button", class: "chip", "data-verdict": verdict, title: input.name },
      icon(VERDICT_ICONS[verdict]),
      name(input.name.slice(shared)),
      h("span", { class: "hidden-label" }, `: ${verdict}`),
    );
    element.addEventListener("click", () => {
      place.entry = input.entry;
      makeCurrent(list, element);
      present(view, () => fileView(context, input));
    });
    list.append(h("li", {}, element));
    return element;
  });
  const first = inputs.findIndex(({ entry, verdict }) =>
    place.entry === undefined ? verdict !== "ok" : entry === place.entry,
  );
  const chosen = buttons[Math.max(first, 0)];
  chosen.click();
  requestAnimationFrame(() => chosen.scrollIntoView({ block: "nearest" }));
  return h("div", { class: "view" }, list, view);
}

export async function results(context: Context, { inputs, skipped }: Survey, place: Place): Promise<Child> {
  if (inputs.length === 0) {
    const lines = [
      "A folder is searched for .onnx, .pb, .pbtxt and .meta files, and for SavedModels. Drop a file by itself to have it read whatever its name.",
    ];
    return banner({
      verdict: "unreadable",
      facts: [counted(skipped, "file")],
      summary: "There is no model here.",
      lines,
    });
  }
  if (inputs.length === 1) {
    const content = await fileView(context, inputs[0]);
    return h("div", { class: "view result", "data-verdict": inputs[0].verdict }, content);
  }
  const views = [
    {
      label: ["Files", h("span", { class: "count" }, number(inputs.length))],
      make: () => fileChooser(context, inputs, place),
    },
    { label: "Timeline", make: () => timeline(context, inputs) },
    { label: "Diff", make: () => difference(context, inputs) },
  ];
  const { bar, panel } = tabs(
    "Views of the files",
    views.map((view, tab) => ({ ...view, onChoose: () => Object.assign(place, { tab }) })),
    place.tab,
  );
  const hint = h(
    "p",
    { class: "aside" },
    skipped > 0 && `${counted(skipped, "other file")} skipped. `,
    "Stages of one pipeline? The timeline finds the one that broke it.",
  );
  return h("div", { class: "view result" }, h("div", { class: "modes" }, bar, hint), panel);
}
