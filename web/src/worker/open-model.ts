// A model that has been read, with its check for the present settings once that is asked for.
import type { Command, Engine, Made, Model, ReportOf } from "../../../npm/src/engine/engine.js";
import { type Argument, OUT } from "../../../npm/src/engine/runtime.js";
import type { Source } from "../../../npm/src/engine/source.js";
import type { Report } from "../../../npm/src/generated/reports.js";
import type { Settings, Summary } from "../protocol.js";

interface Check {
  /** The settings, as JSON. */
  key: string;
  view: number;
  report: Report;
}

export class OpenModel {
  readonly model: Model;
  readonly #engine: Engine;
  readonly #source: Source;
  readonly #settings: () => Settings;
  #check: Check | undefined;

  constructor(engine: Engine, source: Source, settings: () => Settings) {
    this.model = engine.open(source);
    this.#engine = engine;
    this.#source = source;
    this.#settings = settings;
  }

  get report(): Report {
    return this.check().report;
  }

  get summary(): Summary {
    return this.report.verdict === "unreadable" ? { inputs: [] } : this.ask("uk_view_summarize");
  }

  /** The present settings, with only the inputs that this model has. */
  get settings(): Settings {
    const { target, inputs } = this.#settings();
    const own = (Object.keys(inputs).length > 0 ? this.summary.inputs : []).filter(({ name }) =>
      Object.hasOwn(inputs, name),
    );
    return { target, inputs: Object.fromEntries(own.map(({ name }) => [name, inputs[name]])) };
  }

  /** Throws if the file has changed on disk, which what is in memory would hide. */
  expectUnchanged(): void {
    this.#source.read(0, Math.min(this.#source.length, 1));
  }

  /** Throws if the core does not take the settings. */
  check(settings = this.#settings()): Check {
    const key = JSON.stringify(settings);
    if (this.#check?.key === key) return this.#check;
    this.#forgetCheck();
    this.expectUnchanged();
    const { runtime } = this.#engine;
    const view = runtime.get(
      "uk_js_view_new",
      JSON.stringify({ command: "check", options: settings }),
      this.model.pointer,
      OUT,
    );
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
