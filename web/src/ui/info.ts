// What a model is: its versions, inputs, outputs, operators and weights, and what it takes to run it.
import type { ModelInfo, Terminal, ValueInfo } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import type { Input } from "../protocol.js";
import { present } from "./banner.js";
import type { Context } from "./context.js";
import { longList } from "./lists.js";
import { counted, linkButton, name, number } from "./parts.js";
import { titleOf } from "./target-menu.js";

const UNITS = ["kB", "MB", "GB", "TB"];

function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), UNITS.length);
  return power === 0 ? counted(bytes, "byte") : `${(bytes / 1000 ** power).toFixed(1)} ${UNITS[power - 1]}`;
}

function typeOf({ type, shape }: ValueInfo): string {
  return (type ?? "?") + (shape ? `[${shape.map((dimension) => dimension ?? "?").join(",")}]` : "");
}

function section<Row>(title: string, rows: readonly Row[], show: (row: Row) => [Child, Child], action?: Child): Child {
  const pair = (row: Row) => show(row).map((part) => h("span", {}, part));
  return (
    rows.length > 0 && [
      h("h3", { class: "list-title" }, title, h("span", { class: "count" }, number(rows.length)), action),
      longList("pairs", rows, pair),
    ]
  );
}

function panel(context: Context, info: ModelInfo): Child {
  const { producer, versions, metadata, weights, oldest_runtime: oldest, runtime_remark } = info;
  const search = (text: string) => linkButton(name(text), () => context.go({ fileTab: "graph", search: text }));
  const value = (row: Terminal): [Child, Child] => [
    [
      search(row.name),
      [row.signature, row.has_default && "has a default"].map((tag) => tag && h("bdi", { class: "badge" }, tag)),
    ],
    h("bdi", { class: "type" }, typeOf(row)),
  ];
  const fact = (term: string, ...text: Child[]) => [h("dt", {}, h("bdi", {}, term)), h("dd", {}, h("bdi", {}, text))];
  const remark = runtime_remark && h("p", { class: "aside" }, runtime_remark);
  return [
    h(
      "dl",
      {},
      producer && fact("Made by", producer),
      versions.map((version) => fact(version.name, version.value)),
      (oldest || remark) && fact("Oldest runtime", oldest && titleOf(oldest), remark),
      weights.tensors > 0 && fact("Weights", `${size(weights.bytes)} in ${counted(weights.tensors, "tensor")}`),
      info.functions > 0 && fact("Functions", number(info.functions)),
    ),
    section(
      "Inputs",
      info.inputs,
      value,
      linkButton("Give their shapes", () => context.shapes.open()),
    ),
    section("Conditions", info.conditions, ({ condition, node }) => [name(condition), ["for ", search(node)]]),
    section("Outputs", info.outputs, value),
    section("Operators", info.operators, ({ op, domain, count }) => [
      [search(op), domain && h("bdi", { class: "aside" }, ` ${domain}`)],
      number(count),
    ]),
    section("Types of weights", weights.types, ({ type, elements, bytes }) => [
      name(type ?? "?"),
      `${counted(elements, "element")}, ${size(bytes)}`,
    ]),
    section("Side files", weights.side_files, (file) => [name(file), ""]),
    section("Metadata", metadata, (property) => [name(property.name), h("bdi", {}, property.value)]),
  ];
}

export function infoPanel(context: Context, input: Input): HTMLElement {
  const view = h("div", { class: "info scroller" });
  present(view, async () => {
    const info = await context.client.call("info", input.entry);
    return info.verdict !== "unreadable" && panel(context, info);
  });
  return view;
}
