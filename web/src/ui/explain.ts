// Explains an error message from another tool, or one of unknot's codes.
import type { ExplainedCode, ExplainedMessage, ExplainReport } from "../../../npm/src/report.js";
import { type Child, fill, h } from "../dom.js";
import { type Context, TOOLS } from "./context.js";
import { showDialog } from "./overlays.js";
import { button, linkButton, number, prose } from "./parts.js";

function messageCard(context: Context, message: ExplainedMessage): HTMLElement {
  const { tool, line, count, excerpt, meaning, commands, codes, target } = message;
  const turnOn =
    target &&
    button(
      `Look for ${TOOLS[target]} hazards`,
      () => {
        context.target = target;
        turnOn?.replaceWith(h("p", { class: "help" }, `${TOOLS[target]} hazards are on. Drop the model on this page.`));
        if (document.querySelector(".result")) document.querySelector("dialog")?.close();
      },
      undefined,
      "small",
    );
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
      context.target !== target && turnOn,
      codes.map((code) => linkButton(`About ${code}`, () => explainCode(context, code))),
    ),
  );
}

function codeCard({ summary, meaning, example, cure }: ExplainedCode): HTMLElement {
  return h(
    "div",
    { class: "explanation" },
    h("h3", {}, prose(summary)),
    h("p", {}, prose(meaning)),
    h("pre", {}, example),
    h("p", { class: "help" }, prose(cure)),
  );
}

function explanation(context: Context, report: ExplainReport): Child {
  if (report.kind === "unknown") return h("p", { class: "explanation" }, report.summary);
  return report.kind === "messages"
    ? report.messages.map((message) => messageCard(context, message))
    : report.codes.map(codeCard);
}

export async function explainCode(context: Context, code: string): Promise<void> {
  showDialog(code, explanation(context, await context.client.call("explain", code)));
}

/** A box that explains whatever is pasted into it. */
export function errorBox(context: Context): HTMLElement {
  const answer = h("div", { "aria-live": "polite" });
  const box = h("textarea", {
    rows: 3,
    spellcheck: "false",
    "aria-label": "An error message, or a whole log",
    placeholder: "Paste the error message, or a whole log",
  });
  let timer: ReturnType<typeof setTimeout>;
  const explain = async () => {
    const text = box.value;
    const report = text.trim() ? await context.client.call("explain", text) : undefined;
    if (text === box.value) fill(answer, report && explanation(context, report));
  };
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(explain, 150);
  });
  return h("div", { class: "error-box" }, box, answer);
}
