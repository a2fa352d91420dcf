// The fields for the shapes that the model will be fed. They stay in place while the results below them change.
import { Cancelled } from "../client.js";
import { byId, fill, h } from "../dom.js";
import type { Feed } from "../protocol.js";
import type { Context } from "./context.js";
import { name, sentence } from "./parts.js";

/** How long after the last key a shape is tried. */
const PAUSE_MS = 300;

export class ShapeBar {
  readonly #context: Context;
  readonly #bar = byId("shapes");
  readonly #toggle = byId("shapes-toggle");
  /** What the fields were made for, as JSON. */
  #shown = "";
  /** One field at a time, since applying a shape cancels whatever the Worker is doing. */
  #queue = Promise.resolve();

  constructor(context: Context) {
    this.#context = context;
    this.#toggle.addEventListener("click", () => (this.#bar.hidden ? this.open() : this.#setOpen(false)));
  }

  /** With no feeds, there is no bar. */
  show(entry?: number, feeds: readonly Feed[] = []): void {
    const key = JSON.stringify([entry, feeds.map((feed) => feed.name)]);
    if (key === this.#shown) return;
    this.#shown = key;
    this.#toggle.hidden = feeds.length === 0;
    const complaint = h("p", { class: "complaint", id: "shape-complaint", role: "alert" });
    fill(this.#bar, entry !== undefined && feeds.map((feed) => this.#field(entry, feed, complaint)), complaint);
    this.#setOpen(feeds.some((feed) => Object.hasOwn(this.#context.settings.inputs, feed.name)));
  }

  open(): void {
    this.#setOpen(!this.#toggle.hidden);
    this.#bar.querySelector("input")?.focus();
  }

  #setOpen(isOpen: boolean): void {
    this.#bar.hidden = !isOpen;
    this.#toggle.ariaExpanded = String(isOpen);
  }

  #field(entry: number, feed: Feed, complaint: HTMLElement): HTMLElement {
    const context = this.#context;
    const box = h("input", {
      type: "text",
      value: Object.hasOwn(context.settings.inputs, feed.name) && context.settings.inputs[feed.name],
      placeholder: /\[.*\]/.exec(feed.type)?.[0] ?? "[2,5]",
      title: feed.type,
      spellcheck: "false",
      autocomplete: "off",
      "aria-describedby": complaint.id,
    });
    const complain = (words: string) => {
      box.ariaInvalid = String(words !== "");
      complaint.textContent = words;
    };
    const inputsWith = (shape: string) => {
      const others = Object.entries(context.settings.inputs).filter(([input]) => input !== feed.name);
      return Object.fromEntries(shape ? [...others, [feed.name, shape]] : others);
    };
    const apply = async () => {
      const shape = box.value.trim();
      const trial = context.client.call("trySettings", entry, { ...context.settings, inputs: inputsWith(shape) });
      const refusal = await trial.catch((error: Error) => error);
      if (!box.isConnected || box.value.trim() !== shape) return;
      if (refusal instanceof Cancelled) return complain("The check with this shape was cancelled.");
      complain(refusal ? sentence(refusal.message) : "");
      if (!refusal) context.configure({ inputs: inputsWith(shape) });
    };
    let timer: ReturnType<typeof setTimeout>;
    box.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        this.#queue = this.#queue.then(apply);
      }, PAUSE_MS);
    });
    return h("label", { class: "field" }, name(feed.name), box);
  }
}
