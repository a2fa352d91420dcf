// The parts that the Info tab is made of.
import { type Child, h } from "../dom.js";
import { number } from "../wording.js";
import { longList } from "./lists.js";

export const heading = (...content: Child[]) => h("h3", { class: "list-title" }, content);

/** One row of a `dl`. */
export function fact(term: string, ...text: Child[]): Child {
  return [h("dt", {}, h("bdi", {}, term)), h("dd", {}, h("bdi", {}, text))];
}

/** Nothing if there are no rows. */
export function section<Row>(
  title: string,
  rows: readonly Row[],
  show: (row: Row) => [Child, Child],
  action?: Child,
): Child {
  const pair = (row: Row) => show(row).map((part) => h("span", {}, part));
  return (
    rows.length > 0 && [
      heading(title, h("span", { class: "count" }, number(rows.length)), action),
      longList("pairs", rows, pair),
    ]
  );
}
