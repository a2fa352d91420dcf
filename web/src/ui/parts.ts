// Small pieces that many views share.

import type { SourceLine } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import { type IconName, icon } from "./icons.js";

/** Opens the browser's picker, as one of the page's own buttons does. */
export function pick(what: "files" | "more"): void {
  document.querySelector<HTMLElement>(`[data-pick="${what}"]`)?.click();
}

/** A name from a model, which must not turn the text around it. */
export function name(text: string): HTMLElement {
  return h("bdi", { class: "name" }, text);
}

/** The core's prose that holds no names, in which `backticks` hold code. */
export function prose(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? h("code", {}, part) : part));
}

/** One click does one thing: the second of a double click, and any while the first is still at work, do nothing. */
function once(action: () => unknown): (event: MouseEvent) => Promise<void> {
  let isBusy = false;
  return async ({ detail }) => {
    if (isBusy || detail > 1) return;
    isBusy = true;
    try {
      await action();
    } finally {
      isBusy = false;
    }
  };
}

export function button(label: string, action: () => unknown, iconName?: IconName, style = ""): HTMLButtonElement {
  const onclick = once(action);
  return h("button", { type: "button", class: `button ${style}`, onclick }, iconName && icon(iconName), label);
}

export function iconButton(label: string, iconName: IconName, onclick: () => unknown): HTMLButtonElement {
  return h(
    "button",
    { type: "button", class: "icon-button", "aria-label": label, title: label, onclick },
    icon(iconName),
  );
}

export function linkButton(label: Child, onclick: (event: MouseEvent) => unknown): HTMLButtonElement {
  return h("button", { type: "button", class: "link-button", onclick }, label);
}

export function searchBox(label: string, value: string, onSearch: (text: string) => unknown): HTMLInputElement {
  let timer: ReturnType<typeof setTimeout>;
  const box = h("input", { type: "search", value, placeholder: label, "aria-label": label, spellcheck: "false" });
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
