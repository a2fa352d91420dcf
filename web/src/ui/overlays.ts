// What appears above the page: a dialog, a passing message, and the progress of the Worker.
import type { Listener } from "../client.js";
import { byId, type Child, h } from "../dom.js";
import { iconButton } from "./parts.js";

const TOAST_MS = 5000;
/** Work that ends sooner than this shows no progress, which would only flicker. */
const PATIENCE_MS = 250;

export function showDialog(title: string, ...content: Child[]): HTMLDialogElement {
  document.querySelector("dialog")?.close();
  const header = h(
    "div",
    { class: "dialog-title" },
    h("h2", {}, title),
    iconButton("Close", "close", () => dialog.close()),
  );
  const dialog: HTMLDialogElement = h(
    "dialog",
    { "aria-label": title },
    header,
    h("div", { class: "dialog-body", tabindex: 0 }, content),
  );
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function toast(message: string): void {
  const element = h("p", { class: "toast" }, message);
  byId("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** The pieces of work that are in progress, each with what it last said. The panel shows the newest. */
const works = new Map<object, { words: string; share?: number }>();
let patience: ReturnType<typeof setTimeout> | undefined;

function showWork(): void {
  const [panel, bar] = [byId("work"), byId<HTMLProgressElement>("work-bar")];
  const work = [...works.values()].at(-1);
  if (!work) {
    clearTimeout(patience);
    patience = undefined;
    panel.hidden = true;
    return;
  }
  patience ??= setTimeout(() => panel.removeAttribute("hidden"), PATIENCE_MS);
  byId("work-label").textContent = work.words;
  if (work.share === undefined) bar.removeAttribute("value");
  else bar.value = work.share;
}

export function progressListener(): Listener & { say(words: string): void } {
  const key = {};
  const say = (words: string, share?: number) => {
    if (works.has(key)) works.set(key, { words, share });
    showWork();
  };
  return {
    say,
    onBusy(isBusy) {
      if (isBusy) works.set(key, works.get(key) ?? { words: "Working" });
      else works.delete(key);
      showWork();
    },
    onProgress: ({ name, done, total }) =>
      done < total ? say(`Reading ${name}`, done / total) : say(`Checking ${name}`),
  };
}
