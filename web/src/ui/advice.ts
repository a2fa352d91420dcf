// The core's advice, in which each command that the page has a button for becomes that button.
import type { FindingCode, Notice } from "../../../npm/src/generated/reports.js";
import { byId, type Child, h } from "../dom.js";
import type { Input } from "../protocol.js";
import type { ShownNotice } from "./banner.js";
import type { Context } from "./context.js";
import { askForError, explainCode } from "./explain.js";
import { offerGuesses } from "./guesses.js";
import { linkButton, once, pick, prose } from "./parts.js";
import { downloadFix, downloadSorted } from "./repair.js";
import { chooseTab } from "./tabs.js";
import { targets, titleOf } from "./target-menu.js";

interface Shortcut {
  label: string;
  run(): unknown;
}

/** A command in quotes or backticks, one that ends the text, or an option by itself. */
const COMMAND_FORMS = [
  /['`](?:unknot [a-z]+|--target|--input)\b.*?['`](?=$|[ .,;:)])/.source,
  /(?<=: )unknot [a-z]+ .*$/.source,
  String.raw`--target(?: (?:${targets.map(({ name }) => name).join("|")})\b(?:@[\d.]*\d)?)?`,
  /--input\b/.source,
];
const COMMAND = new RegExp(`(${COMMAND_FORMS.join("|")})`);

function wordsOf(command: string): string[] {
  const words = command.replace(/^(['`])(.*)\1$/, "$2").match(/'[^']*'|"[^"]*"|\S+/g) ?? [];
  return words.map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
}

function targetShortcut(context: Context, target: string): Shortcut {
  const title = titleOf(target);
  if (!title) return { label: "Runtime", run: () => byId("target").focus() };
  return { label: `Check for ${title}`, run: () => context.configure({ target }) };
}

function fixShortcut(context: Context, input: Input | undefined, words: string[]): Shortcut {
  const after = (option: string, place = 1) => (words.includes(option) ? words[words.indexOf(option) + place] : "");
  const [guess, target] = [after("--guess") as FindingCode, after("--target")];
  const rename = after("--rename", 2) ? { [after("--rename")]: after("--rename", 2) } : {};
  const isChoice = words.includes("--guess") || words.includes("--rename");
  const run = () => {
    if (titleOf(target) && target !== context.settings.target) context.configure({ target });
    if (!input) return pick("files");
    return isChoice
      ? offerGuesses(context, input, { guess: guess ? [guess] : [], rename })
      : downloadFix(context, input);
  };
  const tool = titleOf(target) && target !== context.settings.target ? ` for ${titleOf(target)}` : "";
  return { label: isChoice ? "Guessed repairs" : `Download fixed model${tool}`, run };
}

function shortcutFor(context: Context, input: Input | undefined, words: string[]): Shortcut | undefined {
  const command = words[0] === "unknot" ? words[1] : "check";
  const showTab = (key: string, otherwise: "files" | "more") => () =>
    chooseTab(key) || pick(input ? otherwise : "files");
  switch (command) {
    case "fix":
      // The words on a code name no value to rename.
      return words.includes("OLD") ? undefined : fixShortcut(context, input, words);
    case "sort":
      return { label: "Download sorted model", run: () => (input ? downloadSorted(context, input) : pick("files")) };
    case "blame":
      return { label: "Timeline", run: showTab("timeline", "more") };
    case "diff":
      return { label: "Diff", run: showTab("diff", "more") };
    case "info":
      return { label: "Info", run: showTab("info", "files") };
    case "explain":
      return /^[a-z][a-z-]+$/.test(words[2] ?? "")
        ? { label: `About ${words[2]}`, run: () => explainCode(context, words[2], input) }
        : { label: "Explain an error", run: () => askForError(context) };
    case "check":
      if (words.includes("--input")) return { label: "Input shapes", run: () => context.shapes.open() };
      if (words.includes("--target")) return targetShortcut(context, words[words.indexOf("--target") + 1] ?? "");
      return input
        ? { label: "Findings", run: () => context.go({ tab: "files", entry: input.entry, fileTab: "findings" }) }
        : { label: "Open files", run: () => pick("files") };
    default:
      return undefined;
  }
}

/** The button that does what a command does, if the page has one. `input` is the model that it is meant for. */
export function commandButton(context: Context, input: Input | undefined, command: string): HTMLElement | undefined {
  const shortcut = /^['`]?(unknot |--)/.test(command) ? shortcutFor(context, input, wordsOf(command)) : undefined;
  const run = () => {
    document.querySelector("dialog")?.close();
    return shortcut?.run();
  };
  return shortcut && linkButton(`“${shortcut.label}”`, once(run));
}

/** `plain` shows the text between the commands: as it is, unless it holds no names from a model. */
export function advice(
  context: Context,
  input: Input | undefined,
  text = "",
  plain: (text: string) => Child = (words) => words,
): Child {
  const parts = text.split(COMMAND);
  return (
    text &&
    parts.map((part, i) =>
      i % 2 === 0 ? plain(part) : (commandButton(context, input, part) ?? h("code", {}, wordsOf(part).join(" "))),
    )
  );
}

export const proseAdvice = (context: Context, input: Input | undefined, text?: string) =>
  advice(context, input, text, prose);

export function advisedNotices(context: Context, input?: Input, notices: readonly Notice[] = []): ShownNotice[] {
  return notices.map(({ severity, message }) => ({ severity, message: advice(context, input, message) }));
}
