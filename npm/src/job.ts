// One call of the library as plain data, so that it runs the same on the caller's thread and in a Worker.
import { type Command, type Deliver, type Engine, type Made, Model, type OpenSource } from "./engine/engine.js";
import { type Get, Session, type Transfer } from "./engine/remote.js";
import type { Source } from "./engine/source.js";
import type { Report } from "./generated/reports.js";
import type { NamedUrl } from "./platform.js";

export interface Job<C extends Command = Command> {
  command: C;
  options: object;
  /** What explain explains. */
  text?: string;
  /** Where the made model goes, if not into a Blob. No `output` means in place. */
  save?: { output?: string };
}

export interface Outcome extends Made<object> {
  /** The file that the ranges among the parts refer to, if the input was a path. */
  file?: string;
  transfer?: Transfer;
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
  blame(paths: readonly string[], options: object): Made<object>;
  /** The paths that a check of a folder takes. */
  list(folder: string): string[];
  /** Checks one of them. A model's companion has no report. */
  checkFound(path: string, options: object): Report | undefined;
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
  const { command, options, text, save } = job;
  if (command === "blame" && inputs.every((input) => typeof input === "string"))
    return fileSystem.blame(inputs, options);

  const sources: (OpenSource | OpenFile)[] = [];
  const models: Model[] = [];
  try {
    for (const input of inputs) {
      sources.push(typeof input === "string" ? fileSystem.open(input) : engine.openSource(input));
    }
    if (command === "blame") {
      const stages = inputs.map((input) => ({ name: typeof input === "string" ? input : input.name }));
      return engine.run({ command, options, stages }, { stages: sources });
    }
    for (const source of sources) models.push(new Model(engine, source));
    const [source] = sources;
    const file = "file" in source ? source.sliceable : undefined;
    const deliver: Deliver = (report) => {
      if (save) return void fileSystem.save(report, source, models[0], save.output, command === "extract");
      const isCopied = typeof inputs[0] === "string" ? !file : inputs[0].isRemote;
      return engine.gather(report, source, isCopied ? Infinity : undefined);
    };
    return { ...engine.run({ command, options }, { models, text }, deliver), file };
  } catch (error) {
    for (const source of sources) source.explain?.(error);
    throw error;
  } finally {
    for (const model of models) model.close();
    for (const source of sources) source.close();
  }
}

/** The same in a Worker, which can wait for `get`. */
export function performWithUrls(
  workshop: Workshop,
  job: Job,
  inputs: readonly (string | Source | NamedUrl)[],
  get: Get,
): Outcome {
  const session = new Session(get);
  const isUrl = (input: unknown): input is NamedUrl => typeof input === "object" && "download" in (input as object);
  const sources = inputs.map((input) => (isUrl(input) ? session.open(input.download, input.name) : input));
  const outcome = perform(workshop, job, sources);
  session.expectNoFailure();
  return inputs.some(isUrl) ? { ...outcome, transfer: session.transfer } : outcome;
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
