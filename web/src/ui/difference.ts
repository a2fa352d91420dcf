// What differs between two files.
import type { ChangedValue, Comparison, DataDifference, GraphDiff } from "../../../npm/src/generated/reports.js";
import { Failed } from "../client.js";
import { type Child, h, makeCurrent } from "../dom.js";
import { withoutSharedFolders } from "../paths.js";
import type { Input } from "../protocol.js";
import { counted, number, sentence } from "../wording.js";
import { banner, present } from "./banner.js";
import type { Context } from "./context.js";
import { longList, withArrowKeys } from "./lists.js";
import { iconButton, name, select } from "./parts.js";
import { reportButtons } from "./saving.js";
import { Stage } from "./stage.js";
import { blameStages, stageBefore } from "./timeline.js";

type Side = "added" | "removed";

const SIGNS = { added: "+", removed: "−", changed: "~" };

function howMuch({ elements, differing, not_finite, largest_difference: largest }: DataDifference): string {
  const parts = [
    `${number(differing)} of ${counted(elements, "element")} ${differing === 1 ? "differs" : "differ"}`,
    largest && `by at most ${Number(largest.toPrecision(3))}`,
    not_finite && `${number(not_finite)} NaN or infinite on one side`,
  ];
  return parts.filter(Boolean).join(", ");
}

function change(subject: string, what: Pick<ChangedValue, "attribute" | "before" | "after" | "data">): Child {
  const { attribute, before, after, data } = what;
  const states = data && before === after ? before : `${before || "none"} → ${after || "none"}`;
  const lines = [`${attribute ? `${attribute}: ` : ""}${states}`, data && howMuch(data)];
  return [name(subject), lines.map((line) => line && h("bdi", { class: "aside" }, line))];
}

/** A picker gives no folders, so files that were added later are told apart by their times. */
function labelsOf(inputs: readonly Input[]): string[] {
  const names = withoutSharedFolders(inputs.map((input) => input.name));
  if (inputs.every(({ batch }) => batch === inputs[0].batch)) return names;
  return inputs.map((input) => `${input.name}, saved ${new Date(input.lastModified).toLocaleString()}`);
}

function workspace({ client }: Context, files: Record<Side, Input>, report: Comparison): HTMLElement {
  const stage = new Stage(client);
  const list = withArrowKeys(h("div", { class: "scroller" }));

  /** What was added is drawn in the later file, and what was removed in the earlier. */
  const draw =
    (graph: GraphDiff, side: Side, index: number) =>
    async (click: Event): Promise<void> => {
      const scope = side === "removed" ? (graph.before_scope ?? graph.scope) : graph.scope;
      const item = await client.call("locate", files[side], scope, index).catch((error: Error) => error);
      if (item instanceof Error) return stage.fail(item, () => draw(graph, side, index)(click));
      await stage.show(files[side], { item, changes: { word: side, edges: graph[`${side}_edges`] } }, click);
    };

  const row = (sign: keyof typeof SIGNS, words: Child, detail: string, onChoose?: (click: Event) => unknown) => {
    const content = [
      h("span", { class: `sign ${sign}`, "aria-hidden": "true" }, SIGNS[sign]),
      h("span", { class: "grow" }, words),
      h("bdi", { class: "op" }, detail),
    ];
    if (!onChoose) return h("div", { class: "row" }, content);
    const element = h("button", { type: "button", class: "row" }, content);
    element.addEventListener("click", (click) => {
      makeCurrent(list, element);
      onChoose(click);
    });
    return element;
  };

  const section = <Row>(title: string, total: number, rows: readonly Row[], show: (row: Row) => Child) =>
    total > 0 && [
      h("h4", { class: "list-title" }, title, h("span", { class: "count" }, number(total))),
      longList("rows", rows, show),
    ];

  const sides = (graph: GraphDiff, side: Side) => [
    section(`Nodes ${side}`, graph.counts[`${side}_nodes`], graph[`${side}_nodes`], (node) =>
      row(side, name(node.name), node.op, draw(graph, side, node.index)),
    ),
    section(`Edges ${side}`, graph.counts[`${side}_edges`], graph[`${side}_edges`], ({ from, to, kind, to_index }) =>
      row(
        side,
        h("span", {}, name(from), " → ", name(to)),
        kind,
        to_index === undefined ? undefined : draw(graph, side, to_index),
      ),
    ),
    section(`Values ${side}`, graph.counts[`${side}_values`], graph[`${side}_values`], (value) =>
      row(side, [name(value.name), value.type && h("bdi", { class: "aside" }, value.type)], value.kind),
    ),
  ];

  const graphChanges = (graph: GraphDiff) => [
    h("h3", { class: "graph-title" }, name(graph.graph), h("span", { class: `badge ${graph.change}` }, graph.change)),
    sides(graph, "added"),
    sides(graph, "removed"),
    section("Nodes changed", graph.counts.changed_nodes, graph.changed_nodes, (node) =>
      row("changed", change(node.name, node), node.what, draw(graph, "added", node.index)),
    ),
    section("Values changed", graph.counts.changed_values, graph.changed_values, (value) =>
      row("changed", change(value.name, value), `${value.kind} ${value.what}`),
    ),
    section("Versions changed", graph.counts.changed_versions, graph.changed_versions, (version) =>
      row("changed", change(version.name, version), "version"),
    ),
  ];

  list.append(longList("graphs", report.graphs, graphChanges));
  stage.clear("Choose a change to see it in its graph.");
  requestAnimationFrame(() => list.querySelector<HTMLElement>("button.row")?.click());
  return h("div", { class: "workspace" }, h("div", { class: "sidebar" }, list), stage.element);
}

