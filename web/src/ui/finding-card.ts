// One finding: its headline, and when it is chosen, all the rest.
import type { Finding, PathStep } from "../../../npm/src/report.js";
import { type Child, h } from "../dom.js";
import type { Input } from "../protocol.js";
import type { Context } from "./context.js";
import { explainCode } from "./explain.js";
import { offerExtract } from "./extract.js";
import { button, linkButton, name, number, sourceLine } from "./parts.js";

const SHOWN_PLACES = 6;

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
  const steps = path_length <= SHOWN_PLACES ? path : path.slice(-1);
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

function places({ sites = [], site_count = sites.length }: Finding): Child {
  const items = sites
    .slice(0, SHOWN_PLACES)
    .map((site) =>
      h(
        "li",
        {},
        site.node !== undefined && [node(site.node, site.op), " "],
        h("bdi", {}, site.label),
        site.source && sourceLine(site.source),
      ),
    );
  const rest =
    site_count > items.length && h("li", { class: "aside" }, `and ${number(site_count - items.length)} more`);
  return items.length > 0 && h("ul", { class: "places", "aria-label": "Where" }, items, rest);
}

function body(context: Context, input: Input, finding: Finding, lead: Child): HTMLElement {
  return h(
    "div",
    { class: "finding-body" },
    lead,
    finding.path?.length ? walk(finding) : places(finding),
    finding.notes?.map((note) => h("p", { class: "note" }, note)),
    finding.help && h("p", { class: "help" }, finding.help),
    h(
      "div",
      { class: "actions" },
      finding.severity !== "note" &&
        button("Anonymized extract", () => offerExtract(context, input, finding), "shield", "small"),
      linkButton(`About ${finding.code}`, () => explainCode(context, finding.code)),
    ),
  );
}

/** Choosing a card closes the one that was open in the same list, which has the class "findings". */
export function findingCard(
  context: Context,
  input: Input,
  finding: Finding,
  onChoose: () => unknown,
  lead?: Child,
): HTMLElement {
  const choose = () => {
    for (const open of card.closest(".findings")?.querySelectorAll(".finding-body") ?? []) {
      open.previousElementSibling?.setAttribute("aria-expanded", "false");
      open.remove();
    }
    headline.ariaExpanded = "true";
    card.append(body(context, input, finding, lead));
    onChoose();
  };
  const headline = h(
    "button",
    { type: "button", class: "headline", "aria-expanded": "false", onclick: choose },
    h("span", { class: "number" }, `${finding.number}.`),
    h("span", { class: "message" }, h("bdi", {}, finding.message)),
    h("span", { class: "where" }, name(finding.graph), finding.fixable && h("span", { class: "badge ok" }, "fixable")),
  );
  const card = h("div", { class: `finding ${finding.severity}` }, headline);
  return card;
}
