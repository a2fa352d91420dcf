// One file: its verdict, its findings, what it is, its graphs, and the picture.
import { Failed } from "../client.js";
import { type Child, h } from "../dom.js";
import { baseName, splitName } from "../paths.js";
import type { Input, Overview, Subject } from "../protocol.js";
import { counted, number, sentence } from "../wording.js";
import { banner, failureBanner, type ShownNotice } from "./banner.js";
import type { Context, Place } from "./context.js";
import { offerConversion } from "./convert.js";
import { errorBox } from "./explain.js";
import { findingCard, type Show } from "./finding-card.js";
import { findingList } from "./finding-list.js";
import { offerGuesses } from "./guesses.js";
import { infoPanel } from "./info.js";
import { outline } from "./outline.js";
import { button, linkButton, name, pick, prose } from "./parts.js";
import { downloadFix } from "./repair.js";
import { reportButtons } from "./saving.js";
import { Stage } from "./stage.js";
import { remarksOn, standingOf } from "./standing.js";
import { type Tab, tabs } from "./tabs.js";
import { titleOf, titleOfTool } from "./target-menu.js";

type FileTab = NonNullable<Place["fileTab"]>;

const FORMATS: Record<string, string> = {
  onnx: "ONNX",
  graphdef: "TensorFlow GraphDef",
  metagraph: "TensorFlow MetaGraph",
  savedmodel: "TensorFlow SavedModel",
  tfjs: "TensorFlow.js graph model",
};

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

/** The verdict changes only once the scan is through, so Cancel leaves all as it was. */
async function scanWeights(context: Context, { entry, options }: Input): Promise<void> {
  await context.client.call("check", { entry, options: { ...options, weights: true } });
  context.adjust(entry, { weights: true });
}

function verdictBanner(context: Context, input: Input, overview: Overview): HTMLElement {
  const { verdict, format, stats, summary, next_step, limit, view, fixable, guesses, reason } = overview;
  const { suggested_target: suggested } = overview;
  const isUsable = verdict === "ok" || verdict === "unsorted";
  const figures =
    verdict === "unreadable"
      ? []
      : [FORMATS[format], counted(stats.nodes, "node"), counted(stats.edges, "edge"), counted(stats.graphs, "graph")];
  const notices = [...sideFileNotices(input), ...(overview.notices ?? [])];
  if (view.remark) notices.push({ severity: "note", message: view.remark });
  return banner({
    verdict,
    isDoubtful: standingOf(input) === "doubtful",
    facts: [
      name(input.name),
      ...figures,
      overview.counts.warning > 0 && counted(overview.counts.warning, "warning"),
      view.target && `checked for ${titleOfTool(input.options)}`,
      input.options.weights && "weights scanned",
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
      format === "onnx" && isUsable && button("Convert…", () => offerConversion(context, input), "swap"),
      isUsable && !input.options.weights && button("Scan weights", () => scanWeights(context, input), "search"),
      reportButtons(context.client, input, `${splitName(input.name)[0]}.report`, remarksOn(input.options, [input])),
    ],
  });
}

function workspace(context: Context, input: Input, overview: Overview): HTMLElement {
  const { place } = context;
  const stage = new Stage(context.client);
  let chosen: FileTab;
  /** A tab that comes back to the picture that it last showed. `showOf` gives the way to draw for one check. */
  const tab = (
    key: FileTab,
    label: Child,
    first: Subject | undefined,
    make: (showOf: (of?: Input) => Show) => HTMLElement,
  ) => {
    let last: [Input, Subject] | undefined = first && [input, first];
    const showOf =
      (of = input): Show =>
      (subject, cause) => {
        last = [of, subject];
        return chosen === key && stage.show(of, subject, cause);
      };
    const onChoose = () => {
      chosen = key;
      if (last) stage.show(...last);
      else stage.clear();
    };
    return { key, label, make: () => make(showOf), onChoose };
  };
  const { error, warning, note } = overview.counts;
  const total = error + warning + note;
  const list: Tab<FileTab>[] = [
    tab("findings", ["Findings", h("span", { class: "count" }, number(total))], undefined, (showOf) =>
      findingList(context, input, overview, showOf(), () => stage.clear()),
    ),
    tab("info", "Info", { scope: 0 }, (showOf) => infoPanel(context, input, showOf())),
    tab("graph", "Graph", place.graphs.get(input.entry)?.subject ?? { scope: 0 }, (showOf) =>
      outline(context, input, overview, showOf()),
    ),
    tab("error", "Error message", { scope: 0 }, (showOf) => {
      const box = errorBox(context, {
        input,
        card: (of, finding) => findingCard(context, of, finding, showOf(of)),
        onClear: () => showOf()({ scope: 0 }),
      });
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
  const overview = await context.client.call("overview", input);
  context.shapes.show(input);
  const below =
    overview.verdict === "unreadable"
      ? h("p", { class: "nothing" }, "Drop another file anywhere on this page.")
      : workspace(context, input, overview);
  return [verdictBanner(context, input, overview), below];
}
