// A file's findings, grouped by severity and code, with their filters.
import type { Finding, Severity } from "../../../npm/src/report.js";
import { fill, h } from "../dom.js";
import type { FindingFilter, FindingGroup, Input, Overview } from "../protocol.js";
import type { Context } from "./context.js";
import { findingCard } from "./finding-card.js";
import { icon } from "./icons.js";
import { counted, number, pagedList, searchBox } from "./parts.js";

const SEVERITIES: Severity[] = ["error", "warning", "note"];

export function findingList(
  context: Context,
  input: Input,
  { counts, unlisted = {} }: Overview,
  onChoose: (finding: Finding | undefined) => unknown,
): HTMLElement {
  const { client } = context;
  const list = h("div", { class: "findings scroller" });
  let filter: FindingFilter = { severities: SEVERITIES, text: "" };

  const section = (group: FindingGroup, text: string) => {
    const { element, ready } = pagedList(
      "cards",
      (first) => client.call("findings", input.entry, group, text, first),
      (finding: Finding) => findingCard(context, input, finding, () => onChoose(finding)),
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
      rest !== undefined && h("p", { class: "list-title" }, `${number(rest)} more are counted but not listed`);
    return { element: h("details", { class: "group", open: true }, title, remark, element), ready };
  };

  const refresh = async (change: Partial<FindingFilter>) => {
    filter = { ...filter, ...change };
    const asked = filter;
    const sections = (await client.call("groups", input.entry, asked)).map((group) => section(group, asked.text));
    await Promise.all(sections.map(({ ready }) => ready));
    if (asked !== filter) return;
    fill(
      list,
      sections.length > 0
        ? sections.map(({ element }) => element)
        : h("p", { class: "nothing" }, "No finding matches."),
    );
    if (sections.length === 0) onChoose(undefined);
    list.querySelector<HTMLElement>(".headline")?.click();
  };

  const toggle = (severity: Severity) => {
    const chip = h(
      "button",
      { type: "button", class: "chip", "aria-pressed": "true" },
      icon(severity),
      counted(counts[severity], severity),
    );
    chip.addEventListener("click", () => {
      const isOn = chip.ariaPressed !== "true";
      chip.ariaPressed = String(isOn);
      refresh({
        severities: isOn ? [...filter.severities, severity] : filter.severities.filter((s) => s !== severity),
      });
    });
    return chip;
  };

  refresh({});
  const chips = SEVERITIES.filter((severity) => counts[severity] > 0).map(toggle);
  return h(
    "div",
    { class: "column" },
    h(
      "div",
      { class: "filters" },
      searchBox("Filter by node name", (text) => refresh({ text })),
      chips,
    ),
    list,
  );
}
