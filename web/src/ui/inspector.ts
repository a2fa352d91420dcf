// The details of one node, or of a value that a graph declares.
import type { Client } from "../client.js";
import { type Child, h } from "../dom.js";
import type { Checked, DetailRows, Details, End, Page, Port, Subject } from "../protocol.js";
import { number } from "../wording.js";
import { icon } from "./icons.js";
import { continuedList } from "./lists.js";
import { iconButton, linkButton, name, sourceLine } from "./parts.js";

interface Ways {
  to(subject: Subject, cause: Event): unknown;
  out(): unknown;
}

function heading(title: string, count?: number): HTMLElement {
  return h("h4", {}, title, count !== undefined && h("span", { class: "count" }, number(count)));
}

function port({ name: text, kind, type }: Port): Child {
  return [
    text ? name(text) : h("span", { class: "aside" }, "omitted"),
    kind !== "data" && kind !== "capture" && h("span", { class: "badge" }, kind),
    type && h("bdi", { class: "type" }, type),
  ];
}

export function itemDetails(client: Client, checked: Checked, details: Details, ways: Ways): Child {
  const { item, op, domain, graph, index, signature, source, outputs } = details;
  const end = (word: string, other: End) =>
    h(
      "p",
      { class: "end" },
      `${word} `,
      linkButton(name(other.label), (click) => ways.to({ item: other.item }, click)),
    );
  const fact = (term: string, text?: string) => text && [h("dt", {}, term), h("dd", {}, name(text))];
  const section = <List extends keyof DetailRows>(
    title: string,
    list: List,
    show: (row: DetailRows[List], place: number) => Child,
    count = details[list].total,
  ) => {
    type Rows = Page<DetailRows[List]>;
    const fetch = (first: number) => client.call("details", checked, item, list, first) as Promise<Rows>;
    return (
      details[list].total > 0 && [
        heading(title, count),
        continuedList(`ports ${list}`, details[list] as Rows, fetch, show),
      ]
    );
  };
  const read = (input: DetailRows["inputs"]) => [
    port(input),
    input.from ? end("from", input.from) : input.name && h("p", { class: "end" }, "not defined"),
  ];
  const output = (row: DetailRows["outputs"], place: number) => {
    const fetch = (first: number) => client.call("readers", checked, item, place, first);
    return [port(row), continuedList("readers", row.readers, fetch, (reader) => end("to", reader))];
  };

  return [
    h(
      "div",
      { class: "panel-title" },
      h("h3", {}, h("bdi", {}, op || "(no operator)")),
      iconButton("Close the details", "close", ways.out),
    ),
    h(
      "dl",
      {},
      fact("Name", details.name),
      fact("Domain", domain),
      fact("Graph", graph),
      fact("Index", index?.toString()),
    ),
    section("Findings", "findings", ({ number: finding, severity, message }) => [
      icon(severity),
      linkButton(h("bdi", {}, message), (click) => ways.to({ finding }, click)),
    ]),
    source && [heading("Source"), sourceLine(source)],
    section("Inputs", "inputs", read),
    section("Outer values that its graphs read", "outer_reads", read),
    section("Outputs", "outputs", output, outputs.total - Number(outputs.has_control ?? false)),
    section("Attributes", "attributes", (row) => [name(row.name), h("bdi", { class: "type" }, row.value)]),
    section("Graphs", "graphs", ({ scope, label }) => linkButton(name(label), (click) => ways.to({ scope }, click))),
    signature && [heading("Signature"), h("pre", { class: "signature" }, signature)],
  ];
}
