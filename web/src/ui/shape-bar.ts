// The fields for the sizes that one model will be fed. They stay in place while the results below them change.
import { Cancelled } from "../client.js";
import { byId, fill, h } from "../dom.js";
import type { Feed, Input } from "../protocol.js";
import { sentence } from "../wording.js";
import type { Context } from "./context.js";
import { name } from "./parts.js";
import { showSizes } from "./standing.js";

/** How long after the last key a size is tried. */
const PAUSE_MS = 300;

export const dimsOf = (feeds: readonly Feed[]) => [...new Set(feeds.flatMap(({ dims }) => dims))];
export const shapeHint = ({ type }: Feed) => /\[.*\]/.exec(type)?.[0] ?? "[2,5]";

/** One named dimension, or the shape of one input. */
interface Field {
  kind: "dims" | "inputs";
  key: string;
  attributes: Record<string, string>;
}

export class ShapeBar {
  readonly #context: Context;
  readonly #bar = byId("shapes");
  readonly #toggle = byId("shapes-toggle");
  /** What the fields were made for, as JSON. */
  #shown = "";
  /** One field at a time, since applying a size cancels whatever the Worker is doing. */
  #queue = Promise.resolve();

  constructor(context: Context) {
    this.#context = context;
    this.#toggle.addEventListener("click", () => (this.#bar.hidden ? this.open() : this.#setOpen(false)));
  }

  /** With no model, there is no bar. */
  show({ entry, feeds }: Pick<Input, "entry" | "feeds"> = { entry: -1, feeds: [] }): void {
    const key = JSON.stringify([entry, feeds.map((feed) => feed.name)]);
    if (key === this.#shown) return;
    this.#shown = key;
    this.#toggle.hidden = feeds.length === 0;
    const complaint = h("p", { class: "complaint", id: "shape-complaint", role: "alert" });
    const dims = dimsOf(feeds).map(
      (key): Field => ({ kind: "dims", key, attributes: { inputmode: "numeric", placeholder: "any" } }),
    );
    const shapes = feeds.map(
      (feed): Field => ({
        kind: "inputs",
        key: feed.name,
        attributes: { placeholder: shapeHint(feed), title: feed.type },
      }),
    );
    fill(
      this.#bar,
      [...dims, ...shapes].map((field) => this.#field(entry, field, complaint)),
      complaint,
    );
    this.#setOpen(showSizes(this.#context.settingsOf(entry)) !== "");
  }

  open(): void {
    this.#setOpen(!this.#toggle.hidden);
    this.#bar.querySelector("input")?.focus();
  }

  #setOpen(isOpen: boolean): void {
    this.#bar.hidden = !isOpen;
    this.#toggle.ariaExpanded = String(isOpen);
  }

  #field(entry: number, { kind, key, attributes }: Field, complaint: HTMLElement): HTMLElement {
    const context = this.#context;
    const given = () => new Map<string, unknown>(Object.entries(context.settingsOf(entry)[kind] ?? {}));
    const box = h("input", {
      type: "text",
      class: kind,
      value: given().get(key)?.toString(),
      spellcheck: "false",
      autocomplete: "off",
      "aria-describedby": complaint.id,
      ...attributes,
    });
    const complain = (words: string) => {
      box.ariaInvalid = String(words !== "");
      complaint.textContent = words;
    };
    const changeTo = (text: string) => {
      const all = given().set(key, kind === "dims" ? Number(text) : text);
      if (!text) all.delete(key);
      return { [kind]: Object.fromEntries(all) };
    };
    const apply = async () => {
      const text = box.value.trim();
      if (!box.isConnected) return;
      if (kind === "dims" && !/^\d*$/.test(text)) return complain("The size of a dimension is a whole number.");
      const options = { ...context.tool, ...context.settingsOf(entry), ...changeTo(text) };
      const refusal = await context.client.call("check", { entry, options }).catch((error: Error) => error);
      if (!box.isConnected || box.value.trim() !== text) return;
      if (refusal instanceof Cancelled) return complain("The check with this size was cancelled.");
      complain(refusal ? sentence(refusal.message) : "");
      if (!refusal) context.adjust(entry, changeTo(text));
    };
    let timer: ReturnType<typeof setTimeout>;
    box.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        this.#queue = this.#queue.then(apply);
      }, PAUSE_MS);
    });
    return h("label", { class: "field" }, name(key), box);
  }
}
