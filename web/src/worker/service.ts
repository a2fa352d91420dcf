// What the page may ask of the Worker.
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
  Notice,
  Report,
  SortReport,
} from "../../../npm/src/generated/reports.js";
import type { ConvertRequest, FixRequest } from "../../../npm/src/generated/requests.js";
import type {
  Checked,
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
  Sizes,
  Subject,
  Survey,
  Tool,
} from "../protocol.js";
import { markFallbacks } from "./fallbacks.js";
import { abridged, groupsOf, matching } from "./findings.js";
import { layOut } from "./layout.js";
import type { Library } from "./library.js";
import { holdsModel, survey } from "./survey.js";

const PAGE_ROWS = 100;
const FIRST_PLACES = 6;
const GPU_PROVIDERS = ["cuda", "webgpu"];

export type Conversion = Omit<ConvertRequest, "target" | "provider">;
export type Rendered = Checked | BlameReport | DiffReport;

/** A report, and the model that its command made. */
export interface Product<R> {
  report: R;
  model: Blob | undefined;
  /** The side file that convert made for it. */
  data?: Blob;
}

/** With only the first of its errors and warnings. */
function withFewFindings<R extends Pick<Report, "findings">>(made: Made<R>): Made<R> {
  const findings = made.report.findings.filter(({ severity }) => severity !== "note").slice(0, FIRST_PLACES);
  return { ...made, report: { ...made.report, findings: findings.map(abridged) } };
}

export class Service {
  readonly #library: Library;

  constructor(library: Library) {
    this.#library = library;
  }

