// What keeps an "ok" from being green, and what a report leaves unsaid about its check.
import type { Notice, Verdict } from "../../../npm/src/generated/reports.js";
import type { Input, Sizes, Tool } from "../protocol.js";
import { counted } from "../wording.js";
import { titleOfTool } from "./target-menu.js";

/** A verdict, with "doubtful" for an "ok" that has warnings, or side files that were not checked. */
export type Standing = Verdict | "doubtful";

export const absentSideFiles = ({ sideFiles }: Input) => sideFiles.filter(({ state }) => state !== "present");

export function standingOf(input: Input): Standing {
  const hasDoubt = input.warnings > 0 || absentSideFiles(input).length > 0;
  return input.verdict === "ok" && hasDoubt ? "doubtful" : input.verdict;
}

export function showSizes({ inputs, dims }: Sizes): string {
  return [...Object.entries(inputs ?? {}), ...Object.entries(dims ?? {})].map((pair) => pair.join(" = ")).join(", ");
}

/** What a reader of a copied report needs to know: what was checked for, and what could not be. */
export function remarksOn(options: Tool & Sizes, inputs: readonly Input[]): Notice[] {
  const unseen = inputs.flatMap(({ sideFiles }) => sideFiles.filter(({ state }) => state === "unseen"));
  const [tool, sizes] = [titleOfTool(options), showSizes(options)];
  const remarks: Notice[] = [];
  if (tool) remarks.push({ severity: "note", message: `Checked for ${tool}.` });
  if (sizes) remarks.push({ severity: "note", message: `Fed with ${sizes}.` });
  if (unseen.length > 0) {
    const message = `${counted(unseen.length, "side file")} could not be looked at, such as ${unseen[0].path}.`;
    remarks.push({ severity: "warning", message });
  }
  return remarks;
}
