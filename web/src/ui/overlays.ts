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

export function progressListener(): Listener {
  const [panel, label, bar] = [byId("work"), byId("work-label"), byId<HTMLProgressElement>("work-bar")];
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    onBusy(isBusy) {
      if (isBusy) {
        timer ??= setTimeout(() => panel.removeAttribute("hidden"), PATIENCE_MS);
        return;
      }
      clearTimeout(timer);
      timer = undefined;
      panel.hidden = true;
      label.textContent = "Working";
      bar.removeAttribute("value");
    },
    onProgress({ name, done, total }) {
      label.textContent = `${done < total ? "Reading" : "Checking"} ${name}`;
      if (done < total) bar.value = done / total;
      else bar.removeAttribute("value");
    },
  };
}
