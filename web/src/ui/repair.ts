// Downloads the fixed model, and shows what was changed.
import { h } from "../dom.js";
import { splitName } from "../paths.js";
import type { Input } from "../protocol.js";
import { banner } from "./banner.js";
import type { Context } from "./context.js";
import { showDialog } from "./overlays.js";
import { button, counted, longList, name, number } from "./parts.js";
import { download } from "./saving.js";

export async function downloadFix({ client }: Context, input: Input): Promise<void> {
  const { report, model } = await client.call("fix", input.entry);
  const isSavedModel = report.format === "savedmodel";
  const [stem, extension] = splitName(input.path);
  const fileName = isSavedModel ? stem + extension : `${stem}.fixed${extension}`;
  const save = model && report.changed && (() => download(model, fileName));
  if (save) save();

  const unlisted = report.change_count - report.changes.length;
  showDialog(
    save ? "The fixed model" : "Nothing was changed",
    banner({
      verdict: report.verdict,
      facts: [name(fileName), "checked again"],
      summary: report.summary,
      notices: report.notices,
    }),
    h("h3", {}, counted(report.change_count, "change")),
    longList("changes", report.changes, ({ code, graph, message }) => [
      h("bdi", {}, message),
      h("p", { class: "where" }, name(graph), h("span", { class: "badge" }, code)),
    ]),
    unlisted > 0 && h("p", { class: "aside" }, `and ${number(unlisted)} more`),
    save &&
      isSavedModel &&
      h("p", { class: "help" }, "Make a copy of the SavedModel's folder, and put this file in place of the one there."),
    save &&
      input.hasSideFiles &&
      h("p", { class: "help" }, "Keep it in the same folder as the original, where its external data is."),
    save && h("div", { class: "actions" }, button("Download again", save, "download")),
  );
}
