// Small pieces that many views share.

import type { SourceLine } from "../../../npm/src/report.js";
import { type Child, h } from "../dom.js";
import type { Page } from "../protocol.js";
import { type IconName, icon } from "./icons.js";

export const number = (value: number) => value.toLocaleString("en");
export const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A message that begins with no name, as a sentence of its own. */
export function sentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1) + (message.endsWith(".") ? "" : ".");
}

/** A name from a model, which must not turn the text around it. */
export function name(text: string): HTMLElement {
  return h("bdi", { class: "name" }, text);
}

/** The core's prose that holds no names, in which `backticks` hold code. */
export function prose(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? h("code", {}, part) : part));
}

export function button(label: string, onclick: () => unknown, iconName?: IconName, style = ""): HTMLButtonElement {
  return h("button", { type: "button", class: `button ${style}`, onclick }, iconName && icon(iconName), label);
}

export function iconButton(label: string, iconName: IconName, onclick: () => unknown): HTMLButtonElement {
  return h(
    "button",
    { type: "button", class: "icon-button", "aria-label": label, title: label, onclick },
    icon(iconName),
  );
}

export function linkButton(label: Child, onclick: () => unknown): HTMLButtonElement {
  return h("button", { type: "button", class: "link-button", onclick }, label);
}

export function searchBox(label: string, onSearch: (text: string) => unknown): HTMLInputElement {
  let timer: ReturnType<typeof setTimeout>;
  const box = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => onSearch(box.value.trim()), 120);
  });
  return box;
}

export function select(
  label: string,
  options: readonly string[],
  chosen: number,
  onChoose: (index: number) => unknown,
): HTMLElement {
  const menu = h(
    "select",
    {},
    options.map((text, i) => h("option", { selected: i === chosen }, text)),
  );
  menu.addEventListener("change", () => onChoose(menu.selectedIndex));
  return h("label", { class: "field" }, h("span", {}, label), menu);
}

export function sourceLine({ file, line, code }: SourceLine): HTMLElement {
  return h("div", { class: "source" }, h("bdi", {}, `${file}:${line}`), code && h("code", {}, code));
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
    const page = await fetch(first);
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

/** The same for rows that are at hand. */
export function longList<Row>(
  style: string,
  rows: readonly Row[],
  show: (row: Row, place: number) => Child,
): HTMLElement {
  const fetch = async (first: number) => ({ rows: rows.slice(first, first + 100), total: rows.length });
  return pagedList(style, fetch, show).element;
}
