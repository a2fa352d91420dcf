// The place where pictures are shown, with its tools and the details of the chosen node.
import type { Client } from "../client.js";
import { type Child, fill, h, makeCurrent, svg } from "../dom.js";
import { splitName } from "../paths.js";
import { draw } from "../picture/draw.js";
import { exportSvg } from "../picture/export.js";
import { legendItems } from "../picture/legend.js";
import { boundsOf } from "../picture/metrics.js";
import { Viewport } from "../picture/viewport.js";
import type { Drawing, Input, Point, Subject } from "../protocol.js";
import { failureOf } from "./banner.js";
import { chooseCard } from "./finding-card.js";
import { itemDetails } from "./inspector.js";
import { button, iconButton, linkButton } from "./parts.js";
import { download } from "./saving.js";

interface Scene {
  input: Input;
  subject: Subject;
  reveal: number;
  drawing: Drawing;
  element: SVGGElement;
}

/** As in the style sheets: the details then cover the lists, so they open only when the user asks. */
const NARROW = matchMedia("(width <= 820px)");

const vertexOf = (drawing: Drawing, item: number) =>
  drawing.vertices.findIndex((vertex) => vertex.kind !== "fold" && vertex.item === item);

type PlacedVertex = Drawing["vertices"][number];

/** Of the nodes and values that two drawings share, the nearest to a point of the first: as it is in each. */
function landmark(before: Drawing, after: Drawing, near: Point): [PlacedVertex, PlacedVertex] | undefined {
  const distance = ({ x, y }: Point) => Math.hypot(x - near.x, y - near.y);
  for (const vertex of before.vertices.toSorted((a, b) => distance(a) - distance(b))) {
    const twin = vertex.kind !== "fold" && vertex.item !== undefined && after.vertices[vertexOf(after, vertex.item)];
    if (twin) return [vertex, twin];
  }
  return undefined;
}

