// The place where pictures are shown, with its tools and the details of the chosen node.
import type { Client } from "../client.js";
import { fill, h, makeCurrent, svg } from "../dom.js";
import { splitName } from "../paths.js";
import { draw } from "../picture/draw.js";
import { exportSvg } from "../picture/export.js";
import { legendItems } from "../picture/legend.js";
import { Viewport } from "../picture/viewport.js";
import type { Drawing, Input, Subject } from "../protocol.js";
import { nodeDetails } from "./inspector.js";
import { button, iconButton } from "./parts.js";
import { download } from "./saving.js";

interface Scene {
  input: Input;
  subject: Subject;
  reveal: number;
  drawing: Drawing;
  element: SVGGElement;
}

export class Stage {
  readonly element: HTMLElement;
  readonly #client: Client;
  readonly #surface = svg("svg", {
    class: "surface",
    tabindex: 0,
    role: "group",
    "aria-label": "Picture. Arrow keys pan, plus and minus zoom, and zero fits.",
  });
  readonly #viewport = new Viewport(this.#surface);
  readonly #caption = h("p", { class: "caption" });
  readonly #legend = h("ul", { class: "legend", "aria-label": "Legend" });
  readonly #blank = h("p", { class: "blank" });
  readonly #inspector = h("section", { class: "inspector", "aria-label": "Node details", tabindex: 0, hidden: true });
  #scene: Scene | undefined;
  #turn = 0;

  constructor(client: Client) {
    this.#client = client;
    const tools = h(
      "div",
      { class: "tools" },
      iconButton("Zoom in", "plus", () => this.#viewport.zoom(1.25)),
      iconButton("Zoom out", "minus", () => this.#viewport.zoom(0.8)),
      iconButton("Fit", "fit", () => this.#viewport.fit()),
      button("Save SVG", () => this.#save(), "download", "quiet"),
    );
    const canvas = h("div", { class: "canvas" }, tools, this.#surface, this.#caption, this.#legend, this.#blank);
    this.element = h("div", { class: "stage empty" }, canvas, this.#inspector);
    this.#surface.addEventListener("click", (event) => this.#activate(event));
    this.#surface.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && this.#activate(event));
    this.#surface.addEventListener("focusin", (event) => {
      const vertex = this.#vertexAt(event);
      if (vertex && (event.target as Element).matches(":focus-visible")) this.#viewport.bringIntoView(vertex);
    });
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#dismiss());
  }

  /** Shows these words in place of a picture. */
  clear(words: string): void {
    this.#turn++;
    this.#scene = undefined;
    this.#inspector.hidden = true;
    this.#blank.textContent = words;
    this.#surface.replaceChildren();
    this.element.classList.add("empty");
  }

  async show(input: Input, subject: Subject, reveal = 0): Promise<void> {
    const turn = ++this.#turn;
    const drawing = await this.#client.call("draw", input.entry, subject, reveal);
    if (turn !== this.#turn) return;
    const { vertices, links, bounds } = drawing;
    if (vertices.length === 0) return this.clear("There is no node to draw here.");

    const element = draw(drawing);
    this.#scene = { input, subject, reveal, drawing, element };
    this.#inspector.hidden = true;
    this.element.className = `stage ${drawing.severity ?? ""}`;
    this.#caption.textContent = drawing.caption ?? "";
    fill(this.#legend, legendItems(drawing, subject.changes?.word));
    const telling = links.find(({ added }) => added) ?? links.find(({ suspect }) => suspect);
    this.#viewport.show(element, bounds, vertices[telling?.to ?? 0]);
    if ("node" in subject) await this.#inspect(this.#scene, subject.node);
  }

  #vertexAt({ target }: Event): Drawing["vertices"][number] | undefined {
    const id = (target as Element).closest("[data-vertex]")?.getAttribute("data-vertex");
    return id ? this.#scene?.drawing.vertices[Number(id)] : undefined;
  }

  async #activate(event: Event): Promise<void> {
    const [scene, vertex] = [this.#scene, this.#vertexAt(event)];
    if (!scene || !vertex) return;
    event.preventDefault();
    if (vertex.node !== undefined) await this.#inspect(scene, vertex.node, true);
    if (vertex.kind !== "fold" || !scene.drawing.can_reveal) return;
    await this.show(scene.input, scene.subject, scene.reveal + 1);
    this.#surface.focus({ preventScroll: true });
  }

  /** `isAsked`: the user chose the node in the picture, so on a narrow screen the page may scroll to its details. */
  async #inspect(scene: Scene, node: number, isAsked = false): Promise<void> {
    const id = scene.drawing.vertices.findIndex((vertex) => vertex.node === node);
    if (id < 0) return this.show(scene.input, { node });
    const details = await this.#client.call("describe", scene.input.entry, node);
    if (scene !== this.#scene) return;
    const follow = async (way: Promise<void>) => {
      await way;
      (this.#inspector.hidden ? this.#surface : this.#inspector).focus({ preventScroll: true });
    };
    const ways = {
      toNode: (other: number) => follow(this.#inspect(scene, other)),
      toScope: (scope: number) => follow(this.show(scene.input, { scope })),
      out: () => this.#dismiss(),
    };
    fill(this.#inspector, nodeDetails(details, ways));
    this.#inspector.hidden = false;
    this.#inspector.scrollTop = 0;
    if (isAsked) this.#inspector.scrollIntoView({ block: "nearest" });
    makeCurrent(scene.element, scene.element.querySelector(`[data-vertex="${id}"]`) as Element);
    this.#viewport.setFocus(scene.drawing.vertices[id]);
  }

  #dismiss(): void {
    const current = this.#scene?.element.querySelector<SVGGElement>("[aria-current]");
    this.#inspector.hidden = true;
    current?.removeAttribute("aria-current");
    current?.focus({ preventScroll: true });
  }

  #save(): void {
    if (!this.#scene) return;
    const { input, subject, drawing, element } = this.#scene;
    const background = getComputedStyle(this.element).backgroundColor;
    const part = "finding" in subject ? `finding-${subject.finding}` : "graph";
    download(exportSvg(element, drawing.bounds, input.name, background), `${splitName(input.name)[0]}.${part}.svg`);
  }
}
