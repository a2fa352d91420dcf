// A finding's actions, as buttons.
import type { Action } from "../../../npm/src/generated/reports.js";
import type { Child } from "../dom.js";
import type { Input } from "../protocol.js";
import type { Context } from "./context.js";
import { offerGuesses } from "./guesses.js";
import { button } from "./parts.js";
import { downloadConverted, downloadFix, downloadSorted } from "./repair.js";
import { chooseTab } from "./tabs.js";
import { titleOf } from "./target-menu.js";

interface Shortcut {
  label: string;
  run?(): unknown;
}

/** `tool` is the title of the action's target, if that is another than the present one. */
function shortcutFor(context: Context, input: Input, action: Action, tool?: string): Shortcut | undefined {
  const { command, guess, opset } = action;
  const forTool = tool ? ` for ${tool}` : "";
  switch (command) {
    case "check":
      return tool ? { label: `Check for ${tool}` } : undefined;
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

/** Nothing for one that needs a provider, which the page has no setting for. */
export function actionButton(context: Context, input: Input, action: Action): Child {
  const target = action.target === context.settings.target ? undefined : action.target;
  const shortcut = !action.provider && shortcutFor(context, input, action, target && titleOf(target));
  if (!shortcut) return undefined;
  const run = () => {
    if (target) context.configure({ target });
    return shortcut.run?.();
  };
  return button(shortcut.label, run, undefined, "small");
}
