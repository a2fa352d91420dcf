// The details of one node.
import { type Child, h } from "../dom.js";
import type { End, NodeDetails } from "../protocol.js";
import { iconButton, linkButton, longList, name, number, sourceLine } from "./parts.js";

interface Ways {
  toNode(node: number): unknown;
  toScope(scope: number): unknown;
  out(): unknown;
}

function unlisted(total: number, listed: number): Child {
  return total > listed && h("p", { class: "aside" }, `and ${number(total - listed)} more`);
}

function heading(title: string, count?: number): HTMLElement {
  return h("h4", {}, title, count !== undefined && h("span", { class: "count" }, number(count)));
}

export function nodeDetails(node: NodeDetails, ways: Ways): Child {
  const end = (word: string, { node: other, label }: End) =>
    h(
      "p",
      { class: "end" },
      other === undefined ? label : [`${word} `, linkButton(name(label), () => ways.toNode(other))],
    );
  const value = (text: string) => (text ? name(text) : h("span", { class: "aside" }, "omitted"));
  const fact = (term: string, text: string) => text !== "" && [h("dt", {}, term), h("dd", {}, name(text))];

  return [
    h(
      "div",
      { class: "panel-title" },
      h("h3", {}, h("bdi", {}, node.op || "(no operator)")),
      iconButton("Close the details", "close", ways.out),
    ),
    h(
      "dl",
      {},
      fact("Name", node.name),
      fact("Domain", node.domain),
      fact("Graph", node.graph),
      fact("Index", String(node.index)),
    ),
    node.source && [heading("Source"), sourceLine(node.source)],
    heading("Inputs", node.input_count),
    longList("ports", node.inputs, (input) => [
      value(input.name),
      input.kind !== "data" && h("span", { class: "badge" }, input.kind),
      input.from && end("from", input.from),
    ]),
    unlisted(node.input_count, node.inputs.length),
    heading("Outputs", node.output_count),
    longList("ports", node.outputs, (output) => [
      value(output.name),
      output.readers.map((reader) => end("to", reader)),
      unlisted(output.reader_count, output.readers.length),
    ]),
    unlisted(node.output_count, node.outputs.length),
    node.graphs.length > 0 && [
      heading("Graphs", node.graphs.length),
      longList("ports", node.graphs, ({ scope, label }) => linkButton(name(label), () => ways.toScope(scope))),
    ],
  ];
}
