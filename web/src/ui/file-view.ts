// One file: its verdict, its findings, what it is, its graphs, and the picture.
import { Failed } from "../client.js";
import { type Child, h } from "../dom.js";
import { baseName, splitName } from "../paths.js";
import type { Input, Overview, Subject } from "../protocol.js";
import { banner, failureBanner, type ShownNotice } from "./banner.js";
import type { Context, Place } from "./context.js";
import { errorBox } from "./explain.js";
import { findingCard, type Show } from "./finding-card.js";
import { findingList } from "./finding-list.js";
import { offerGuesses } from "./guesses.js";
import { infoPanel } from "./info.js";
import { outline } from "./outline.js";
import { button, counted, linkButton, name, number, pick, prose, sentence } from "./parts.js";
import { downloadFix } from "./repair.js";
import { reportButtons } from "./saving.js";
import { Stage } from "./stage.js";
import { type Tab, tabs } from "./tabs.js";
import { titleOf } from "./target-menu.js";

type FileTab = NonNullable<Place["fileTab"]>;

const FORMATS: Record<string, string> = {
  onnx: "ONNX",
  graphdef: "TensorFlow GraphDef",
  metagraph: "TensorFlow MetaGraph",
  savedmodel: "TensorFlow SavedModel",
  tfjs: "TensorFlow.js graph model",
};

export const hasUnseenFiles = ({ sideFiles }: Input) => sideFiles.some(({ state }) => state === "unseen");

function sideFileNotices({ sideFiles }: Input): ShownNotice[] {
  const [unseen, missing] = ["unseen", "missing"].map((wanted) => sideFiles.filter(({ state }) => state === wanted));
  const add = linkButton("Add side files", () => pick("more"));
  if (unseen.length === 0)
    return missing.length > 0 ? [{ severity: "note", message: [add, " or drop them here."] }] : [];
  const first = name(baseName(unseen[0].path));
  const what =
    unseen.length === 1 ? ["The side file ", first] : [`${counted(unseen.length, "side file")}, such as `, first, ","];
  const message = [
    what,
    " could not be looked at, so the model may still fail. ",
    add,
    ", or drop the model's folder.",
  ];
  return [{ severity: "warning", message }];
}

function verdictBanner(context: Context, input: Input, overview: Overview): HTMLElement {
  const { verdict, format, stats, summary, next_step, limit, view, fixable, guesses, reason } = overview;
  const { suggested_target: suggested } = overview;
  const figures =
    verdict === "unreadable"
      ? []
      : [FORMATS[format], counted(stats.nodes, "node"), counted(stats.edges, "edge"), counted(stats.graphs, "graph")];
  const notices = [...sideFileNotices(input), ...(overview.notices ?? [])];
  if (view.remark) notices.push({ severity: "note", message: view.remark });
  return banner({
    verdict,
    isDoubtful: verdict === "ok" && (hasUnseenFiles(input) || overview.counts.warning > 0),
    facts: [
      name(input.name),
      ...figures,
      overview.counts.warning > 0 && counted(overview.counts.warning, "warning"),
      view.target && `checked for ${titleOf(context.settings.target ?? "")}`,
    ],
    summary: reason ? sentence(reason) : summary,
    lines: [prose(next_step), limit],
    notices,
    actions: [
      suggested &&
        button(`Show ${titleOf(suggested)} hazards`, () => context.configure({ target: suggested }), "warning"),
      fixable &&
        input.isWritable &&
        button("Download fixed model", () => downloadFix(context, input), "download", "primary"),
      guesses.length > 0 &&
        input.isWritable &&
        button("Guessed repairs", () => offerGuesses(context, input), "unreadable"),
      reportButtons(context.client, input.entry, `${splitName(input.name)[0]}.report`),
    ],
  });
}

function workspace(context: Context, input: Input, overview: Overview): HTMLElement {
  const { place } = context;
  const stage = new Stage(context.client);
  let chosen: FileTab;
  /** A tab that comes back to the picture that it last showed. */
  const tab = (key: FileTab, label: Child, first: Subject | undefined, make: (show: Show) => HTMLElement) => {
    let subject = first;
    const show: Show = (next, cause) => {
      subject = next;
      return chosen === key && stage.show(input, next, cause);
    };
    const onChoose = () => {
      chosen = key;
      if (subject) stage.show(input, subject);
    };
    return { key, label, make: () => make(show), onChoose };
  };
  const { error, warning, note } = overview.counts;
  const total = error + warning + note;
  const list: Tab<FileTab>[] = [
    tab("findings", ["Findings", h("span", { class: "count" }, number(total))], undefined, (show) =>
      findingList(context, input, overview, show, () => stage.clear()),
    ),
    tab("info", "Info", { scope: 0 }, () => infoPanel(context, input)),
    tab("graph", "Graph", place.graphs.get(input.entry)?.subject ?? { scope: 0 }, (show) =>
      outline(context, input, overview, show),
    ),
    tab("error", "Error message", { scope: 0 }, (show) => {
      const box = errorBox(context, { input, card: (finding) => findingCard(context, input, finding, show) });
      return h("div", { class: "scroller padded" }, box);
    }),
  ].slice(total > 0 ? 0 : 1);
  const usual = context.log.trim() ? "error" : error + warning > 0 ? "findings" : "info";
  const first = list.find(({ key }) => key === place.fileTab)?.key ?? usual;
  const { bar, panel } = tabs("Views of the file", list, first, (fileTab) => Object.assign(place, { fileTab }));
  return h("div", { class: "workspace" }, h("div", { class: "sidebar" }, bar, panel), stage.element);
}

export async function fileView(context: Context, input: Input): Promise<Child> {
  context.place.entry = input.entry;
  if (input.failure) return failureBanner(new Failed(input.failure), () => context.configure({}), [name(input.name)]);
  const overview = await context.client.call("overview", input.entry);
  context.shapes.show(input.entry, overview.view.inputs);
  const below =
    overview.verdict === "unreadable"
      ? h("p", { class: "nothing" }, "Drop another file anywhere on this page.")
      : workspace(context, input, overview);
  return [verdictBanner(context, input, overview), below];
}
