// One finding: its headline, and when it is chosen, all the rest.
import type { Finding, PathStep } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import type { Input, PlaceRow, Subject } from "../protocol.js";
import { counted } from "../wording.js";
import { actionButton } from "./actions.js";
import type { Context } from "./context.js";
import { explainCode } from "./explain.js";
import { offerExtract } from "./extract.js";
import { pagedList } from "./lists.js";
import { button, linkButton, name, sourceLine } from "./parts.js";

/** Draws a subject, in answer to a click if there is one. */
export type Show = (subject: Subject, cause?: Event) => unknown;

const SHOWN_STEPS = 6;

function node(label: string, op: string | undefined): Child {
  return [name(label), op && !label.startsWith(`${op}#`) && h("bdi", { class: "aside" }, ` (${op})`)];
}

function step({ from, from_op, source, value, kind, via, suspect }: PathStep): HTMLElement {
  const carried = [
    // TensorFlow names a value after its node.
    value.replace(/^\^/, "") !== from && value && name(value),
    kind !== "data" && h("span", { class: "badge" }, kind),
    suspect && h("span", { class: "badge error" }, "suspect"),
  ];
  const reader =
    kind === "capture" &&
    via &&
    h("p", { class: "aside" }, "read inside ", name(via.way), via.node && [" by ", name(via.node)]);
  return h(
    "li",
    { class: suspect && "suspect" },
    node(from, from_op),
    source && sourceLine(source),
    h("div", { class: "carries" }, carried, reader, via?.source && sourceLine(via.source)),
  );
}

/** A short cycle in full; of a longer one, which the picture folds, only the edge most likely at fault. */
function walk({ path = [], path_length = path.length }: Finding): Child {
  const steps = path_length <= SHOWN_STEPS ? path : path.slice(-1);
  const last = steps.at(-1);
  return (
    last &&
    h(
      "ol",
      { class: "walk", "aria-label": "The cycle" },
      steps.map(step),
      h("li", { class: "last" }, h("span", { class: "aside" }, "back to "), name(last.to)),
    )
  );
}

/** Each leads to its node. Of places in other graphs the core keeps only the first, and a search finds the rest. */
function places(context: Context, input: Input, finding: Finding, show: Show): HTMLElement {
  const row = ({ item, name: label = "", op, label: role, source }: PlaceRow) => [
    item !== undefined && [linkButton(node(label, op), (click) => show({ item }, click)), " "],
    h("bdi", {}, role),
    source && sourceLine(source),
  ];
  const fetch = (first: number) => context.client.call("places", input, finding.number, first);
  const { element, ready } = pagedList("places", fetch, row);
  const search = finding.value ?? finding.sites[0]?.op;
  ready.then(({ total }) => {
    if (total >= finding.site_count || !search) return;
    const go = () => context.go({ tab: "files", entry: input.entry, fileTab: "graph", search });
    element.append(linkButton(`Search for all ${counted(finding.site_count, "place")}`, go));
  });
  return element;
}

/** The nodes of a cycle that its walk does not show. */
function members(finding: Finding, list: () => HTMLElement): Child {
  const { path_length = 0, node_count } = finding;
  if (path_length <= SHOWN_STEPS && node_count <= path_length) return undefined;
  const opener = linkButton(`List all ${counted(Math.max(node_count, path_length), "node")}`, () => {
    const all = list();
    opener.replaceWith(all);
    all.tabIndex = -1;
    all.focus({ preventScroll: true });
  });
  return opener;
}

function values({ values = [] }: Finding): Child {
  const items = values.map((value) =>
    h(
      "li",
      {},
      name(value.name),
      h("bdi", { class: "type" }, value.type),
      h("p", { class: "aside" }, h("bdi", {}, value.origin)),
      value.source && sourceLine(value.source),
    ),
  );
  return items.length > 0 && h("ul", { class: "values", "aria-label": "Values" }, items);
}

function body(context: Context, input: Input, finding: Finding, show: Show, lead: Child): HTMLElement {
  const list = () => places(context, input, finding, show);
  return h(
    "div",
    { class: "finding-body" },
    lead,
    values(finding),
    finding.path?.length ? [walk(finding), members(finding, list)] : list(),
    finding.notes?.map((note) => h("p", { class: "note" }, note)),
    finding.help && h("p", { class: "help" }, finding.help),
    h(
      "div",
      { class: "actions" },
      finding.actions?.map((action) => actionButton(context, input, action)),
      finding.severity !== "note" &&
        input.isWritable &&
        button("Anonymized extract", () => offerExtract(context, input, finding), "shield", "small"),
      linkButton(`About ${finding.code}`, () => explainCode(context, finding.code, input)),
    ),
  );
}

function closeCards(container: Element | null): void {
  for (const open of container?.querySelectorAll(".finding-body") ?? []) {
    open.previousElementSibling?.setAttribute("aria-expanded", "false");
    open.remove();
  }
}

/** Opens the card of a finding, which draws it. If `container` has no such card, none stays open. */
export function chooseCard(container: Element, finding: number): boolean {
  const headline = container.querySelector<HTMLElement>(`.headline[data-finding="${finding}"]`);
  closeCards(container);
  headline?.closest("details")?.setAttribute("open", "");
  headline?.click();
  headline?.scrollIntoView({ block: "nearest" });
  return headline !== null;
}

/** Choosing a card closes the one that was open in the same list, which has the class "findings". */
export function findingCard(context: Context, input: Input, finding: Finding, show: Show, lead?: Child): HTMLElement {
  const choose = (click: Event) => {
    closeCards(card.closest(".findings"));
    headline.ariaExpanded = "true";
    card.append(body(context, input, finding, show, lead));
    show({ finding: finding.number }, click);
  };
  const headline = h(
    "button",
    { type: "button", class: "headline", "data-finding": finding.number, "aria-expanded": "false", onclick: choose },
    h("span", { class: "number" }, `${finding.number}.`),
    h("span", { class: "message" }, h("bdi", {}, finding.message)),
    h(
      "span",
      { class: "where" },
      name(finding.graph),
      finding.fixable && h("span", { class: "badge ok" }, "fixable"),
      finding.has_guess && h("span", { class: "badge warning" }, "has a guessed repair"),
    ),
  );
  const card = h("div", { class: `finding ${finding.severity}` }, headline);
  return card;
}
