// One file: its verdict, its findings or its graphs, and the picture.
import { type Child, h } from "../dom.js";
import { splitName } from "../paths.js";
import type { Input, Overview, Subject } from "../protocol.js";
import { banner } from "./banner.js";
import { type Context, TOOLS } from "./context.js";
import { findingList } from "./finding-list.js";
import { outline } from "./outline.js";
import { button, counted, name, number, prose, sentence } from "./parts.js";
import { downloadFix } from "./repair.js";
import { reportButtons } from "./saving.js";
import { Stage } from "./stage.js";
import { type Tab, tabs } from "./tabs.js";

const FORMATS: Record<string, string> = {
  onnx: "ONNX",
  graphdef: "TensorFlow GraphDef",
  metagraph: "TensorFlow MetaGraph",
  savedmodel: "TensorFlow SavedModel",
};

function verdictBanner(context: Context, input: Input, overview: Overview): HTMLElement {
  const { verdict, format, stats, summary, next_step, limit, notices, fixable, reason, suggested_target } = overview;
  const figures =
    verdict === "unreadable"
      ? []
      : [FORMATS[format], counted(stats.nodes, "node"), counted(stats.edges, "edge"), counted(stats.graphs, "graph")];
  return banner({
    verdict,
    facts: [name(input.name), ...figures],
    summary: reason ? sentence(reason) : summary,
    lines: [prose(next_step), limit],
    notices,
    actions: [
      suggested_target &&
        button(
          `Show ${TOOLS[suggested_target]} hazards`,
          () => Object.assign(context, { target: suggested_target }),
          "warning",
        ),
      fixable && button("Download fixed model", () => downloadFix(context, input), "download", "primary"),
      reportButtons(context.client, input.entry, `${splitName(input.name)[0]}.report`),
    ],
  });
}

function workspace(context: Context, input: Input, overview: Overview): HTMLElement {
  const stage = new Stage(context.client);
  /** A tab that comes back to the picture that it last showed. */
  const tab = (
    label: Child,
    subject: Subject | undefined,
    make: (show: (next?: Subject) => unknown) => HTMLElement,
  ): Tab => ({
    label,
    make: () =>
      make((next) => {
        subject = next;
        return subject ? stage.show(input, subject) : stage.clear("");
      }),
    onChoose: () => subject && stage.show(input, subject),
  });
  const { error, warning, note } = overview.counts;
  const findings = tab(["Findings", h("span", { class: "count" }, number(error + warning + note))], undefined, (show) =>
    findingList(context, input, overview, (finding) => show(finding && { finding: finding.number })),
  );
  const graph = tab("Graph", { scope: 0 }, (show) => outline(context.client, input, overview, show));
  const list = error + warning + note > 0 ? [findings, graph] : [graph];
  const { bar, panel } = tabs("Views of the file", list, error + warning > 0 ? 0 : list.indexOf(graph));
  return h("div", { class: "workspace" }, h("div", { class: "sidebar" }, bar, panel), stage.element);
}

export async function fileView(context: Context, input: Input): Promise<Child> {
  const overview = await context.client.call("overview", input.entry);
  const below =
    overview.verdict === "unreadable"
      ? h("p", { class: "nothing" }, "Drop another file anywhere on this page.")
      : workspace(context, input, overview);
  return [verdictBanner(context, input, overview), below];
}