  survey(settings: Settings): Survey {
    return survey(this.#library, settings);
  }

  /** Fails, in the core's words, if the model cannot be checked with its options. */
  check(checked: Checked): void {
    this.#library.open(checked).check();
  }

  holdsModel(dropped: Dropped[], byName: boolean): boolean {
    return holdsModel(this.#library, dropped, byName);
  }

  /** Those for a GPU that this target has. */
  providers(target: string): string[] {
    return GPU_PROVIDERS.filter((provider) => {
      const request = JSON.stringify({ command: "check", options: { target, provider } });
      return this.#library.engine.runtime.attempt("uk_js_validate_provider", request) === 0;
    });
  }

  overview(checked: Checked): Overview {
    const { report, summary } = this.#library.open(checked);
    const { findings, ...rest } = report;
    return {
      ...rest,
      view: summary,
      fixable: findings.some((finding) => finding.fixable && finding.severity !== "note"),
      guesses: [...new Set(findings.filter(({ has_guess }) => has_guess).map(({ code }) => code))],
      reason: findings.find(({ code }) => code === "unreadable")?.message,
    };
  }

  info(checked: Checked): InfoReport {
    return this.#library.open(checked).info;
  }

  /** The messages of the findings that a guess of this code would repair. */
  guessed(checked: Checked, code: FindingCode, first: number): Page<string> {
    const found = this.#library.open(checked).report.findings.filter((it) => it.has_guess && it.code === code);
    return { rows: found.slice(first, first + FIRST_PLACES).map(({ message }) => message), total: found.length };
  }

  places(checked: Checked, finding: number, first: number): Page<PlaceRow> {
    return this.#library.open(checked).ask("uk_view_list_places", finding, first, first > 0 ? PAGE_ROWS : FIRST_PLACES);
  }

  groups(checked: Checked, filter: FindingFilter): FindingGroup[] {
    return groupsOf(matching(this.#library.open(checked).report.findings, filter));
  }

  findings(checked: Checked, group: FindingGroup, text: string, first: number): Page<Finding> {
    const all = this.#library.open(checked).report.findings.filter(({ code }) => code === group.code);
    const found = matching(all, { severities: [group.severity], text });
    return { rows: found.slice(first, first + PAGE_ROWS / 4).map(abridged), total: found.length };
  }

  draw(checked: Checked, subject: Subject, reveal: number): Drawing {
    const model = this.#library.open(checked);
    const changed = subject.changes?.edges.flatMap(({ from, to, value }) => [from, to, value]) ?? [];
    let picture: Picture;
    if ("finding" in subject) picture = model.ask("uk_view_draw_finding", subject.finding, reveal, changed);
    else if ("item" in subject) picture = model.ask("uk_view_draw_item", subject.item, reveal, changed);
    else picture = model.ask("uk_view_draw_scope", subject.scope, reveal);
    const info = checked.options.provider ? model.info : undefined;
    if (info?.verdict !== "unreadable" && info?.placement) markFallbacks(picture, info.placement);
    return layOut(picture, subject.changes?.word ?? "");
  }

  describe(checked: Checked, item: number): Details {
    return this.#library.open(checked).ask("uk_view_describe", item);
  }

  details(checked: Checked, item: number, list: keyof DetailRows, first: number): Page<unknown> {
    return this.#library.open(checked).ask("uk_view_list_details", item, list, first, PAGE_ROWS);
  }

  readers(checked: Checked, item: number, output: number, first: number): Page<End> {
    return this.#library.open(checked).ask("uk_view_list_readers", item, output, first, PAGE_ROWS);
  }

  locate(checked: Checked, scope: unknown, index: number): number {
    return this.#library.open(checked).ask<{ item: number }>("uk_view_locate", JSON.stringify(scope), index).item;
  }

  scopes(checked: Checked, search: string, first: number): Page<ScopeRow> {
    return this.#library.open(checked).ask("uk_view_list_scopes", search, first, PAGE_ROWS);
  }

  order(checked: Checked, scope: number, first: number): Page<ItemRow> & { cyclic: boolean } {
    return this.#library.open(checked).ask("uk_view_list_order", scope, first, PAGE_ROWS);
  }

  search(checked: Checked, search: string, first: number): Page<ItemRow> {
    return this.#library.open(checked).ask("uk_view_search", search, first, PAGE_ROWS);
  }

  fix(checked: Checked, choices: Pick<FixRequest, "guess">): Product<FixReport> {
    const model = this.#library.open(checked);
    return this.#join(checked, withFewFindings(model.run("fix", { ...model.settings, ...choices })));
  }

  convert(checked: Checked, choices: Conversion): Product<ConvertReport> {
    const { target, provider } = checked.options;
    const { embedData: embed_data, externalData: external_data, ...rest } = choices;
    const made = this.#library.open(checked).run("convert", { target, provider, embed_data, external_data, ...rest });
    return this.#join(checked, withFewFindings(made));
  }

  sort(checked: Checked): Product<SortReport> {
    const made = withFewFindings(this.#library.open(checked).run("sort", { rewrite: true }));
    return this.#join(checked, { ...made, report: { ...made.report, order: [], order_indices: [] } });
  }

  /** An extract reads no weights, so it knows the finding by its number in a check that reads none. */
  extract(checked: Checked, { number, fingerprint }: Finding): Product<ExtractReport> {
    const model = this.#library.open(checked);
    const finding = checked.options.weights
      ? model.run("check", model.settings).report.findings.find((it) => it.fingerprint === fingerprint)?.number
      : number;
    if (!finding) throw new Error("This finding lies in the weights, which an anonymized extract leaves out.");
    return this.#join(checked, model.run("extract", { ...model.settings, finding, anonymize: true }));
  }

  blame(entries: number[], isUnordered: boolean, options: Tool & Sizes): BlameReport {
    this.#library.close();
    const { engine } = this.#library;
    const sources = entries.map((entry) => this.#library.source(entry));
    const stages = sources.map(({ name, lastModified }) => ({ name, modified_ms: isUnordered ? lastModified : 0 }));
    const opened: OpenSource[] = [];
    try {
      for (const source of sources) opened.push(engine.openSource(source));
      return engine.run({ command: "blame", options, stages, from_folder: isUnordered }, { stages: opened }).report;
    } finally {
      for (const source of opened) source.close();
    }
  }

  diff(before: number, after: Checked): DiffReport {
    const { model } = this.#library.open(after);
    const earlier = this.#library.engine.open(this.#library.source(before));
    try {
      return this.#library.engine.run({ command: "diff" }, { models: [earlier, model] }).report;
    } finally {
      earlier.close();
    }
  }

  /** With a model, the report has its findings that cause the messages. */
  explain(text: string, checked?: Checked): ExplainReport {
    if (!checked) return this.#library.engine.run({ command: "explain" }, { text }).report;
    const model = this.#library.open(checked);
    const { report } = model.run("explain", model.settings, text);
    return { ...report, findings: report.findings?.map(abridged) };
  }

  /** A report, or the check of a model. Markdown also gets `remarks`, on what its text would leave unsaid. */
  render(subject: Rendered, format: "json" | "markdown", remarks: Notice[] = []): string {
    const report = "entry" in subject ? this.#library.open(subject).report : subject;
    if (format === "json") return `${JSON.stringify(report, null, 2)}\n`;
    return this.#library.engine.render({ ...report, notices: [...remarks, ...(report.notices ?? [])] }, format);
  }

  #join<R>(checked: Checked, { report, parts, dataParts }: Made<R>): Product<R> {
    this.#library.open(checked).expectUnchanged();
    const { file } = this.#library.entries[checked.entry];
    return { report, model: parts && joinParts(parts, file), data: dataParts && joinParts(dataParts, file) };
  }
}
