// Builds elements. Strings only ever become text nodes or attribute values, so nothing from a model is parsed as markup.

export type Child = Node | string | false | undefined | null | readonly Child[];

/** Attributes, and as `onclick` and the like, listeners. `false` and `undefined` leave an attribute out. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function nodesOf(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodesOf(child) : child ? [child as Node | string] : []));
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...nodesOf(children));
}

function build<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return build(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** An element of index.html. */
export function byId<E extends HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

/** Marks one element within `container` as the current one. */
export function makeCurrent(container: Element, element: Element): void {
  for (const other of container.querySelectorAll("[aria-current]")) other.removeAttribute("aria-current");
  element.setAttribute("aria-current", "true");
}
