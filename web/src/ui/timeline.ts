// Several files as the stages of a pipeline: which one broke the model, and with which edges.
import type { BlameReport, NewFinding, Stage as PipelineStage } from "../../../npm/src/generated/reports.js";
import { type Child, fill, h, makeCurrent } from "../dom.js";
import type { Input } from "../protocol.js";
import { banner, present } from "./banner.js";
import type { Context, Place } from "./context.js";
import { findingCard, type Show } from "./finding-card.js";
import { type IconName, icon } from "./icons.js";
import { longList, withArrowKeys } from "./lists.js";
import { counted, linkButton, name, select } from "./parts.js";
import { reportButtons } from "./saving.js";
import { Stage } from "./stage.js";

const STATUSES: Record<PipelineStage["status"], [IconName, string]> = {
  sound: ["ok", "sound"],
  inherited: ["warning", "broken from the start"],
  broke: ["error", "brings a new error"],
  broken: ["warning", "still broken"],
  cured: ["ok", "cured"],
  unreadable: ["unreadable", "unreadable"],
};

const ORDERS: Record<Place["order"], string> = {
  automatic: "Automatic",
  name: "By name",
  reversed: "By name, reversed",
};
const ORDERED = { given: "in the order of their names", name: "ordered by their numbers", time: "ordered by time" };

/** The report on the stages in the order that is chosen. `inputs` are in the order of their names. */
export async function blameStages(
  context: Context,
  inputs: readonly Input[],
): Promise<{ report: BlameReport; inputOf(stage: PipelineStage): Input }> {
  const { order } = context.place;
  const stages = order === "reversed" ? inputs.toReversed() : inputs;
  const report = await context.blame(stages, order === "automatic");
  return { report, inputOf: ({ index }) => stages[index] };
}

/** The last stage before one, in its run, that can be read. */
export function stageBefore({ stages }: BlameReport, stage: PipelineStage): PipelineStage | undefined {
  const earlier = stages.slice(0, stages.indexOf(stage));
  return earlier.findLast(({ run, status }) => run === stage.run && status !== "unreadable");
}

function causes(report: BlameReport, finding: NewFinding): Child {
  const edges = report.guilty_edges.filter((edge) => edge.finding === finding.number);
  const list = longList("edges", edges, ({ change, from, to, kind }) => [
    h("span", { class: `badge ${change}` }, change),
    name(from),
    " → ",
    name(to),
    kind !== "data" && h("span", { class: "badge" }, kind),
  ]);
  const curer = report.stages.find(({ file }) => file === finding.cured_by);
  const cure = curer && h("p", {}, "A later stage cures it: ", name(curer.label));
  return [finding.causes.map((cause) => h("p", {}, `The stage ${cause}.`)), edges.length > 0 && list, cure];
}

/** A dump may hold what only an importer refuses. Its check then has errors that the timeline does not count. */
function statusOf(step: PipelineStage): [IconName, string] {
  const [iconName, words] = STATUSES[step.status];
  const aside = step.set_aside?.join(", ");
  if (step.status === "unreadable") return [iconName, step.message ?? ""];
  const state = aside && step.status === "sound" ? "no new error" : words;
  const facts = [
    state,
    counted(step.nodes, "node"),
    step.codes.join(", "),
    aside && `invalid only for the importer: ${aside}`,
  ];
  return [aside && iconName === "ok" ? "warning" : iconName, facts.filter(Boolean).join(" · ")];
}

function workspace(context: Context, report: BlameReport, inputOf: (stage: PipelineStage) => Input): HTMLElement {
  const stage = new Stage(context.client);
  const list = withArrowKeys(h("div", { class: "findings scroller" }));
  const detail = h("div", { class: "stage-detail" });

  /** The errors that a stage brought. The report has only those of the first, so a later one is compared anew. */
  const brought = async (step: PipelineStage, before: PipelineStage) => {
    const input = inputOf(step);
    const own = step.file === report.first_bad ? report : await context.blame([inputOf(before), input], false);
    return longList("cards", own.findings, (finding, place) => {
      const edges = own.guilty_edges.filter((edge) => edge.finding === finding.number && edge.change === "added");
      const show: Show = (subject, cause) =>
        stage.show(input, { ...subject, changes: { word: "added", edges } }, cause);
      const card = findingCard(context, input, finding, show, causes(own, finding));
      if (place === 0) requestAnimationFrame(() => card.isConnected && card.querySelector("button")?.click());
      return card;
    });
  };

  const choose = (step: PipelineStage, click: Event) => {
    const [input, before] = [inputOf(step), stageBefore(report, step)];
    const cards = h("div");
    const compare = before && (() => context.go({ tab: "diff", pair: [inputOf(before).entry, input.entry] }));
    const open = () => context.go({ tab: "files", verdict: undefined, entry: input.entry });
    fill(
      detail,
      cards,
      h(
        "p",
        { class: "actions" },
        linkButton("Its own check", open),
        compare && linkButton("All that it changed", compare),
      ),
    );
    if (step.status === "broke" && before) present(cards, () => brought(step, before));
    else if (step.status === "unreadable") stage.clear(step.message);
    else stage.show(input, step.errors > 0 ? { finding: 1 } : { scope: 0 }, click);
  };

  const row = (step: PipelineStage, place: number) => {
    const [iconName, facts] = statusOf(step);
    const head = h(
      "button",
      { type: "button", class: "row", title: step.file },
      icon(iconName),
      h("span", { class: "grow" }, h("bdi", { class: "stage-name" }, step.label), h("span", { class: "aside" }, facts)),
    );
    head.addEventListener("click", (click) => {
      makeCurrent(list, head);
      head.after(detail);
      choose(step, click);
    });
    const startsRun = report.runs > 1 && report.stages[place - 1]?.run !== step.run;
    return h("li", { class: step.status }, startsRun && h("h3", { class: "list-title" }, `Run ${step.run}`), head);
  };

  const rows = report.stages.map(row);
  list.append(h("ol", { class: "timeline", "aria-label": "Stages" }, rows));
  const first = rows.at(report.stages.findIndex(({ status }) => status === "broke"));
  requestAnimationFrame(() => {
    first?.querySelector("button")?.click();
    list.scrollTop = (first?.offsetTop ?? 0) - 120;
  });
  return h("div", { class: "workspace" }, h("div", { class: "sidebar" }, list), stage.element);
}

export function timeline(context: Context, inputs: readonly Input[]): HTMLElement {
  const view = h("div", { class: "view" });
  const show = () =>
    present(view, async () => {
      const { report, inputOf } = await blameStages(context, inputs);
      const head = banner({
        verdict: report.verdict,
        facts: [`${counted(report.stages.length, "stage")}, ${ORDERED[report.order]}`],
        summary: report.summary,
        lines: [report.next_step],
        notices: report.notices,
        actions: reportButtons(context.client, report, "blame"),
      });
      return [head, workspace(context, report, inputOf)];
    });
  const orders = Object.keys(ORDERS) as Place["order"][];
  const menu = select("Order", Object.values(ORDERS), orders.indexOf(context.place.order), (chosen) => {
    context.place.order = orders[chosen];
    show();
  });
  show();
  return h("div", { class: "view" }, h("div", { class: "choices" }, menu), view);
}
