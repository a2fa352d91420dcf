// Downloads a fixed or sorted model, and shows what was changed.
import type { ConvertReport, FixReport, SortReport } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import { splitName } from "../paths.js";
import type { Input } from "../protocol.js";
import { counted, number } from "../wording.js";
import type { Product } from "../worker/service.js";
import { banner, noticeList } from "./banner.js";
import type { Context } from "./context.js";
import { longList } from "./lists.js";
import { showDialog } from "./overlays.js";
import { button, name } from "./parts.js";
import { download } from "./saving.js";
import { absentSideFiles } from "./standing.js";

type Rewritten = Product<FixReport | ConvertReport | SortReport>;

/** A SavedModel's file must keep its name. */
function fileNameOf(input: Input, { report }: Rewritten): string {
  const [stem, extension] = splitName(input.path);
  const mark = { fix: ".fixed", sort: ".sorted", convert: ".converted" }[report.command];
  return report.format === "savedmodel" ? stem + extension : stem + mark + extension;
}

/** Undefined if there is nothing new to save. */
export function saverOf(input: Input, made: Rewritten): (() => void) | undefined {
  const { model, report } = made;
  return model && report.changed ? () => download(model, fileNameOf(input, made)) : undefined;
}

/** The verdict on the new model, its changes, and where to put it. */
export function outcome(input: Input, made: Rewritten, needsSideFiles = input.sideFiles.length > 0): Child {
  const { verdict, summary, notices, format, counts, findings, changes = [], change_count = 0 } = made.report;
  const isUnchecked = needsSideFiles && absentSideFiles(input).length > 0;
  const keeping =
    format === "savedmodel"
      ? "Make a copy of the SavedModel's folder, and put this file in place of the one there."
      : needsSideFiles && "Keep it in the same folder as the original, where its side files are.";
  return [
    banner({
      verdict,
      isDoubtful: verdict === "ok" && (counts.warning > 0 || isUnchecked),
      facts: made.model ? [name(fileNameOf(input, made)), "checked again"] : [],
      summary,
      lines: [isUnchecked && "Not all of its side files were checked, so it may still fail."],
      notices,
    }),
    noticeList(findings.map(({ severity, message }) => ({ severity, message: h("bdi", {}, message) }))),
    made.model &&
      h(
        "h3",
        {},
        counted(change_count, "change"),
        changes.length < change_count && `, of which ${number(changes.length)} are listed`,
      ),
    longList("changes", changes, ({ code, graph, message, guess, rounding }) => [
      h("bdi", {}, message),
      h(
        "p",
        { class: "where" },
        name(graph),
        code && h("span", { class: "badge" }, code),
        rounding && h("span", { class: "badge warning" }, "may differ by rounding"),
        guess && h("span", { class: "badge warning" }, "guess"),
      ),
    ]),
    saverOf(input, made) && keeping && h("p", { class: "help" }, keeping),
  ];
}

export function deliver(input: Input, title: string, made: Rewritten): void {
  const save = saverOf(input, made);
  save?.();
  showDialog(
    save ? title : "Nothing was changed",
    outcome(input, made),
    save && h("div", { class: "actions" }, button("Download again", save, "download")),
  );
}

export async function downloadFix(context: Context, input: Input): Promise<void> {
  deliver(input, "The fixed model", await context.client.call("fix", input, {}));
}

export async function downloadSorted(context: Context, input: Input): Promise<void> {
  deliver(input, "The sorted model", await context.client.call("sort", input));
}
