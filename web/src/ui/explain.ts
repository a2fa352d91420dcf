// Explains an error message from another tool, or one of unknot's codes.
import type { ExplainedCode, ExplainedMessage, ExplainReport, Finding } from "../../../npm/src/generated/reports.js";
import { byId, type Child, h } from "../dom.js";
import type { Input } from "../protocol.js";
import { number } from "../wording.js";
import { noticeList, present } from "./banner.js";
import type { Context } from "./context.js";
import { longList } from "./lists.js";
import { showDialog } from "./overlays.js";
import { button, linkButton, name, prose } from "./parts.js";
import { chooseTab } from "./tabs.js";
import { titleOf } from "./target-menu.js";

/** How long after the last key the text is explained. */
const PAUSE_MS = 150;

/** The model that a message is held against. */
export interface Suspect {
  input: Input;
  /** `input` has the options with which the finding was found. */
  card(input: Input, finding: Finding): HTMLElement;
  /** No card is open any more. */
  onClear(): void;
}

function targetButton(context: Context, target: string): Child {
  const element = button(
    `Check for ${titleOf(target)}`,
    () => {
      element.replaceWith(h("p", { class: "help" }, `Models are now checked for ${titleOf(target)}.`));
      context.configure({ target });
    },
    undefined,
    "small",
  );
  return context.tool.target?.split("@")[0] !== target && element;
}

function messageCard(context: Context, input: Input | undefined, message: ExplainedMessage): HTMLElement {
  const { tool, line, count, excerpt, meaning, codes, commands, target } = message;
  return h(
    "div",
    { class: "explanation" },
    h(
      "h3",
      {},
      `From ${tool}`,
      h("span", { class: "aside" }, ` line ${number(line)}`, count > 1 && `, ${number(count)} times`),
    ),
    h("blockquote", {}, h("bdi", {}, excerpt)),
    h("p", {}, prose(meaning)),
    commands.length > 0 && h("pre", {}, commands.join("\n")),
    h(
      "div",
      { class: "actions" },
      target && targetButton(context, target),
      codes.map((code) => linkButton(`About ${code}`, () => explainCode(context, code, input))),
    ),
  );
}

function codeCard(code: ExplainedCode): HTMLElement {
  return h(
    "div",
    { class: "explanation" },
    h("h3", {}, prose(code.summary)),
    h("p", {}, prose(code.meaning)),
    h("pre", {}, code.example),
    h("p", { class: "help" }, prose(code.cure)),
  );
}

function explanation(context: Context, input: Input | undefined, report: ExplainReport): Child {
  if (report.kind === "unknown") return h("p", { class: "explanation" }, report.summary);
  return report.kind === "messages"
    ? report.messages.map((message) => messageCard(context, input, message))
    : report.codes.map(codeCard);
}

/** A message can be one that only some tool, version or provider gives. Its causes are then those of a check for that. */
function checkedAsIn(input: Input, { target, target_version, provider }: ExplainReport): Input {
  const found = [target, target_version].filter(Boolean).join("@") || undefined;
  const options = { ...input.options, target: found, provider, weights: undefined };
  return { ...input, options };
}

/** The findings that cause the messages. The first is chosen, which draws its node. */
function causes(suspect: Suspect, report: ExplainReport): Child {
  const { conclusion, findings = [], subjects = [], notices } = report;
  if (!conclusion) return undefined;
  const cards = longList("cards", findings, (finding, place) => {
    const card = suspect.card(checkedAsIn(suspect.input, report), finding);
    if (place === 0) requestAnimationFrame(() => card.isConnected && card.querySelector("button")?.click());
    return card;
  });
  const named = longList("values", subjects, ({ name: text, type, remark }) => [
    name(text),
    h("bdi", { class: "type" }, type),
    h("p", { class: "aside" }, h("bdi", {}, remark)),
  ]);
  const lead = h("p", { class: "conclusion" }, conclusion);
  return h("div", { class: "causes findings" }, lead, noticeList(notices), cards, subjects.length > 0 && named);
}

export async function explainCode(context: Context, code: string, input?: Input): Promise<void> {
  showDialog(code, explanation(context, input, await context.client.call("explain", code)));
}

/** A box that explains whatever is pasted into it. Every such box shows the same text. */
export function errorBox(context: Context, suspect?: Suspect): HTMLElement {
  const answer = h("div", { "aria-live": "polite" });
  const box = h("textarea", {
    rows: 3,
    spellcheck: "false",
    "aria-label": "An error message, or a whole log",
    placeholder: "Paste the error message, or a whole log",
  });
  const explain = () =>
    present(answer, async () => {
      suspect?.onClear();
      if (!context.log.trim()) return undefined;
      const report = await context.client.call("explain", context.log, suspect?.input);
      const invitation =
        !suspect && h("p", { class: "aside" }, "Open the model too, and the cause is looked for in it.");
      return [suspect && causes(suspect, report), explanation(context, suspect?.input, report), invitation];
    });
  let timer: ReturnType<typeof setTimeout>;
  box.addEventListener("input", () => {
    context.log = box.value;
    clearTimeout(timer);
    timer = setTimeout(explain, PAUSE_MS);
  });
  box.value = context.log;
  explain();
  return h("div", { class: "error-box" }, box, answer);
}

/** Leads to the nearest box: that of the model on the screen, or of the start. */
export function askForError(context: Context): void {
  if (byId("start").hidden && !chooseTab("error")) showDialog("Explain an error", errorBox(context));
  const boxes = document.querySelectorAll<HTMLElement>("dialog textarea, main > :not([hidden]) textarea");
  boxes[boxes.length - 1]?.focus();
}
