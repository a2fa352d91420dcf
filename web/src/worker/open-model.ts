// A model that has been read, with its report and its view once they are asked for.
import { type Engine, type Model, TARGETS, type Target } from "../../../npm/src/engine/engine.js";
import { type Argument, OUT } from "../../../npm/src/engine/runtime.js";
import type { Source } from "../../../npm/src/engine/source.js";
import type { Report } from "../../../npm/src/report.js";

export class OpenModel {
  readonly model: Model;
  readonly #engine: Engine;
  readonly #target: Target | undefined;
  #report: Report | undefined;
  #view: number | undefined;

  constructor(engine: Engine, source: Source, target: Target | undefined) {
    this.model = engine.open(source);
    this.#engine = engine;
    this.#target = target;
  }

  get report(): Report {
    this.#report ??= this.model.check({ target: this.#target });
    return this.#report;
  }

  get isCompanion(): boolean {
    return this.#engine.runtime.call("uk_model_is_companion", this.model.pointer) !== 0;
  }

  get hasSideFiles(): boolean {
    return this.#engine.runtime.withMemory(4, (count) => {
      this.#engine.runtime.call("uk_model_side_files", this.model.pointer, count);
      return this.#engine.runtime.words(count, 1)[0] > 0;
    });
  }

  /** Calls a function of src/view/view.h. */
  ask<Answer>(name: string, ...args: Argument[]): Answer {
    this.#view ??= this.#engine.runtime.get("uk_view_new", this.model.pointer, TARGETS.indexOf(this.#target), OUT);
    return this.#engine.report(name, this.#view, ...args, OUT);
  }

  close(): void {
    if (this.#view) this.#engine.runtime.release("uk_view_free", this.#view);
    this.model.close();
  }
}
