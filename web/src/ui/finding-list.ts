// A file's findings, grouped by severity and code, with their filters.
import type { Finding, Severity } from "../../../npm/src/generated/reports.js";
import { h } from "../dom.js";
import type { FindingFilter, FindingGroup, Input, Overview } from "../protocol.js";
import { counted, number } from "../wording.js";
import { present } from "./banner.js";
import { type Context, SEVERITIES } from "./context.js";
import { findingCard, type Show } from "./finding-card.js";
import { icon } from "./icons.js";
import { pagedList } from "./lists.js";
import { searchBox } from "./parts.js";

export function findingList(
  context: Context,
  input: Input,
  { counts, unlisted = {} }: Overview,
  show: Show,
  onEmpty: () => void,
): HTMLElement {
  const { client, place } = context;
  const list = h("div", { class: "findings scroller" });

  const section = (group: FindingGroup, text: string) => {
    const { element, ready } = pagedList(
      "cards",
      (first) => client.call("findings", input, group, text, first),
      (finding: Finding) => findingCard(context, input, finding, show),
    );
    const title = h(
      "summary",
      {},
      icon(group.severity),
      h("span", { class: "hidden-label" }, group.severity),
      group.code,
      h("span", { class: "count" }, number(group.total)),
    );
    const rest = unlisted[group.code];
    const remark =
      rest && h("p", { class: "list-title" }, `${number(rest)} more are only counted, until these are cured`);
    return { element: h("details", { class: "group", open: true }, title, remark || undefined, element), ready };
  };

  const refresh = (change: Partial<FindingFilter>) => {
    const filter = { ...place.filter, ...change };
    place.filter = filter;
    present(list, async () => {
      const sections = (await client.call("groups", input, filter)).map((group) => section(group, filter.text));
      await Promise.all(sections.map(({ ready }) => ready));
      if (filter !== place.filter) return undefined;
      if (sections.length === 0) onEmpty();
      sections[0]?.element.querySelector<HTMLElement>(".headline")?.click();
      return sections.length > 0
        ? sections.map(({ element }) => element)
        : h("p", { class: "nothing" }, "No finding matches.");
    });
  };

  const toggle = (severity: Severity) => {
    const chip = h(
      "button",
      { type: "button", class: "chip", "aria-pressed": String(place.filter.severities.includes(severity)) },
      icon(severity),
      counted(counts[severity], severity),
    );
    chip.addEventListener("click", () => {
      const isOn = chip.ariaPressed !== "true";
      const { severities } = place.filter;
      chip.ariaPressed = String(isOn);
      refresh({ severities: isOn ? [...severities, severity] : severities.filter((other) => other !== severity) });
    });
    return chip;
  };

  refresh({});
  const chips = SEVERITIES.filter((severity) => counts[severity] > 0).map(toggle);
  const search = searchBox("Filter by name", place.filter.text, (text) => refresh({ text }));
  return h("div", { class: "column" }, h("div", { class: "filters" }, search, chips), list);
}