/** The stage that broke the model and the one before it, or else the first two stages. */
async function usualPair(context: Context, inputs: readonly Input[]): Promise<[number, number]> {
  const fallback: [number, number] = [inputs[0].entry, inputs[1].entry];
  // Files that make no timeline, such as those of two formats, can still be chosen among.
  const blamed = await blameStages(context, inputs).catch((error) =>
    error instanceof Failed ? undefined : Promise.reject(error),
  );
  if (!blamed) return fallback;
  const { report, inputOf } = blamed;
  const followers = report.stages.filter((stage) => stage.status !== "unreadable" && stageBefore(report, stage));
  const after = followers.find(({ status }) => status === "broke") ?? followers[0];
  const before = after && stageBefore(report, after);
  return before ? [inputOf(before).entry, inputOf(after).entry] : fallback;
}

export function difference(context: Context, inputs: readonly Input[]): HTMLElement {
  const result = h("div", { class: "view" });
  const choices = h("div", { class: "choices" });
  const names = labelsOf(inputs);
  const compare = (before: number, after: number) => {
    context.place.pair = [inputs[before].entry, inputs[after].entry];
    const focused = [...choices.querySelectorAll("select, button")].indexOf(document.activeElement as Element);
    choices.replaceChildren(
      select("Before", names, before, (chosen) => compare(chosen, after)),
      iconButton("Swap", "swap", () => compare(after, before)),
      select("After", names, after, (chosen) => compare(before, chosen)),
    );
    choices.querySelectorAll<HTMLElement>("select, button")[focused]?.focus();
    present(result, async () => {
      const report = await context.client.call("diff", inputs[before].entry, inputs[after]);
      const actions = reportButtons(context.client, report, "diff");
      if (report.verdict === "unreadable") {
        return banner({
          verdict: "unreadable",
          facts: [name(report.file)],
          summary: sentence(report.findings[0].message),
          actions,
        });
      }
      const { summary, notices, not_compared } = report;
      const isDifferent = report.result === "different";
      return [
        banner({
          verdict: isDifferent ? "unsorted" : "ok",
          emblem: isDifferent ? "swap" : "ok",
          facts: [report.weights && `${counted(report.weights.compared, "tensor")} compared`],
          summary,
          lines: [`Not compared: ${not_compared}.`],
          notices,
          actions,
        }),
        report.graphs.length > 0 && workspace(context, { removed: inputs[before], added: inputs[after] }, report),
      ];
    });
  };
  const view = h("div", { class: "view" });
  present(view, async () => {
    const placesOf = (pair: number[]) => pair.map((entry) => inputs.findIndex((input) => input.entry === entry));
    const kept = placesOf(context.place.pair ?? [-1]);
    const [before, after] = kept.includes(-1) ? placesOf(await usualPair(context, inputs)) : kept;
    compare(before, after);
    return [choices, result];
  });
  return view;
}
