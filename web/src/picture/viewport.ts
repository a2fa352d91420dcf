// Pans and zooms a drawing, by mouse, touch and keyboard.
import type { Point, Rectangle } from "../protocol.js";

/** At `legible`, the smallest text is 9 pixels high. Down to `overview`, a node's title can still be read. */
const SCALES = { least: 0.03, overview: 0.5, legible: 0.82, fitted: 1.25, most: 4 };
const FIT_MARGIN = { x: 16, y: 50 };
/** A pointer that moves less than this many pixels has clicked. */
const CLICK_SLACK = 4;
const KEY_STEP = 60;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: KEY_STEP, y: 0 },
  ArrowRight: { x: -KEY_STEP, y: 0 },
  ArrowUp: { x: 0, y: KEY_STEP },
  ArrowDown: { x: 0, y: -KEY_STEP },
};

const centreOf = ({ x, y, width, height }: Rectangle) => ({ x: x + width / 2, y: y + height / 2 });
const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

export interface Content {
  element: SVGGElement;
  bounds: Rectangle;
  /** What to keep in view. */
  focus: Rectangle;
  /** What the picture is about, which is worth smaller text. */
  gist?: Rectangle;
}

export class Viewport {
  readonly #surface: SVGSVGElement;
  readonly #pointers = new Map<number, Point>();
  #content: Content | undefined;
  #origin = { x: 0, y: 0 };
  #scale = 1;
  #travel = 0;
  /** Until the user takes over, the drawing follows the size of the surface. */
  #isUntouched = true;

  constructor(surface: SVGSVGElement) {
    this.#surface = surface;
    surface.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#pointers.set(event.pointerId, this.#place(event));
      this.#travel = 0;
    });
    surface.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"] as const) {
      surface.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    surface.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    surface.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.#isUntouched && this.#begin()).observe(surface);
  }

  /** Shows all of it, or if that would be too small to read, its gist, or else the part around its focus. */
  show(content: Content): void {
    this.#surface.replaceChildren(content.element);
    this.#content = content;
    this.#isUntouched = true;
    this.#begin();
  }

  /** Shows another drawing at the same scale, with its part `now` where the last had `before`. */
  replace(content: Content, before: Rectangle, now: Rectangle): void {
    this.#surface.replaceChildren(content.element);
    this.#content = content;
    this.#pan({ x: (before.x - now.x) * this.#scale, y: (before.y - now.y) * this.#scale });
  }

  fit(): void {
    if (this.#content) this.#centre(centreOf(this.#content.bounds), this.#fittingScale(this.#content.bounds));
    this.#isUntouched = false;
  }

  zoom(factor: number, around = centreOf(this.#area)): void {
    const scale = clamp(this.#scale * factor, SCALES.least, SCALES.most);
    const stretch = scale / this.#scale - 1;
    this.#scale = scale;
    this.#pan({ x: (this.#origin.x - around.x) * stretch, y: (this.#origin.y - around.y) * stretch });
  }

  /** Pans to a part of the drawing, unless all of it is in view. */
  bringIntoView(part: Rectangle): void {
    const { width, height } = this.#area;
    const x = this.#origin.x + part.x * this.#scale;
    const y = this.#origin.y + part.y * this.#scale;
    if (x >= 0 && y >= 0 && x + part.width * this.#scale <= width && y + part.height * this.#scale <= height) return;
    this.#centre(centreOf(part), this.#scale);
  }

  /** Sets what to keep in view when the surface changes size. */
  setFocus(part: Rectangle): void {
    if (this.#content) Object.assign(this.#content, { focus: part, gist: undefined });
    this.bringIntoView(part);
  }

  get #area(): Rectangle {
    return { x: 0, y: 0, width: this.#surface.clientWidth, height: this.#surface.clientHeight };
  }

  #fittingScale({ width, height }: Rectangle): number {
    const room = this.#area;
    const scale = Math.min((room.width - 2 * FIT_MARGIN.x) / width, (room.height - 2 * FIT_MARGIN.y) / height);
    return clamp(scale, SCALES.least, SCALES.fitted);
  }

  #begin(): void {
    if (!this.#content) return;
    const { bounds, focus, gist } = this.#content;
    const whole = gist && this.#fittingScale(gist) >= SCALES.overview ? gist : undefined;
    const least = Math.min(whole ? this.#fittingScale(whole) : Infinity, SCALES.legible);
    const scale = Math.max(this.#fittingScale(bounds), least);
    const [middle, wanted] = [centreOf(bounds), centreOf(whole ?? focus)];
    const slackX = Math.max(bounds.width - (this.#area.width - 2 * FIT_MARGIN.x) / scale, 0) / 2;
    const slackY = Math.max(bounds.height - (this.#area.height - 2 * FIT_MARGIN.y) / scale, 0) / 2;
    const x = clamp(wanted.x, middle.x - slackX, middle.x + slackX);
    this.#centre({ x, y: clamp(wanted.y, middle.y - slackY, middle.y + slackY) }, scale);
  }

  #centre(point: Point, scale: number): void {
    const middle = centreOf(this.#area);
    this.#scale = scale;
    this.#moveTo({ x: middle.x - point.x * scale, y: middle.y - point.y * scale });
  }

  #pan(by: Point): void {
    this.#isUntouched = false;
    this.#moveTo({ x: this.#origin.x + by.x, y: this.#origin.y + by.y });
  }

  #moveTo(origin: Point): void {
    this.#origin = origin;
    this.#content?.element.setAttribute("transform", `translate(${origin.x} ${origin.y}) scale(${this.#scale})`);
  }

  #place({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.#surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #drag(event: PointerEvent): void {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    const now = this.#place(event);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    this.#travel += Math.hypot(now.x - last.x, now.y - last.y);
    if (this.#travel < CLICK_SLACK) return;
    // Once the pointer is captured, letting go of it clicks no node.
    this.#surface.setPointerCapture(event.pointerId);
    if (!other) this.#pan({ x: now.x - last.x, y: now.y - last.y });
    else
      this.zoom(
        Math.hypot(now.x - other.x, now.y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1),
        other,
      );
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a trackpad arrives as small steps with the control key.
    this.zoom(Math.exp(-clamp(pixels * (event.ctrlKey ? 5 : 1), -150, 150) / 500), this.#place(event));
  }

  #key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.#pan(ARROWS[event.key]);
    else if (event.key === "+" || event.key === "=") this.zoom(1.25);
    else if (event.key === "-") this.zoom(0.8);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}
