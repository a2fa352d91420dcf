// What differs between two files.
import type { Comparison, GraphDiff } from "../../../npm/src/report.js";
import { type Child, h, makeCurrent } from "../dom.js";
import type { Input } from "../protocol.js";
import { banner, present } from "./banner.js";
import type { Context } from "./context.js";
import { iconButton, longList, name, number, select, sentence } from "./parts.js";
import { reportButtons } from "./saving.js";
import { Stage } from "./stage.js";

type Side = "added" | "removed";

const SIGNS = { added: "+", removed: "−", changed: "~" };

function workspace({ client }: Context, files: Record<Side, Input>, report: Comparison): HTMLElement {
  const stage = new Stage(client);
  const list = h("div", { class: "scroller" });

  /** What was added is drawn in the later file, and what was removed in the earlier. */
  const draw = async (graph: GraphDiff, side: Side, index: number) => {
    const edges = graph[`${side}_edges`];
    const node = await client.call("locate", files[side].entry, graph.scope, index);
    await stage.show(files[side], { node, changes: { word: side, edges } });
  };

  const row = (change: keyof typeof SIGNS, words: Child, detail: string, onChoose?: () => unknown) => {
    const content = [
      h("span", { class: `sign ${change}`, "aria-hidden": "true" }, SIGNS[change]),
      h("span", { class: "grow" }, words),
      h("bdi", { class: "op" }, detail),
    ];
    if (!onChoose) return h("div", { class: "row" }, content);
    const element = h("button", { type: "button", class: "row" }, content);
    element.addEventListener("click", () => {
      makeCurrent(list, element);
      onChoose();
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
      row(side, name(node.name), node.op, () => draw(graph, side, node.index)),
    ),
    section(`Edges ${side}`, graph.counts[`${side}_edges`], graph[`${side}_edges`], ({ from, to, kind, to_index }) =>
      row(
        side,
        h("span", {}, name(from), " → ", name(to)),
        kind,
        to_index === undefined ? undefined : () => draw(graph, side, to_index),
      ),
    ),
    section(`Values ${side}`, graph.counts[`${side}_values`], graph[`${side}_values`], (value) =>
      row(side, name(value.name), value.kind),
    ),
  ];

  const graphChanges = (graph: GraphDiff) => [
    h("h3", { class: "graph-title" }, name(graph.graph), h("span", { class: `badge ${graph.change}` }, graph.change)),
    sides(graph, "added"),
    sides(graph, "removed"),
    section("Nodes changed", graph.counts.changed_nodes, graph.changed_nodes, (node) =>
      row("changed", [name(node.name), h("bdi", { class: "aside" }, `${node.before} → ${node.after}`)], node.what, () =>
        draw(graph, "added", node.index),
      ),
    ),
  ];

  list.append(longList("graphs", report.graphs, graphChanges));
  stage.clear("Choose a change to see it in its graph.");
  requestAnimationFrame(() => list.querySelector<HTMLElement>("button.row")?.click());
  return h("div", { class: "workspace" }, h("div", { class: "sidebar" }, list), stage.element);
}

export function difference(context: Context, inputs: readonly Input[]): HTMLElement {
  const result = h("div", { class: "view" });
  const choices = h("div", { class: "choices" });
  const names = inputs.map((input) => input.name);
  const compare = (before: number, after: number) => {
    const focused = [...choices.querySelectorAll("select, button")].indexOf(document.activeElement as Element);
    choices.replaceChildren(
      select("Before", names, before, (chosen) => compare(chosen, after)),
      iconButton("Swap", "swap", () => compare(after, before)),
      select("After", names, after, (chosen) => compare(before, chosen)),
    );
    choices.querySelectorAll<HTMLElement>("select, button")[focused]?.focus();
    present(result, async () => {
      const report = await context.client.call("diff", inputs[before].entry, inputs[after].entry);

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
          facts: [],
          summary,
          lines: [`Not compared: ${not_compared}.`],
          notices,
          actions,
        }),
        report.graphs.length > 0 && workspace(context, { removed: inputs[before], added: inputs[after] }, report),
      ];
    });
  };
  compare(0, 1);
  return h("div", { class: "view" }, choices, result);
}
