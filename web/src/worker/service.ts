// What the page may ask of the Worker. `entry` is a place among the workload's entries.
import type { Made, OpenSource } from "../../../npm/src/engine/engine.js";
import { joinParts } from "../../../npm/src/engine/source.js";
import type {
  BlameReport,
  ConvertReport,
  DiffReport,
  ExplainReport,
  ExtractReport,
  Finding,
  FindingCode,
  FixReport,
  InfoReport,
  SortReport,
} from "../../../npm/src/generated/reports.js";
import type { FixRequest } from "../../../npm/src/generated/requests.js";
import { folderOf } from "../paths.js";
import type {
  DetailRows,
  Details,
  Drawing,
  Dropped,
  End,
  FindingFilter,
  FindingGroup,
  ItemRow,
  Overview,
  Page,
  Picture,
  PlaceRow,
  ScopeRow,
  Settings,
  Subject,
  Survey,
} from "../protocol.js";
import { Tree } from "./files.js";
import { abridged, groupsOf, matching } from "./findings.js";
import { layOut } from "./layout.js";
import type { Library } from "./library.js";
import { survey } from "./survey.js";

const PAGE_ROWS = 100;
const FIRST_PLACES = 6;

/** A report, and the model that its command made. */
export interface Product<Report> {
  report: Report;
  model: Blob | undefined;
}

export class Service {
  readonly #library: Library;

  constructor(library: Library) {
    this.#library = library;
  }

  survey(): Survey {
    return survey(this.#library);
  }

  configure(settings: Settings): void {
    this.#library.settings = settings;
  }

  /** Fails, in the core's words, if the model cannot be checked with these settings. */
  trySettings(entry: number, settings: Settings): void {
    this.#library.open(entry).check(settings);
  }

  /** Whether opening these would give anything to check. */
  holdsModel(dropped: Dropped[]): boolean {
    return dropped.some(({ path }) => folderOf(path) === "") || this.#library.search(new Tree(dropped)).size > 0;
  }

  overview(entry: number): Overview {
    const { report, summary } = this.#library.open(entry);
    const { findings, ...rest } = report;
    return {
      ...rest,
      view: summary,
      fixable: findings.some((finding) => finding.fixable && finding.severity !== "note"),
      guesses: [...new Set(findings.filter(({ has_guess }) => has_guess).map(({ code }) => code))],
      reason: findings.find(({ code }) => code === "unreadable")?.message,
    };
  }

  info(entry: number): InfoReport {
    const model = this.#library.open(entry);
    return model.run("info", { inputs: model.settings.inputs }).report;
  }

  /** The messages of the findings that a guess of this code would repair. */
  guessed(entry: number, code: FindingCode, first: number): Page<string> {
    const found = this.#library.open(entry).report.findings.filter((it) => it.has_guess && it.code === code);
    return { rows: found.slice(first, first + FIRST_PLACES).map(({ message }) => message), total: found.length };
  }

  places(entry: number, finding: number, first: number): Page<PlaceRow> {
    return this.#library.open(entry).ask("uk_view_list_places", finding, first, first > 0 ? PAGE_ROWS : FIRST_PLACES);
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
    else if ("item" in subject) picture = model.ask("uk_view_draw_item", subject.item, reveal, changed);
    else picture = model.ask("uk_view_draw_scope", subject.scope, reveal);
    return layOut(picture, subject.changes?.word ?? "");
  }

  describe(entry: number, item: number): Details {
    return this.#library.open(entry).ask("uk_view_describe", item);
  }

  details(entry: number, item: number, list: keyof DetailRows, first: number): Page<unknown> {
    return this.#library.open(entry).ask("uk_view_list_details", item, list, first, PAGE_ROWS);
  }

  readers(entry: number, item: number, output: number, first: number): Page<End> {
    return this.#library.open(entry).ask("uk_view_list_readers", item, output, first, PAGE_ROWS);
  }

  locate(entry: number, scope: unknown, index: number): number {
    return this.#library.open(entry).ask<{ item: number }>("uk_view_locate", JSON.stringify(scope), index).item;
  }

  scopes(entry: number, search: string, first: number): Page<ScopeRow> {
    return this.#library.open(entry).ask("uk_view_list_scopes", search, first, PAGE_ROWS);
  }

  order(entry: number, scope: number, first: number): Page<ItemRow> & { cyclic: boolean } {
    return this.#library.open(entry).ask("uk_view_list_order", scope, first, PAGE_ROWS);
  }

  search(entry: number, search: string, first: number): Page<ItemRow> {
    return this.#library.open(entry).ask("uk_view_search", search, first, PAGE_ROWS);
  }

  fix(entry: number, choices: Pick<FixRequest, "guess">): Product<FixReport> {
    const model = this.#library.open(entry);
    const { report, parts } = model.run("fix", { ...model.settings, ...choices });
    return this.#join(entry, { report: { ...report, findings: [] }, parts });
  }

  convert(entry: number, opset: number | undefined): Product<ConvertReport> {
    const model = this.#library.open(entry);
    const { report, parts } = model.run("convert", { target: model.settings.target, opset });
    return this.#join(entry, { report: { ...report, findings: [] }, parts });
  }

  sort(entry: number): Product<SortReport> {
    const { report, parts } = this.#library.open(entry).run("sort", { rewrite: true });
    return this.#join(entry, { report: { ...report, findings: [], order: [], order_indices: [] }, parts });
  }

  extract(entry: number, finding: number): Product<ExtractReport> {
    const model = this.#library.open(entry);
    return this.#join(entry, model.run("extract", { ...model.settings, finding, anonymize: true }));
  }

  blame(entries: number[], isUnordered: boolean, settings: Settings): BlameReport {
    this.#library.close();
    const { engine } = this.#library;
    const sources = entries.map((entry) => this.#library.source(entry));
    const stages = sources.map(({ name, lastModified }) => ({ name, modified_ms: isUnordered ? lastModified : 0 }));
    const opened: OpenSource[] = [];
    try {
      for (const source of sources) opened.push(engine.openSource(source));
      return engine.run({ command: "blame", options: settings, stages, from_folder: isUnordered }, { stages: opened })
        .report;
    } finally {
      for (const source of opened) source.close();
    }
  }

  diff(before: number, after: number): DiffReport {
    const { model } = this.#library.open(after);
    const earlier = this.#library.engine.open(this.#library.source(before));
    try {
      return this.#library.engine.run({ command: "diff" }, { models: [earlier, model] }).report;
    } finally {
      earlier.close();
    }
  }

  /** With an entry, the report has its findings that cause the messages. */
  explain(text: string, entry?: number): ExplainReport {
    if (entry === undefined) return this.#library.engine.run({ command: "explain" }, { text }).report;
    const model = this.#library.open(entry);
    const { report } = model.run("explain", model.settings, text);
    return { ...report, findings: report.findings?.map(abridged) };
  }

  /** A report, or the check of an entry. */
  render(report: object | number, format: "json" | "markdown"): string {
    const whole = typeof report === "number" ? this.#library.open(report).report : report;
    return format === "json" ? `${JSON.stringify(whole, null, 2)}\n` : this.#library.engine.render(whole, format);
  }

  #join<Report>(entry: number, { report, parts }: Made<Report>): Product<Report> {
    this.#library.open(entry).expectUnchanged();
    return { report, model: parts && joinParts(parts, this.#library.entries[entry].file) };
  }
}
