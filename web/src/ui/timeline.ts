// Several files as the stages of a pipeline: which one broke the model, and with which edges.
import type { BlameReport, Finding, NewFinding, Stage as PipelineStage } from "../../../npm/src/report.js";
import { type Child, h, makeCurrent } from "../dom.js";
import { baseName } from "../paths.js";
import type { Input } from "../protocol.js";
import { banner, present } from "./banner.js";
import type { Context } from "./context.js";
import { findingCard } from "./finding-card.js";
import { type IconName, icon } from "./icons.js";
import { counted, longList, name, select } from "./parts.js";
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

const ORDERS = ["Automatic", "By name", "By name, reversed"];
const ORDERED = { given: "in the order of their names", name: "ordered by their numbers", time: "ordered by time" };

function guilt(report: BlameReport, finding: NewFinding): Child {
  const edges = report.guilty_edges.filter((edge) => edge.finding === finding.number);
  const list = longList("edges", edges, ({ change, from, to, kind }) => [
    h("span", { class: `badge ${change}` }, change),
    name(from),
    " → ",
    name(to),
    kind !== "data" && h("span", { class: "badge" }, kind),
  ]);
  const cure = finding.cured_by && h("p", {}, "A later stage cures it: ", name(baseName(finding.cured_by)));
  return [finding.causes.map((cause) => h("p", {}, `The stage ${cause}.`)), edges.length > 0 && list, cure];
}

function workspace(context: Context, inputs: readonly Input[], report: BlameReport): HTMLElement {
  const stage = new Stage(context.client);
  const culprit = report.stages.find(({ file, status }) => file === report.first_bad && status === "broke");
  const list = h("div", { class: "findings scroller" });

  const drawFinding = (input: Input, finding: Finding) => {
    const guilty = report.guilty_edges.filter(
      ({ finding: number, change }) => number === finding.number && change === "added",
    );
    return stage.show(input, {
      finding: finding.number,
      changes: { word: "added", edges: guilty },
    });
  };

  const row = (step: PipelineStage, place: number) => {
    const input = inputs[step.index];
    const [iconName, words] = STATUSES[step.status];
    const facts =
      step.status === "unreadable" ? [step.message] : [words, counted(step.nodes, "node"), step.codes.join(", ")];
    const head = h(
      "button",
      { type: "button", class: "row", title: step.file },
      icon(iconName),
      h(
        "span",
        { class: "grow" },
        h("bdi", { class: "stage-name" }, step.label),
        h("span", { class: "aside" }, facts.filter(Boolean).join(" · ")),
      ),
    );
    const cards =
      step === culprit &&
      longList("cards", report.findings, (finding) => [
        findingCard(
          context,
          input,
          finding,
          () => {
            makeCurrent(list, head);
            drawFinding(input, finding);
          },
          guilt(report, finding),
        ),
      ]);
    head.addEventListener("click", () => {
      makeCurrent(list, head);
      if (cards) cards.querySelector<HTMLElement>(".headline")?.click();
      else if (step.status === "unreadable") stage.clear(step.message ?? "");
      else stage.show(input, step.errors > 0 ? { finding: 1 } : { scope: 0 });
    });
    const startsRun = report.runs > 1 && report.stages[place - 1]?.run !== step.run;
    return h(
      "li",
      { class: step.status },
      startsRun && h("h3", { class: "list-title" }, `Run ${step.run}`),
      head,
      cards,
    );
  };

  const rows = report.stages.map(row);
  list.append(h("ol", { class: "timeline", "aria-label": "Stages" }, rows));
  const first = rows[culprit ? report.stages.indexOf(culprit) : rows.length - 1];
  requestAnimationFrame(() => {
    first?.querySelector("button")?.click();
    list.scrollTop = (first?.offsetTop ?? 0) - list.offsetTop - 120;
  });
  return h("div", { class: "workspace" }, h("div", { class: "sidebar" }, list), stage.element);
}

/** `inputs` are in the order of their names. */
export function timeline(context: Context, inputs: readonly Input[]): HTMLElement {
  const view = h("div", { class: "view" });
  const show = (order: number) =>
    present(view, async () => {
      const stages = order === 2 ? inputs.toReversed() : inputs;
      const report = await context.client.call(
        "blame",
        stages.map(({ entry }) => entry),
        order === 0,
      );
      const head = banner({
        verdict: report.verdict,
        facts: [`${counted(report.stages.length, "stage")}, ${ORDERED[report.order]}`],
        summary: report.summary,
        lines: [report.next_step],
        notices: report.notices,
        actions: reportButtons(context.client, report, "blame"),
      });
      return [head, workspace(context, stages, report)];
    });
  show(0);
  return h("div", { class: "view" }, h("div", { class: "choices" }, select("Order", ORDERS, 0, show)), view);
}
