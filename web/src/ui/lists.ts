// Lists that are shown a page at a time.
import { type Child, h } from "../dom.js";
import type { Page } from "../protocol.js";
import { number } from "../wording.js";

const PAGE_ROWS = 100;

/** Makes the rows within `container` one stop of the Tab key. The arrow keys move among them. */
export function withArrowKeys<E extends HTMLElement>(container: E, selector = "button.row"): E {
  const rows = () => [...container.querySelectorAll<HTMLElement>(selector)];
  const makeStop = (stop: Element | undefined) => {
    for (const row of rows()) row.tabIndex = row === stop ? 0 : -1;
  };
  const renew = () => makeStop(rows().find((row) => row.getAttribute("tabindex") === "0") ?? rows()[0]);
  new MutationObserver(renew).observe(container, { childList: true, subtree: true });
  renew();
  container.addEventListener(
    "focusin",
    ({ target }) => (target as Element).matches(selector) && makeStop(target as Element),
  );
  container.addEventListener("keydown", (event) => {
    const all = rows();
    const at = all.indexOf(event.target as HTMLElement);
    const [before, after] = [at - 1, at + 1];
    const keys = {
      ArrowUp: before,
      ArrowLeft: before,
      ArrowDown: after,
      ArrowRight: after,
      Home: 0,
      End: all.length - 1,
    };
    if (at < 0 || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    all[keys[event.key as keyof typeof keys]]?.focus();
  });
  return container;
}

/** A list that asks for a page of rows at a time. `ready` gives the first page once it is shown. */
export function pagedList<Row, P extends Page<Row>>(
  style: string,
  fetch: (first: number) => Promise<P & Page<Row>>,
  show: (row: Row, place: number) => Child,
): { element: HTMLElement; ready: Promise<P> } {
  const list = h("ul", { class: style });
  const more = h("button", { type: "button", class: "more", hidden: true });
  const load = async () => {
    const first = list.childElementCount;
    const page = await fetch(first).catch((error) => {
      more.textContent = "Try again";
      more.hidden = false;
      throw error;
    });
    if (list.childElementCount !== first) return page;
    list.append(...page.rows.map((row, i) => h("li", {}, show(row, first + i))));
    if (first > 0) list.children[first].querySelector("button")?.focus();
    more.textContent = `Show more (${number(page.total - list.childElementCount)} left)`;
    more.hidden = list.childElementCount >= page.total;
    return page;
  };
  more.addEventListener("click", load);
  return { element: h("div", {}, list, more), ready: load() };
}

/** The same for a list whose first page is at hand. */
export function continuedList<Row>(
  style: string,
  start: Page<Row>,
  fetch: (first: number) => Promise<Page<Row>>,
  show: (row: Row, place: number) => Child,
): HTMLElement {
  return pagedList(style, async (first) => (first === 0 ? start : fetch(first)), show).element;
}

/** The same for rows that are all at hand. */
export function longList<Row>(
  style: string,
  rows: readonly Row[],
  show: (row: Row, place: number) => Child,
): HTMLElement {
  const fetch = async (first: number) => ({ rows: rows.slice(first, first + PAGE_ROWS), total: rows.length });
  return pagedList(style, fetch, show).element;
}
