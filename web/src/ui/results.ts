// What a drop leads to: one file's view, or for several, a choice of file, the timeline and the diff.
import { type Child, h, makeCurrent } from "../dom.js";
import { withoutSharedFolders } from "../paths.js";
import type { Input, Survey } from "../protocol.js";
import { counted, number } from "../wording.js";
import { banner, present } from "./banner.js";
import type { Context, Place } from "./context.js";
import { difference } from "./difference.js";
import { fileView } from "./file-view.js";
import { type IconName, icon } from "./icons.js";
import { withArrowKeys } from "./lists.js";
import { name } from "./parts.js";
import { type Standing, standingOf } from "./standing.js";
import { type Tab, tabs } from "./tabs.js";
import { timeline } from "./timeline.js";

const STANDINGS: [Standing, IconName, string][] = [
  ["ok", "ok", "ok"],
  ["doubtful", "warning", "with warnings"],
  ["unsorted", "unsorted", "unsorted"],
  ["invalid", "error", "invalid"],
  ["unreadable", "unreadable", "unreadable"],
];

/** How many files stand each way. Choosing one lists only those. */
function tally(context: Context, { inputs, skipped }: Survey): HTMLElement {
  const parts = STANDINGS.map(([standing, iconName, words]) => {
    const count = inputs.filter((input) => standingOf(input) === standing).length;
    const isChosen = context.place.standing === standing;
    const onclick = () => context.go({ tab: "files", standing: isChosen ? undefined : standing });
    const attributes = { type: "button", class: "chip", "aria-current": isChosen && "true", onclick };
    return count > 0 && h("button", attributes, icon(iconName), `${number(count)} ${words}`);
  });
  const rest = skipped > 0 && h("span", { class: "aside" }, `${counted(skipped, "other file")} skipped`);
  return h("div", { class: "tally actions", role: "group", "aria-label": "Verdicts" }, parts, rest);
}

function fileChooser(context: Context, all: readonly Input[]): HTMLElement {
  const { place } = context;
  const matching = all.filter((input) => standingOf(input) === place.standing);
  const inputs = matching.length > 0 ? matching : all;
  const view = h("div", { class: "view" });
  const list = h("ul", { class: "files", "aria-label": "Files" });
  const labels = withoutSharedFolders(all.map((input) => input.name));
  const labelOf = new Map(all.map((input, i) => [input, labels[i]]));
  const buttons = inputs.map((input) => {
    const { verdict } = input;
    const [, iconName, words] = STANDINGS.find(([standing]) => standing === standingOf(input)) ?? STANDINGS[0];
    const element = h(
      "button",
      { type: "button", class: "chip", "data-verdict": verdict, title: input.name },
      icon(iconName),
      name(labelOf.get(input) ?? ""),
      h("span", { class: "hidden-label" }, `: ${words}`),
    );
    element.addEventListener("click", () => {
      makeCurrent(list, element);
      present(view, () => fileView(context, input));
    });
    list.append(h("li", {}, element));
    return element;
  });
  const chosen =
    buttons[inputs.findIndex(({ entry }) => entry === place.entry)] ??
    buttons[inputs.findIndex(({ verdict }) => verdict !== "ok")] ??
    buttons[inputs.findIndex((input) => standingOf(input) !== "ok")] ??
    buttons[0];
  chosen.click();
  requestAnimationFrame(() => list.scrollTo(0, chosen.offsetTop - list.clientHeight / 2));
  return h("div", { class: "view" }, withArrowKeys(list, ".chip"), view);
}

export async function results(context: Context, survey: Survey): Promise<Child> {
  const { inputs, skipped } = survey;
  if (inputs.length === 0) {
    const lines = [
      "A folder is searched for .onnx, .pb, .pbtxt and .meta files, SavedModels and TensorFlow.js models. Drop a file by itself to have it read whatever its name.",
      "A browser does not follow the links in a folder, and the models of a Hugging Face cache are links. Drop the files in its snapshots folder themselves, or a folder that was downloaded with --local-dir.",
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
  const views: Tab<Place["tab"]>[] = [
    {
      key: "files",
      label: ["Files", h("span", { class: "count" }, number(inputs.length))],
      make: () => fileChooser(context, inputs),
    },
    { key: "timeline", label: "Timeline", make: () => timeline(context, inputs) },
    { key: "diff", label: "Diff", make: () => difference(context, inputs), isRemade: true },
  ];
  const { place } = context;
  const { bar, panel } = tabs("Views of the files", views, place.tab, (tab) => Object.assign(place, { tab }));
  return h("div", { class: "view result" }, h("div", { class: "modes" }, bar, tally(context, survey)), panel);
}
