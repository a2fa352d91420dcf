// What a model is: its versions, inputs, outputs, operators and weights, and what it takes to run it.
import type { ModelInfo, Terminal, ValueInfo } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import type { Input } from "../protocol.js";
import { byteSize, counted, number } from "../wording.js";
import { present } from "./banner.js";
import type { Context } from "./context.js";
import { deployment } from "./deployment.js";
import type { Show } from "./finding-card.js";
import { linkButton, name } from "./parts.js";
import { fact, heading, section } from "./sections.js";
import { titleOf } from "./target-menu.js";

function typeOf({ type, shape }: ValueInfo): string {
  return (type ?? "?") + (shape ? `[${shape.map((dimension) => dimension ?? "?").join(",")}]` : "");
}

function cost(context: Context, { cost, inputs, verdict }: ModelInfo): Child {
  if (!cost) {
    const invitation = [linkButton("Give the sizes", () => context.shapes.open()), " of all inputs to see it."];
    const isWanting = verdict !== "invalid" && inputs.length > 0;
    return isWanting && [heading("Cost of one run"), h("p", { class: "aside remark" }, invitation)];
  }
  const atLeast = (unknown: number) => (unknown > 0 ? "at least " : "");
  const peak = [
    atLeast(cost.unmeasured_values),
    byteSize(cost.peak_bytes),
    cost.peak_node && [", at ", name(cost.peak_node)],
  ];
  const work = [
    atLeast(cost.uncounted_nodes),
    counted(cost.multiply_adds, "multiply-add"),
    cost.has_loops && ", with one pass of each loop",
  ];
  return [
    heading("Cost of one run"),
    h(
      "dl",
      { class: "cost" },
      fact("Inputs", byteSize(cost.input_bytes)),
      fact("Outputs", cost.output_bytes === null ? "not known" : byteSize(cost.output_bytes)),
      fact("Peak memory", peak),
      fact("Work", work),
    ),
    h("p", { class: "aside remark" }, "A runtime's own use differs: it holds the weights too, and needs room to work."),
  ];
}

function facts({ producer, versions, weights, functions, runtime_remark, oldest_runtime: oldest }: ModelInfo): Child {
  const remark = runtime_remark && h("p", { class: "aside" }, runtime_remark);
  return h(
    "dl",
    {},
    producer && fact("Made by", producer),
    versions.map((version) => fact(version.name, version.value)),
    (oldest || remark) && fact("Oldest runtime", oldest && titleOf(oldest), remark),
    weights.tensors > 0 && fact("Weights", `${byteSize(weights.bytes)} in ${counted(weights.tensors, "tensor")}`),
    functions > 0 && fact("Functions", number(functions)),
  );
}

function panel(context: Context, input: Input, info: ModelInfo, show: Show): Child {
  const { metadata, weights } = info;
  const search = (text: string) => linkButton(name(text), () => context.go({ fileTab: "graph", search: text }));
  const value = (row: Terminal): [Child, Child] => [
    [
      search(row.name),
      [row.signature, row.has_default && "has a default", !!row.indexes && `0 to ${number(row.indexes - 1)}`].map(
        (tag) => tag && h("bdi", { class: "badge" }, tag),
      ),
    ],
    h("bdi", { class: "type" }, typeOf(row)),
  ];
  return [
    deployment(context, input, info, show),
    heading("The file"),
    facts(info),
    section(
      "Inputs",
      info.inputs,
      value,
      linkButton("Give their shapes", () => context.shapes.open()),
    ),
    section("Conditions", info.conditions, ({ condition, text, node }) => [
      h("bdi", {}, text ?? condition),
      ["for ", search(node)],
    ]),
    cost(context, info),
    section("Outputs", info.outputs, value),
    section("Operators", info.operators, ({ op, domain, count }) => [
      [search(op), domain && h("bdi", { class: "aside" }, ` ${domain}`)],
      number(count),
    ]),
    section("Types of weights", weights.types, ({ type, elements, bytes }) => [
      name(type ?? "?"),
      `${counted(elements, "element")}, ${byteSize(bytes)}`,
    ]),
    section("Side files", weights.side_files, (file) => [name(file), ""]),
    section("Metadata", metadata, (property) => [name(property.name), h("bdi", {}, property.value)]),
  ];
}

export function infoPanel(context: Context, input: Input, show: Show): HTMLElement {
  const view = h("div", { class: "info scroller" });
  present(view, async () => {
    const info = await context.client.call("info", input);
    return info.verdict !== "unreadable" && panel(context, input, info, show);
  });
  return view;
}
