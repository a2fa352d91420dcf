// The answer, in plain words, above everything else.
import type { Notice, Verdict } from "../../../npm/src/report.js";
import { Cancelled } from "../client.js";
import { type Child, fill, h } from "../dom.js";
import { type IconName, icon } from "./icons.js";
import { button, sentence } from "./parts.js";

export const VERDICT_ICONS: Record<Verdict, IconName> = {
  ok: "ok",
  unsorted: "unsorted",
  invalid: "error",
  unreadable: "unreadable",
};

export interface Banner {
  verdict: Verdict;
  /** What it is about, and a few figures. */
  facts: Child[];
  emblem?: IconName;
  summary: string;
  lines?: Child[];
  notices?: readonly Notice[];
  actions?: Child;
}

export function noticeList(notices: readonly Notice[] = []): Child {
  const items = notices.map(({ severity, message }) => h("li", {}, icon(severity), h("span", {}, message)));
  return items.length > 0 && h("ul", { class: "notices" }, items);
}

export function banner({
  verdict,
  emblem = VERDICT_ICONS[verdict],
  facts,
  summary,
  lines = [],
  notices,
  actions,
}: Banner): HTMLElement {
  return h(
    "div",
    { class: `banner ${verdict}` },
    h("div", { class: "emblem" }, icon(emblem)),
    h(
      "div",
      { class: "words", role: "status" },
      h(
        "p",
        { class: "facts" },
        facts.map((fact) => fact && h("span", {}, fact)),
      ),
      h("h2", {}, summary),
      lines.map((line) => line && h("p", {}, line)),
      noticeList(notices),
    ),
    actions && h("div", { class: "actions" }, actions),
  );
}

const latest = new WeakMap<HTMLElement, object>();

/** Fills `view` with what `make` gives, or with why it could not. A later call for the same view wins. */
export async function present(view: HTMLElement, make: () => Promise<Child>): Promise<void> {
  const turn = {};
  latest.set(view, turn);
  view.replaceChildren();
  const content = await make().catch((error: Error) =>
    banner({
      verdict: "unreadable",
      facts: [],
      summary: error instanceof Cancelled ? "Cancelled." : sentence(error.message),
      actions: button("Try again", () => present(view, make)),
    }),
  );
  if (latest.get(view) === turn) fill(view, content);
}
