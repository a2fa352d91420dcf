// Tabs whose panels are made when they are first chosen.
import { type Child, h } from "../dom.js";

export interface Tab {
  label: Child;
  make(): HTMLElement;
  onChoose?(): void;
}

let lastId = 0;

export function tabs(label: string, list: readonly Tab[], first = 0): { bar: HTMLElement; panel: HTMLElement } {
  const id = `tabs-${++lastId}`;
  const panel = h("div", { role: "tabpanel", id, class: "tab-panel" });
  const made: HTMLElement[] = [];
  const choose = (index: number) => {
    buttons.forEach((button, i) => {
      button.ariaSelected = String(i === index);
      button.tabIndex = i === index ? 0 : -1;
    });
    made[index] ??= list[index].make();
    panel.setAttribute("aria-labelledby", `${id}-${index}`);
    panel.replaceChildren(made[index]);
    list[index].onChoose?.();
  };
  const step = (from: number, { key }: KeyboardEvent) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const index = (from + (key === "ArrowLeft" ? list.length - 1 : 1)) % list.length;
    choose(index);
    buttons[index].focus();
  };
  const buttons = list.map((tab, i) =>
    h(
      "button",
      {
        type: "button",
        role: "tab",
        id: `${id}-${i}`,
        "aria-controls": id,
        onclick: () => choose(i),
        onkeydown: (event: KeyboardEvent) => step(i, event),
      },
      tab.label,
    ),
  );
  choose(first);
  return { bar: h("div", { role: "tablist", class: "tabs", "aria-label": label }, buttons), panel };
}
