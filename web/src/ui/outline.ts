// A model's graphs, and the nodes of one in their order, with search.
import { fill, h, makeCurrent } from "../dom.js";
import type { Input, ItemRow, Overview, ScopeRow } from "../protocol.js";
import { counted, number } from "../wording.js";
import type { Context } from "./context.js";
import type { Show } from "./finding-card.js";
import { pagedList, withArrowKeys } from "./lists.js";
import { name, searchBox } from "./parts.js";

export function outline({ client, place }: Context, input: Input, { stats }: Overview, show: Show): HTMLElement {
  const scopes = withArrowKeys(h("div", { class: "scopes scroller", hidden: stats.graphs < 2 }));
  const nodes = withArrowKeys(h("div", { class: "scroller" }));
  let chosen = place.graphs.get(input.entry)?.scope ?? 0;
  const onChoose: Show = (subject, cause) => {
    place.graphs.set(input.entry, { scope: chosen, subject });
    show(subject, cause);
  };

  const nodeRow = (row: ItemRow, lead: string, aside?: string) => {
    const element = h(
      "button",
      { type: "button", class: "row" },
      lead && h("span", { class: "place" }, lead),
      h("span", { class: "grow" }, name(row.name), aside && h("bdi", { class: "aside" }, aside)),
      h("bdi", { class: "op" }, row.op),
    );
    element.addEventListener("click", (click) => {
      makeCurrent(nodes, element);
      onChoose({ item: row.item }, click);
    });
    return element;
  };

  const listOrder = async (scope: number) => {
    const title = h("h3", { class: "list-title" }, "Nodes");
    const { element, ready } = pagedList(
      "rows",
      (first) => client.call("order", input, scope, first),
      (row: ItemRow, position) => nodeRow(row, number(position + 1)),
    );
    fill(nodes, title, element);
    const { cyclic, total } = await ready;
    title.textContent = `${counted(total, "node")}, ${cyclic ? "as listed: a cycle allows no order" : "in topological order"}`;
  };

  const listMatches = async (search: string) => {
    const title = h("h3", { class: "list-title" }, "Searching");
    const { element, ready } = pagedList(
      "rows",
      (first) => client.call("search", input, search, first),
      (row: ItemRow) => nodeRow(row, "", [row.label, stats.graphs > 1 && row.graph].filter(Boolean).join(" · ")),
    );
    fill(nodes, title, element);
    title.textContent = `${number((await ready).total)} found`;
  };

  const scopeRow = ({ scope, label, nodes: count }: ScopeRow) => {
    const element = h(
      "button",
      { type: "button", class: "row", "aria-current": scope === chosen && "true" },
      h("span", { class: "grow" }, name(label)),
      h("span", { class: "op" }, counted(count, "node")),
    );
    element.addEventListener("click", (click) => {
      chosen = scope;
      makeCurrent(scopes, element);
      listOrder(scope);
      onChoose({ scope }, click);
    });
    return element;
  };

  const listScopes = async (search: string) => {
    const title = h("h3", { class: "list-title" }, "Graphs");
    const { element, ready } = pagedList("rows", (first) => client.call("scopes", input, search, first), scopeRow);
    fill(scopes, title, element);
    title.textContent = counted((await ready).total, "graph") + (search ? " found" : "");
  };

  const refresh = (search: string) => {
    place.search = search;
    return Promise.all([listScopes(search), search ? listMatches(search) : listOrder(chosen)]);
  };
  refresh(place.search);
  return h(
    "div",
    { class: "column" },
    h("div", { class: "filters" }, searchBox("Search nodes, operators and values", place.search, refresh)),
    scopes,
    nodes,
  );
}