const isByKeyboard = (cause?: Event) => cause?.isTrusted === true && (cause as UIEvent).detail === 0;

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
  readonly #blank = h("div", { class: "blank" });
  readonly #inspector = h("section", { class: "inspector", "aria-label": "Node details", tabindex: 0, hidden: true });
  #scene: Scene | undefined;
  #turn = 0;
  /** Where the keyboard was before the details took it. */
  #opener: (HTMLOrSVGElement & Element) | undefined;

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
  clear(...words: Child[]): void {
    this.#turn++;
    this.#scene = undefined;
    this.#inspector.hidden = true;
    fill(this.#blank, words);
    this.#surface.replaceChildren();
    this.element.classList.add("empty");
  }

  /** `cause` is the user's click, if there was one. After a key, the details get the focus. */
  show(input: Input, subject: Subject, cause?: Event): Promise<void> {
    return this.#draw(input, subject, cause, 0);
  }

  /** With `near`, that part of the present picture stays where it is. */
  async #draw(input: Input, subject: Subject, cause: Event | undefined, reveal: number, near?: Point): Promise<void> {
    const turn = ++this.#turn;
    const drawing = await this.#client.call("draw", input, subject, reveal).catch((error: Error) => error);
    if (turn !== this.#turn) return;
    if (drawing instanceof Error) return this.fail(drawing, () => this.#draw(input, subject, cause, reveal));
    const { vertices, links, bounds, caption, can_reveal } = drawing;
    if (vertices.length === 0) return this.clear("There is no node to draw here.");

    const element = draw(drawing);
    const scene = { input, subject, reveal, drawing, element };
    const kept = near && this.#scene && landmark(this.#scene.drawing, drawing, near);
    this.#scene = scene;
    this.#inspector.hidden = true;
    this.element.className = `stage ${drawing.severity ?? ""}`;
    const isUnlisted = "finding" in subject && !this.element.parentElement?.querySelector(".finding-body");
    fill(
      this.#caption,
      isUnlisted && h("bdi", { class: "finding-title" }, `${subject.finding}. ${drawing.title}`),
      caption && [caption, can_reveal && [" ", linkButton("Draw more", () => this.#reveal(scene))]],
    );
    fill(this.#legend, legendItems(drawing, subject.changes?.word));
    const telling = links.find(({ added }) => added) ?? links.find(({ suspect }) => suspect);
    const featured = vertices.filter(({ context }) => !context);
    const gist = "finding" in subject ? boundsOf(featured, 0) : undefined;
    const content = { element, bounds, focus: vertices[telling?.to ?? 0], gist };
    if (kept) return this.#viewport.replace(content, ...kept);
    this.#viewport.show(content);
    if (cause?.isTrusted) this.element.scrollIntoView({ block: "nearest" });
    if ("item" in subject) await this.#inspect(scene, subject.item, cause);
  }

  /** Says why there is no picture. */
  fail(error: Error, retry: () => unknown): void {
    const { words, action } = failureOf(error, retry);
    this.clear(h("p", {}, words), action);
  }

  #vertexAt({ target }: Event): PlacedVertex | undefined {
    const id = (target as Element).closest("[data-vertex]")?.getAttribute("data-vertex");
    return id ? this.#scene?.drawing.vertices[Number(id)] : undefined;
  }

  async #activate(event: Event): Promise<void> {
    const [scene, vertex] = [this.#scene, this.#vertexAt(event)];
    if (!scene || !vertex) return;
    event.preventDefault();
    if (vertex.kind === "fold" && scene.drawing.can_reveal) await this.#reveal(scene, vertex);
    else if (vertex.item !== undefined) await this.#go(scene, { item: vertex.item }, event);
  }

  async #reveal({ input, subject, reveal }: Scene, near?: Point): Promise<void> {
    await this.#draw(input, subject, undefined, reveal + 1, near);
    this.#surface.focus({ preventScroll: true });
  }

  /** Stays in the picture if the subject is in it. The marks of a diff go along. A finding's card opens with it. */
  async #go(scene: Scene, subject: Subject, cause: Event): Promise<void> {
    if ("finding" in subject && chooseCard(this.element.parentElement as Element, subject.finding)) return;
    if ("item" in subject && vertexOf(scene.drawing, subject.item) >= 0)
      await this.#inspect(scene, subject.item, cause);
    else await this.show(scene.input, { ...subject, changes: scene.subject.changes }, cause);
  }

  async #inspect(scene: Scene, item: number, cause?: Event): Promise<void> {
    const id = vertexOf(scene.drawing, item);
    makeCurrent(scene.element, scene.element.querySelector(`[data-vertex="${id}"]`) as Element);
    this.#viewport.setFocus(scene.drawing.vertices[id]);
    if (NARROW.matches && !cause?.isTrusted) return;
    const details = await this.#client.call("describe", scene.input, item);
    if (scene !== this.#scene) return;
    const to = async (subject: Subject, click: Event) => {
      await this.#go(scene, subject, click);
      (this.#inspector.hidden ? this.#surface : this.#inspector).focus({ preventScroll: true });
    };
    const focused = document.activeElement as HTMLElement;
    if (focused !== document.body && !this.#inspector.contains(focused)) this.#opener = focused;
    fill(this.#inspector, itemDetails(this.#client, scene.input, details, { to, out: () => this.#dismiss() }));
    this.#inspector.hidden = false;
    this.#inspector.scrollTop = 0;
    this.#viewport.setFocus(scene.drawing.vertices[id]);
    if (isByKeyboard(cause)) this.#inspector.focus({ preventScroll: true });
  }

  #dismiss(): void {
    if (this.#inspector.hidden) return;
    const current = this.#scene?.element.querySelector<SVGGElement>("[aria-current]");
    this.#inspector.hidden = true;
    current?.removeAttribute("aria-current");
    (this.#opener?.isConnected ? this.#opener : current)?.focus({ preventScroll: true });
  }

  #save(): void {
    if (!this.#scene) return;
    const { input, subject, drawing, element } = this.#scene;
    const { backgroundColor: background, color: ink } = getComputedStyle(this.element);
    const captions = [drawing.title, input.name, drawing.caption].filter((caption) => caption !== undefined);
    const legend = [...this.#legend.children];
    const file = exportSvg({ drawing: element, bounds: drawing.bounds, captions, legend, background, ink });
    download(file, `${splitName(input.name)[0]}.${"finding" in subject ? `finding-${subject.finding}` : "graph"}.svg`);
  }
}
