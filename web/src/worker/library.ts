// The dropped files as the engine's sources, and the one model among them that is open.
import { Engine } from "../../../npm/src/engine/engine.js";
import { blobSource, type Source } from "../../../npm/src/engine/source.js";
import { baseName, folderOf } from "../paths.js";
import type { Progress, Workload } from "../protocol.js";
import { OpenModel } from "./open-model.js";

const PROGRESS_INTERVAL_MS = 50;

export class Library {
  readonly workload: Workload;
  /** The paths of the side files that models have asked about, and their last parts. */
  readonly sideFiles = new Set<string>();
  readonly sideFileNames = new Set<string>();
  readonly #module: WebAssembly.Module;
  readonly #sizes: Map<string, number>;
  /** By entry: how many entries up to it have its path. */
  readonly #copies: number[] = [];
  readonly #onProgress: (progress: Progress) => void;
  #engine: Engine;
  #open: { entry: number; model: OpenModel } | undefined;
  #lastProgress = 0;

  constructor(module: WebAssembly.Module, workload: Workload, onProgress: (progress: Progress) => void) {
    this.workload = workload;
    this.#module = module;
    this.#engine = new Engine(module);
    this.#sizes = new Map(workload.entries.map(({ path, file }) => [path, file.size]));
    this.#onProgress = onProgress;
    const seen = new Map<string, number>();
    for (const { path } of workload.entries) {
      const copy = (seen.get(path) ?? 0) + 1;
      seen.set(path, copy);
      this.#copies.push(copy);
    }
  }

  get engine(): Engine {
    if (this.#engine.runtime.isBroken) {
      this.#engine = new Engine(this.#module);
      this.#open = undefined;
    }
    return this.#engine;
  }

  isSavedModel(path: string): boolean {
    return folderOf(path) !== "" && this.engine.runtime.call("uk_is_saved_model_name", baseName(path)) !== 0;
  }

  /** A SavedModel goes by its folder, and a path that came before gets a number. */
  nameOf(entry: number): string {
    const { path } = this.workload.entries[entry];
    const name = this.isSavedModel(path) ? folderOf(path).slice(0, -1) : path;
    return this.#copies[entry] > 1 ? `${name} (${this.#copies[entry]})` : name;
  }

  source(entry: number): Source {
    const { path, file } = this.workload.entries[entry];
    const name = this.nameOf(entry);
    return {
      ...blobSource(file, name),
      lastModified: file.lastModified,
      sideFile: (location) => {
        this.sideFiles.add(folderOf(path) + location);
        this.sideFileNames.add(baseName(location));
        return this.#sizes.get(folderOf(path) + location);
      },
      progress: (done, total) => {
        if (performance.now() - this.#lastProgress < PROGRESS_INTERVAL_MS && done < total) return true;
        this.#lastProgress = performance.now();
        this.#onProgress({ name, done, total });
        return true;
      },
    };
  }

  open(entry: number): OpenModel {
    const { engine } = this;
    if (this.#open?.entry !== entry) {
      this.close();
      this.#open = { entry, model: new OpenModel(engine, this.source(entry), this.workload.target) };
    }
    return this.#open.model;
  }

  close(): void {
    this.#open?.model.close();
    this.#open = undefined;
  }
}
