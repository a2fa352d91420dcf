// The report of explain. Its prose may hold `backticks` around code.
import type { BaseReport, CheckedWith, Finding, FindingCode, Severity, Target } from "./common.js";
import type { Report } from "./model.js";

export interface ExplainedCode {
  code: FindingCode;
  summary: string;
  meaning: string;
  /** Preformatted. */
  example: string;
  cure: string;
  /** The `target` that looks for it. */
  target?: Target;
}

/** An error message of another tool. */
export interface ExplainedMessage {
  id: string;
  tool: string;
  /** Where the text first has it, from 1. */
  line: number;
  count: number;
  excerpt: string;
  meaning: string;
  codes: FindingCode[];
  /** What to run next. */
  commands: string[];
  target?: Target;
}

export interface ExplainReport extends BaseReport<"explain">, CheckedWith {
  verdict: "ok" | "unreadable";
  /** "codes" is the list of all, and "unknown" that nothing in the text was recognised. */
  kind: "codes" | "code" | "messages" | "unknown";
  next_step?: string;
  codes: ExplainedCode[];
  messages: ExplainedMessage[];
  /** The rest are there if a model was given. */
  file?: string;
  /** These two are there if that file is no model. */
  format?: "unknown";
  stats?: Report["stats"];
  /** Those of the model that cause the messages, numbered as `check` numbers them. */
  findings?: Finding[];
  counts?: Record<Severity, number>;
  /** What they mean together, or what to suspect if there is none. */
  conclusion?: string;
}
