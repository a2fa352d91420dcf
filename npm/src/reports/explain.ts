// The report of explain. Its prose may hold `backticks` around code.
import type { BaseReport, FindingCode, Target } from "./common.js";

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

export interface ExplainReport extends BaseReport<"explain"> {
  verdict: "ok" | "unreadable";
  /** "codes" is the list of all, and "unknown" that nothing in the text was recognised. */
  kind: "codes" | "code" | "messages" | "unknown";
  next_step?: string;
  codes: ExplainedCode[];
  messages: ExplainedMessage[];
}
