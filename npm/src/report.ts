// The reports, as docs/json.md and docs/schemas describe them. Later releases may add fields, codes and kinds.
import type { BlameReport, DiffReport } from "./reports/compare.js";
import type { ExplainReport } from "./reports/explain.js";
import type { InfoReport } from "./reports/info.js";
import type { ExtractReport, FixReport, Report, SortReport } from "./reports/model.js";

export type * from "./reports/common.js";
export type * from "./reports/compare.js";
export type * from "./reports/explain.js";
export type * from "./reports/info.js";
export type * from "./reports/model.js";

/** `command` tells them apart. */
export type AnyReport =
  Report | InfoReport | SortReport | FixReport | ExtractReport | DiffReport | BlameReport | ExplainReport;
