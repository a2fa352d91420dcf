// A model that has been read, with its check for the present options once that is asked for.
import type { Command, Engine, Made, Model, ReportOf } from "../../../npm/src/engine/engine.js";
import { type Argument, OUT } from "../../../npm/src/engine/runtime.js";
import type { Source } from "../../../npm/src/engine/source.js";
import type { InfoReport, Report } from "../../../npm/src/generated/reports.js";
import type { Checked, Sizes, Summary, Tool } from "../protocol.js";

interface Check {
  /** The options, as JSON. */
  key: string;
  view: number;
  report: Report;
  info?: InfoReport;
}

export class OpenModel {
  readonly model: Model;
  options: Checked["options"] = {};
  readonly #engine: Engine;
  readonly #source: Source;
  #check: Check | undefined;

  constructor(engine: Engine, source: Source) {
    this.model = engine.open(source);
    this.#engine = engine;
    this.#source = source;
  }

  get report(): Report {
    return this.check().report;
  }

  get summary(): Summary {
    return this.report.verdict === "unreadable" ? { inputs: [] } : this.ask("uk_view_summarize");
  }

  get info(): InfoReport {
    const check = this.check();
    check.info ??= this.run("info", this.settings).report;
    return check.info;
  }

  /** The options that other commands share with a check. */
  get settings(): Tool & Sizes {
    const { target, provider, inputs, dims } = this.options;
    return { target, provider, inputs, dims };
  }

  /** Throws if the file has changed on disk, which what is in memory would hide. */
  expectUnchanged(): void {
    this.#source.read(0, Math.min(this.#source.length, 1));
  }

  /** Throws if the core does not take the options. */
  check(): Check {
    const options = { ...this.settings, weights: this.options.weights };
    const key = JSON.stringify(options);
    if (this.#check?.key === key) return this.#check;
    this.#forgetCheck();
    this.expectUnchanged();
    const { runtime } = this.#engine;
    const view = runtime.get("uk_js_view_new", JSON.stringify({ command: "check", options }), this.model.pointer, OUT);
    try {
      this.#check = { key, view, report: this.#engine.take<Report>(runtime.call("uk_view_take_report", view)).report };
      return this.#check;
    } finally {
      if (!this.#check) runtime.release("uk_view_free", view);
    }
  }

  /** Calls a function of src/view/view.h. */
  ask<Answer>(name: string, ...args: Argument[]): Answer {
    return this.#engine.take<Answer>(this.#engine.runtime.get(name, this.check().view, ...args, OUT)).report;
  }

  run<C extends Command>(command: C, options: object, text?: string): Made<ReportOf<C>> {
    return this.#engine.run({ command, options }, { models: [this.model], text });
  }

  close(): void {
    this.#forgetCheck();
    this.model.close();
  }

  #forgetCheck(): void {
    if (this.#check) this.#engine.runtime.release("uk_view_free", this.#check.view);
    this.#check = undefined;
  }
}
