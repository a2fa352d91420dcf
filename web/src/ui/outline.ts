// A model's graphs, and the nodes of one in their order, with search.
import type { Client } from "../client.js";
import { fill, h, makeCurrent } from "../dom.js";
import type { Input, NodeRow, Overview, ScopeRow, Subject } from "../protocol.js";
import { counted, name, number, pagedList, searchBox } from "./parts.js";

export function outline(
  client: Client,
  { entry }: Input,
  { stats }: Overview,
  onChoose: (subject: Subject) => unknown,
): HTMLElement {
  const scopes = h("div", { class: "scopes scroller", hidden: stats.graphs < 2 });
  const nodes = h("div", { class: "scroller" });
  let chosen = 0;

  const nodeRow = (row: NodeRow, lead: string, shownGraph?: string) => {
    const element = h(
      "button",
      { type: "button", class: "row" },
      lead && h("span", { class: "place" }, lead),
      h("span", { class: "grow" }, name(row.name), shownGraph && h("bdi", { class: "aside" }, shownGraph)),
      h("bdi", { class: "op" }, row.op),
    );
    element.addEventListener("click", () => {
      makeCurrent(nodes, element);
      onChoose({ node: row.node });
    });
    return element;
  };

  const listOrder = async (scope: number) => {
    const title = h("h3", { class: "list-title" }, "Nodes");
    const { element, ready } = pagedList(
      "rows",
      (first) => client.call("order", entry, scope, first),
      (row: NodeRow, place) => nodeRow(row, number(place + 1)),
    );
    fill(nodes, title, element);
    const { cyclic, total } = await ready;
    title.textContent = `${counted(total, "node")}, ${cyclic ? "as listed: a cycle allows no order" : "in topological order"}`;
  };

  const listMatches = async (search: string) => {
    const title = h("h3", { class: "list-title" }, "Searching");
    const { element, ready } = pagedList(
      "rows",
      (first) => client.call("findNodes", entry, search, first),
      (row: NodeRow) => nodeRow(row, "", stats.graphs > 1 ? row.graph : undefined),
    );
    fill(nodes, title, element);
    title.textContent = `${counted((await ready).total, "node")} found`;
  };

  const scopeRow = ({ scope, label, nodes: count }: ScopeRow) => {
    const element = h(
      "button",
      { type: "button", class: "row", "aria-current": scope === chosen && "true" },
      h("span", { class: "grow" }, name(label)),
      h("span", { class: "op" }, counted(count, "node")),
    );
    element.addEventListener("click", () => {
      chosen = scope;
      makeCurrent(scopes, element);
      listOrder(scope);
      onChoose({ scope });
    });
    return element;
  };

  const listScopes = async (search: string) => {
    const title = h("h3", { class: "list-title" }, "Graphs");
    const { element, ready } = pagedList("rows", (first) => client.call("scopes", entry, search, first), scopeRow);
    fill(scopes, title, element);
    title.textContent = counted((await ready).total, "graph") + (search ? " found" : "");
  };

  const refresh = (search: string) =>
    Promise.all([listScopes(search), search ? listMatches(search) : listOrder(chosen)]);
  refresh("");
  return h(
    "div",
    { class: "column" },
    h("div", { class: "filters" }, searchBox("Search nodes, operators and values", refresh)),
    scopes,
    nodes,
  );
}
