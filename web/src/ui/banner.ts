// The answer, in plain words, above everything else.
import type { Notice, Verdict } from "../../../npm/src/generated/reports.js";
import { Cancelled, Failed } from "../client.js";
import { type Child, fill, h } from "../dom.js";
import { sentence } from "../wording.js";
import { type IconName, icon } from "./icons.js";
import { button, pick } from "./parts.js";

const VERDICT_ICONS: Record<Verdict, IconName> = {
  ok: "ok",
  unsorted: "unsorted",
  invalid: "error",
  unreadable: "unreadable",
};

export type ShownNotice = Pick<Notice, "severity"> & { message: Child };

export interface Banner {
  verdict: Verdict;
  /** What it is about, and a few figures. */
  facts: Child[];
  emblem?: IconName;
  /** The colours are those of a warning, whatever the verdict. */
  isDoubtful?: boolean;
  summary: string;
  lines?: Child[];
  notices?: readonly ShownNotice[];
  actions?: Child;
}

export function noticeList(notices: readonly ShownNotice[] = []): Child {
  const items = notices.map(({ severity, message }) => h("li", {}, icon(severity), h("span", {}, message)));
  return items.length > 0 && h("ul", { class: "notices" }, items);
}

export function banner({
  verdict,
  isDoubtful,
  emblem = isDoubtful ? "warning" : VERDICT_ICONS[verdict],
  facts,
  summary,
  lines = [],
  notices,
  actions,
}: Banner): HTMLElement {
  return h(
    "div",
    { class: `banner ${isDoubtful ? "doubtful" : verdict}` },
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

/** Why some work has no result, and the way on. */
export function failureOf(error: Error, retry: () => unknown): { words: string; action: HTMLElement } {
  const isStale = error instanceof Failed && error.isStale;
  return {
    words: error instanceof Cancelled ? "Cancelled." : sentence(error.message),
    action: isStale ? button("Open it again", () => pick("files")) : button("Try again", retry),
  };
}

export function failureBanner(error: Error, retry: () => unknown, facts: Child[] = []): HTMLElement {
  const { words, action } = failureOf(error, retry);
  return banner({ verdict: "unreadable", facts, summary: words, actions: action });
}

const latest = new WeakMap<HTMLElement, object>();

/** Fills `view` with what `make` gives, or with why it could not. A later call for the same view wins. */
export async function present(view: HTMLElement, make: () => Promise<Child>): Promise<void> {
  const turn = {};
  latest.set(view, turn);
  view.replaceChildren();
  const content = await make().catch((error: Error) => failureBanner(error, () => present(view, make)));
  if (latest.get(view) === turn) fill(view, content);
}
