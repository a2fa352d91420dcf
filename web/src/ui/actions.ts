// A finding's actions, as buttons.
import type { Action } from "../../../npm/src/generated/reports.js";
import type { Child } from "../dom.js";
import type { Input } from "../protocol.js";
import type { Context } from "./context.js";
import { downloadConverted } from "./convert.js";
import { offerGuesses } from "./guesses.js";
import { button } from "./parts.js";
import { downloadFix, downloadSorted } from "./repair.js";
import { chooseTab } from "./tabs.js";
import { titleOfTool } from "./target-menu.js";

interface Shortcut {
  label: string;
  run(): unknown;
}

/** `input` has the action's options, and `tool` is the title of their target, if that is another than the page's. */
function shortcutFor(context: Context, input: Input, action: Action, tool?: string): Shortcut | undefined {
  const { command, guess, opset } = action;
  const { target, provider } = input.options;
  const forTool = tool ? ` for ${tool}` : "";
  switch (command) {
    case "check":
      return tool ? { label: `Check for ${tool}`, run: () => context.configure({ target, provider }) } : undefined;
    case "info":
      return { label: "Show the model's info", run: () => chooseTab("info") };
    case "sort":
      return { label: "Download sorted model", run: () => downloadSorted(context, input) };
    case "fix":
      return guess
        ? { label: `See the guessed repair${forTool}`, run: () => offerGuesses(context, input, guess) }
        : { label: `Download with repairs${forTool}`, run: () => downloadFix(context, input) };
    case "convert":
      return {
        label: opset ? `Download at opset ${opset}${forTool}` : `Download converted model${forTool}`,
        run: () => downloadConverted(context, input, opset),
      };
    default:
      return undefined;
  }
}

export function actionButton(context: Context, input: Input, action: Action): Child {
  const { target = input.options.target, provider = action.target ? undefined : input.options.provider } = action;
  const options = { ...input.options, target, provider };
  const tool = titleOfTool(options);
  const shortcut = shortcutFor(context, { ...input, options }, action, tool === titleOfTool(context.tool) ? "" : tool);
  return shortcut && button(shortcut.label, shortcut.run, undefined, "small");
}
