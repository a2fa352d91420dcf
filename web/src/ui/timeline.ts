// Several files as the stages of a pipeline: which one broke the model, and with which edges.
import type { BlameReport, NewFinding, Stage as PipelineStage } from "../../../npm/src/generated/reports.js";
import { type Child, fill, h, makeCurrent } from "../dom.js";
import { compareNames } from "../paths.js";
import type { Input, Sizes } from "../protocol.js";
import { counted } from "../wording.js";
import { banner, present } from "./banner.js";
import type { Context, Place } from "./context.js";
import { findingCard, type Show } from "./finding-card.js";
import { type IconName, icon } from "./icons.js";
import { longList, withArrowKeys } from "./lists.js";
import { linkButton, name, select } from "./parts.js";
import { reportButtons } from "./saving.js";
import { Stage } from "./stage.js";
import { remarksOn, showSizes } from "./standing.js";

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

interface Blamed {
  report: BlameReport;
  /** How the stages were ordered, in words. */
  ordered: string;
  /** Those that were typed for any stage: the ones that all stages were fed, and the ones that some stage lacks. */
  sizes: Sizes;
  leftOut: Sizes;
  /** With the options that the stages were checked with. Its verdict is that of its own check. */
  inputOf(stage: PipelineStage): Input;
}

function sizesOf(stages: readonly Input[], wantsShared: boolean): Sizes {
  const readable = stages.filter(({ verdict }) => verdict !== "unreadable");
  const choose = <Size>(kind: keyof Sizes): Record<string, Size> => {
    const isShared = (key: string) =>
      readable.every(({ feeds }) => feeds.some((feed) => (kind === "dims" ? feed.dims : [feed.name]).includes(key)));
    const typed = stages.flatMap(({ options }) => Object.entries(options[kind] ?? {}));
    return Object.fromEntries(typed.filter(([key]) => isShared(key) === wantsShared));
  };
  return { inputs: choose("inputs"), dims: choose("dims") };
}

/** The report on the stages in the order that is chosen. Files that were added one by one go in that order. */
export async function blameStages(context: Context, inputs: readonly Input[]): Promise<Blamed> {
  const { order } = context.place;
  const byName = inputs.toSorted((a, b) => compareNames(a.name, b.name));
  const stages = { automatic: inputs, name: byName, reversed: byName.toReversed() }[order];
  const wereAdded = order === "automatic" && inputs.some(({ batch }) => batch !== inputs[0].batch);
  const sizes = sizesOf(stages, true);
  const report = await context.blame(stages, order === "automatic" && !wereAdded, sizes);
  return {
    report,
    ordered: wereAdded ? "in the order that they were added" : ORDERED[report.order],
    sizes,
    leftOut: sizesOf(stages, false),
    inputOf: ({ index }) => ({ ...stages[index], options: { ...context.tool, ...sizes } }),
  };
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
function statusOf(step: PipelineStage, lacksSizes: boolean): [IconName, string] {
  const [iconName, words] = STATUSES[step.status];
  const aside = step.set_aside?.join(", ");
  if (step.status === "unreadable") return [iconName, step.message ?? ""];
  if (lacksSizes && iconName === "ok")
    return ["warning", "no error, but not checked with all the sizes that were given"];
  const state = aside && step.status === "sound" ? "no new error" : words;
  const facts = [
    state,
    counted(step.nodes, "node"),
    step.codes.join(", "),
    aside && `invalid only for the importer: ${aside}`,
  ];
  return [aside && iconName === "ok" ? "warning" : iconName, facts.filter(Boolean).join(" · ")];
}

function workspace(context: Context, { report, sizes, leftOut, inputOf }: Blamed): HTMLElement {
  const stage = new Stage(context.client);
  const list = withArrowKeys(h("div", { class: "findings scroller" }));
  const detail = h("div", { class: "stage-detail" });

  /** The errors that a stage brought. The report has only those of the first, so a later one is compared anew. */
  const brought = async (step: PipelineStage, before: PipelineStage) => {
    const input = inputOf(step);
    const own = step.file === report.first_bad ? report : await context.blame([inputOf(before), input], false, sizes);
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
    const pair: Place["pair"] = before && [inputOf(before).entry, input.entry];
    if (pair && (click.isTrusted || step.status === "broke")) context.place.pair = pair;
    const compare = pair && (() => context.go({ tab: "diff", pair }));
    const open = () => context.go({ tab: "files", standing: undefined, entry: input.entry });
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
    const [iconName, facts] = statusOf(step, showSizes(leftOut) !== "");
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
      const blamed = await blameStages(context, inputs);
      const { report, ordered, sizes } = blamed;
      const leftOut = showSizes(blamed.leftOut);
      const message = `The stages were checked without ${leftOut}, since not all of them have that name.`;
      const doubts = leftOut ? [{ severity: "warning" as const, message }] : [];
      const remarks = [...remarksOn({ ...context.tool, ...sizes }, inputs), ...doubts];
      const head = banner({
        verdict: report.verdict,
        isDoubtful: report.verdict === "ok" && remarks.some(({ severity }) => severity === "warning"),
        facts: [`${counted(report.stages.length, "stage")}, ${ordered}`],
        summary: report.summary,
        lines: [report.next_step],
        notices: [...remarks, ...(report.notices ?? [])],
        actions: reportButtons(context.client, report, "blame", remarks),
      });
      return [head, workspace(context, blamed)];
    });
  const orders = Object.keys(ORDERS) as Place["order"][];
  const menu = select("Order", Object.values(ORDERS), orders.indexOf(context.place.order), (chosen) => {
    context.place.order = orders[chosen];
    show();
  });
  show();
  return h("div", { class: "view" }, h("div", { class: "choices" }, menu), view);
}
