// Offers the repairs that rest on what was meant, each by choice, and shows what they would change.
import type { FindingCode } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import type { Input } from "../protocol.js";
import { present } from "./banner.js";
import type { Context } from "./context.js";
import { pagedList } from "./lists.js";
import { showDialog } from "./overlays.js";
import { button } from "./parts.js";
import { outcome, saverOf } from "./repair.js";

/** The code that is `chosen` starts out ticked. */
export async function offerGuesses(context: Context, input: Input, chosen?: FindingCode): Promise<void> {
  const { client } = context;
  const { guesses } = await client.call("overview", input);
  const preview = h("div", { class: "preview", "aria-live": "polite" });
  const tick = (checked: boolean) => h("input", { type: "checkbox", checked, onchange: () => update() });
  const codes = guesses.map((code) => ({ code, box: tick(code === chosen) }));

  const update = (): Promise<void> =>
    present(preview, async () => {
      const guess = codes.filter(({ box }) => box.checked).map(({ code }) => code);
      if (guess.length === 0) return h("p", { class: "aside" }, "Tick a repair to see what it changes.");
      const made = await client.call("fix", input, { guess });
      const save = saverOf(input, made);
      return [
        outcome(input, made),
        save && h("div", { class: "actions" }, button("Download with these guesses", save, "download", "primary")),
      ];
    });

  const choice = (box: HTMLElement, label: Child, detail?: Child) =>
    h("li", {}, h("label", { class: "choice" }, box, h("span", {}, label)), detail);
  const findingsOf = (code: FindingCode) =>
    pagedList(
      "guessed",
      (first) => client.call("guessed", input, code, first),
      (message: string) => h("bdi", {}, message),
    ).element;
  showDialog(
    "Guessed repairs",
    h(
      "p",
      {},
      "These rest on what the model's author probably meant, so compare the outputs afterwards. The safe repairs are made too.",
    ),
    h(
      "ul",
      { class: "guesses" },
      codes.map(({ code, box }) => choice(box, code, findingsOf(code))),
    ),
    preview,
  );
  update();
}
