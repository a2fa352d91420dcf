// What the page may ask of the Worker. `entry` is a place among the workload's entries.
import { joinParts, type Part } from "../../../npm/src/engine/source.js";
import type {
  BlameReport,
  DiffReport,
  ExplainReport,
  ExtractReport,
  Finding,
  FixReport,
} from "../../../npm/src/report.js";
import type {
  Drawing,
  FindingFilter,
  FindingGroup,
  NodeDetails,
  NodeRow,
  Overview,
  Page,
  Picture,
  ScopeRow,
  Subject,
  Survey,
} from "../protocol.js";
import { abridged, groupsOf, matching } from "./findings.js";
import { layOut } from "./layout.js";
import type { Library } from "./library.js";
import { survey } from "./survey.js";

const PAGE_ROWS = 100;

export class Service {
  readonly #library: Library;

  constructor(library: Library) {
    this.#library = library;
  }

  survey(): Survey {
    return survey(this.#library);
  }

  overview(entry: number): Overview {
    const { findings, ...rest } = this.#library.open(entry).report;
    const fixable = findings.some((finding) => finding.fixable && finding.severity !== "note");
    return { ...rest, fixable, reason: findings.find(({ code }) => code === "unreadable")?.message };
  }

  groups(entry: number, filter: FindingFilter): FindingGroup[] {
    return groupsOf(matching(this.#library.open(entry).report.findings, filter));
  }

  findings(entry: number, group: FindingGroup, text: string, first: number): Page<Finding> {
    const all = this.#library.open(entry).report.findings.filter(({ code }) => code === group.code);
    const found = matching(all, { severities: [group.severity], text });
    return { rows: found.slice(first, first + PAGE_ROWS / 4).map(abridged), total: found.length };
  }

  draw(entry: number, subject: Subject, reveal: number): Drawing {
    const model = this.#library.open(entry);
    const changed = subject.changes?.edges.flatMap(({ from, to, value }) => [from, to, value]) ?? [];
    let picture: Picture;
    if ("finding" in subject) picture = model.ask("uk_view_draw_finding", subject.finding, reveal, changed);
    else if ("node" in subject) picture = model.ask("uk_view_draw_node", subject.node, reveal, changed);
    else picture = model.ask("uk_view_draw_scope", subject.scope, reveal);
    return layOut(picture, subject.changes?.word ?? "");
  }

  describe(entry: number, node: number): NodeDetails {
    return this.#library.open(entry).ask("uk_view_describe", node);
  }

  locate(entry: number, scope: unknown, index: number): number {
    return this.#library.open(entry).ask<{ node: number }>("uk_view_locate", JSON.stringify(scope), index).node;
  }

  scopes(entry: number, search: string, first: number): Page<ScopeRow> {
    return this.#library.open(entry).ask("uk_view_list_scopes", search, first, PAGE_ROWS);
  }

  order(entry: number, scope: number, first: number): Page<NodeRow> & { cyclic: boolean } {
    return this.#library.open(entry).ask("uk_view_list_order", scope, first, PAGE_ROWS);
  }

  findNodes(entry: number, search: string, first: number): Page<NodeRow> {
    return this.#library.open(entry).ask("uk_view_find_nodes", search, first, PAGE_ROWS);
  }

  fix(entry: number): { report: FixReport; model: Blob | undefined } {
    const { report, parts } = this.#library.open(entry).model.fix({ target: this.#library.workload.target });
    return { report: { ...report, findings: [] }, model: this.#join(entry, parts) };
  }

  extract(entry: number, finding: number): { report: ExtractReport; model: Blob | undefined } {
    const { report, parts } = this.#library.open(entry).model.extract({ finding, anonymize: true });
    return { report, model: this.#join(entry, parts) };
  }

  blame(entries: number[], isUnordered: boolean): BlameReport {
    this.#library.close();
    const stages = entries.map((entry) => this.#library.source(entry));
    return this.#library.engine.blame(stages, isUnordered);
  }

  diff(before: number, after: number): DiffReport {
    const { model } = this.#library.open(after);
    const earlier = this.#library.engine.open(this.#library.source(before));
    try {
      return this.#library.engine.diff(earlier, model);
    } finally {
      earlier.close();
    }
  }

  explain(text: string): ExplainReport {
    return this.#library.engine.explain(text);
  }

  /** A report, or the check of an entry. */
  render(report: object | number, format: "json" | "markdown"): string {
    const whole = typeof report === "number" ? this.#library.open(report).report : report;
    return format === "json" ? `${JSON.stringify(whole, null, 2)}\n` : this.#library.engine.render(whole, format);
  }

  #join(entry: number, parts: Part[] | undefined): Blob | undefined {
    return parts && joinParts(parts, this.#library.workload.entries[entry].file);
  }
}
