// Tabs whose panels are made when they are first chosen.
import { type Child, h } from "../dom.js";

export interface Tab<Key> {
  key: Key;
  label: Child;
  make(): HTMLElement;
  /** Its panel is made each time. */
  isRemade?: boolean;
  onChoose?(): void;
}

let lastId = 0;

/** `onPick` hears of the user's own choices. */
export function tabs<Key extends string>(
  label: string,
  list: readonly Tab<Key>[],
  first: Key,
  onPick: (key: Key) => void,
): { bar: HTMLElement; panel: HTMLElement } {
  const id = `tabs-${++lastId}`;
  const panel = h("div", { role: "tabpanel", id, class: "tab-panel" });
  const made: HTMLElement[] = [];
  const choose = (index: number) => {
    buttons.forEach((button, i) => {
      button.ariaSelected = String(i === index);
      button.tabIndex = i === index ? 0 : -1;
    });
    if (!made[index] || list[index].isRemade) made[index] = list[index].make();
    panel.setAttribute("aria-labelledby", `${id}-${index}`);
    panel.replaceChildren(made[index]);
    list[index].onChoose?.();
  };
  const pick = (index: number) => {
    onPick(list[index].key);
    choose(index);
  };
  const step = (from: number, { key }: KeyboardEvent) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const index = (from + (key === "ArrowLeft" ? list.length - 1 : 1)) % list.length;
    pick(index);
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
        "data-tab": tab.key,
        onclick: () => pick(i),
        onkeydown: (event: KeyboardEvent) => step(i, event),
      },
      tab.label,
    ),
  );
  choose(list.findIndex(({ key }) => key === first));
  return { bar: h("div", { role: "tablist", class: "tabs", "aria-label": label }, buttons), panel };
}

/** Chooses a tab as a click does, and says whether there is one with this key on the screen. */
export function chooseTab(key: string): boolean {
  const tab = document.querySelector<HTMLElement>(`[data-tab="${key}"]`);
  tab?.click();
  return tab !== null;
}
