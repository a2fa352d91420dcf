// Makes a small anonymous model that still shows a finding, and shows the mapping of its names.
import type { Extracted, Finding } from "../../../npm/src/generated/reports.js";
import { Cancelled } from "../client.js";
import { h } from "../dom.js";
import type { Input } from "../protocol.js";
import { counted } from "../wording.js";
import { noticeList } from "./banner.js";
import type { Context } from "./context.js";
import { longList } from "./lists.js";
import { showDialog } from "./overlays.js";
import { button, name } from "./parts.js";
import { download } from "./saving.js";

const TITLE = "Anonymized extract";

function extensionOf({ format, text }: Extracted): string {
  if (format === "onnx") return ".onnx";
  return text ? ".pbtxt" : format === "metagraph" ? ".meta" : ".pb";
}

export async function offerExtract({ client }: Context, input: Input, finding: Finding): Promise<void> {
  const made = await client.call("extract", input, finding).catch((error: Error) => {
    if (!(error instanceof Cancelled)) showDialog(TITLE, noticeList([{ severity: "error", message: error.message }]));
  });
  if (!made?.model || made.report.verdict === "unreadable") return;
  const { report, model } = made;
  const { mapping = [] } = report;
  // The original's name may say as much as its nodes' names do.
  const stem = `${finding.code}-extract`;
  const saveMapping = () =>
    download(new Blob([`${JSON.stringify(mapping, null, 2)}\n`], { type: "application/json" }), `${stem}.mapping.json`);
  showDialog(
    TITLE,
    h(
      "p",
      {},
      `A model of ${counted(report.stats.nodes, "node")} and ${counted(report.bytes, "byte")} that still shows finding ${finding.number}. `,
      "It holds no weights and none of your names: only structure, standard operators, types and shapes. Attach it to a bug report, and keep the mapping to yourself.",
    ),
    noticeList(report.notices),
    h(
      "div",
      { class: "actions" },
      button("Download extract", () => download(model, stem + extensionOf(report)), "download", "primary"),
      button("Save mapping", saveMapping, "download"),
    ),
    h("h3", {}, "Mapping"),
    longList("mapping", mapping, (row) => [
      h("span", { class: "aside" }, row.kind),
      name(row.name),
      name(row.original),
    ]),
  );
}
