// One call of the library as plain data, so that it runs the same on the caller's thread and in a Worker.
import {
  type Deliver,
  type Engine,
  type ExtractRequest,
  type FixRequest,
  type InfoRequest,
  type Made,
  Model,
  type OpenSource,
  type SortRequest,
} from "./engine/engine.js";
import type { Settings } from "./engine/settings.js";
import type { Source } from "./engine/source.js";
import type { Report } from "./report.js";

export type Job = (
  | { command: "check" | "blame"; request: Settings }
  | { command: "info"; request: InfoRequest }
  | { command: "explain"; request: Settings; text: string }
  | { command: "sort"; request: SortRequest }
  | { command: "fix"; request: FixRequest }
  | { command: "extract"; request: ExtractRequest }
  | { command: "diff" }
) & {
  /** Where the made model goes, if not into a Blob. No `output` means in place. */
  save?: { output?: string };
};

export interface Outcome extends Made<object> {
  /** The file that the ranges among the parts refer to, if the input was a path. */
  file?: string;
}

export interface OpenFile extends OpenSource {
  /** The `unknot_file`. */
  readonly file: number;
  /** The file to take slices of, or undefined if it is better copied, being small, or has to be, being a pipe. */
  readonly sliceable: string | undefined;
}

/** Paths, where the platform has them. */
export interface Files {
  open(path: string): OpenFile;
  save(report: number, source: OpenSource | OpenFile, model: Model, output: string | undefined, isPart: boolean): void;
  blame(paths: readonly string[], settings: Settings): object;
  /** The paths that a check of a folder takes. */
  list(folder: string): string[];
  /** Checks one of them. A model's companion has no report. */
  checkFound(path: string, settings: Settings): Report | undefined;
}

/** An engine, and the file system if there is one. */
export interface Workshop {
  engine: Engine;
  files?: Files;
}

/** Each input is a path or a source. */
export function perform({ engine, files }: Workshop, job: Job, inputs: readonly (string | Source)[]): Outcome {
  // The library lets no path through on a platform without files.
  const fileSystem = files as Files;
  if (job.command === "blame" && inputs.every((input) => typeof input === "string")) {
    return { report: fileSystem.blame(inputs, job.request), parts: undefined };
  }

  const sources: (OpenSource | OpenFile)[] = [];
  const models: Model[] = [];
  const read = (index: number): Model => {
    models.push(new Model(engine, sources[index]));
    return models[index];
  };
  const make = (command: (model: Model, deliver: Deliver) => Made<object>): Outcome => {
    const [source] = sources;
    const model = read(0);
    const file = "file" in source ? source.sliceable : undefined;
    const made = command(model, (report) => {
      if (job.save) return void fileSystem.save(report, source, model, job.save.output, job.command === "extract");
      return engine.gather(report, source, "file" in source && !file ? Infinity : undefined);
    });
    return { ...made, file };
  };

  try {
    for (const input of inputs) {
      sources.push(typeof input === "string" ? fileSystem.open(input) : engine.openSource(input));
    }
    switch (job.command) {
      case "check":
        return { report: read(0).check(job.request), parts: undefined };
      case "info":
        return { report: read(0).info(job.request), parts: undefined };
      case "explain":
        return { report: read(0).explain(job.text, job.request), parts: undefined };
      case "diff":
        return { report: engine.diff(read(0), read(1)), parts: undefined };
      case "blame":
        return { report: engine.blameOpened(sources, job.request), parts: undefined };
      case "sort":
        return make((model, deliver) => model.sort(job.request, deliver));
      case "fix":
        return make((model, deliver) => model.fix(job.request, deliver));
      case "extract":
        return make((model, deliver) => model.extract(job.request, deliver));
    }
  } catch (error) {
    for (const source of sources) source.explain?.(error);
    throw error;
  } finally {
    for (const model of models) model.close();
    for (const source of sources) source.close();
  }
}

/** An outcome or an exception on its way out of a Worker. Cloning an error would lose its `code`. */
export type Answer = { outcome: Outcome } | { error: unknown; fields: object };

export function answer(work: () => Outcome): Answer {
  try {
    return { outcome: work() };
  } catch (error) {
    return { error, fields: { ...(error as object) } };
  }
}

export function outcomeOf(answer: Answer): Outcome {
  if ("outcome" in answer) return answer.outcome;
  throw Object.assign(answer.error as object, answer.fields);
}
