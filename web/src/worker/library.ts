// The dropped files as the engine's sources, and the one model among them that is open.
import { Engine } from "../../../npm/src/engine/engine.js";
import type { Source } from "../../../npm/src/engine/source.js";
import { baseName, folderOf } from "../paths.js";
import type { Checked, Entry, Progress, SideFile } from "../protocol.js";
import { type Found, fileSource, Tree, TreeHost } from "./files.js";
import { OpenModel } from "./open-model.js";

const PROGRESS_INTERVAL_MS = 50;

export class Library {
  readonly entries: readonly Entry[];
  /** The files that models have asked for and got. */
  readonly usedSideFiles = new Set<File>();
  readonly #module: WebAssembly.Module;
  readonly #host = new TreeHost();
  readonly #trees: Map<number, Tree>;
  /** What a search of the folders finds, by entry. */
  readonly #found = new Map<number, Found>();
  /** By entry: how many entries up to it have its path. */
  readonly #copies: number[] = [];
  /** By entry, and then by path. */
  readonly #sideFiles = new Map<number, Map<string, SideFile>>();
  readonly #onProgress: (progress: Progress) => void;
  #engine: Engine;
  #open: { entry: number; model: OpenModel } | undefined;
  #lastProgress = 0;

  constructor(module: WebAssembly.Module, entries: readonly Entry[], onProgress: (progress: Progress) => void) {
    this.entries = entries;
    this.#module = module;
    this.#engine = this.#newEngine();
    this.#onProgress = onProgress;
    const batches = [...new Set(entries.map(({ batch }) => batch))];
    this.#trees = new Map(batches.map((batch) => [batch, new Tree(entries.filter((entry) => entry.batch === batch))]));
    const found = new Map(batches.map((batch) => [batch, this.search(this.#trees.get(batch) as Tree)]));
    const seen = new Map<string, number>();
    entries.forEach(({ path, batch }, entry) => {
      this.#copies.push((seen.get(path) ?? 0) + 1);
      seen.set(path, this.#copies[entry]);
      const model = found.get(batch)?.get(path);
      if (model) this.#found.set(entry, model);
    });
  }

  get engine(): Engine {
    if (this.#engine.runtime.isBroken) {
      this.#engine = this.#newEngine();
      this.#open = undefined;
    }
    return this.#engine;
  }

  /** By path. */
  search(tree: Tree): Map<string, Found> {
    return new Map(this.#host.search(this.engine.runtime, tree).map((found) => [found.path, found]));
  }

  /** Undefined for a loose file, and for one that a search of its folder passes over. */
  found(entry: number): Found | undefined {
    return this.#found.get(entry);
  }

  /** A path that came before gets a number. */
  nameOf(entry: number): string {
    const name = this.#found.get(entry)?.name ?? this.entries[entry].path;
    return this.#copies[entry] > 1 ? `${name} (${this.#copies[entry]})` : name;
  }

  /** Those that its checks have asked for. */
  sideFilesOf(entry: number): SideFile[] {
    return [...(this.#sideFiles.get(entry)?.values() ?? [])];
  }

  source(entry: number): Source {
    const { file } = this.entries[entry];
    const name = this.nameOf(entry);
    return {
      ...fileSource(file, name),
      lastModified: file.lastModified,
      sideFile: (location) => this.#sideFile(entry, location),
      progress: (done, total) => {
        if (performance.now() - this.#lastProgress < PROGRESS_INTERVAL_MS && done < total) return true;
        this.#lastProgress = performance.now();
        this.#onProgress({ name, done, total });
        return true;
      },
    };
  }

  open({ entry, options }: Checked): OpenModel {
    const { engine } = this;
    if (this.#open?.entry !== entry) {
      this.close();
      this.#open = { entry, model: new OpenModel(engine, this.source(entry)) };
    }
    this.#open.model.options = options;
    return this.#open.model;
  }

  close(): void {
    this.#open?.model.close();
    this.#open = undefined;
  }

  #newEngine(): Engine {
    return new Engine(this.#module, (runtime) => this.#host.imports(runtime));
  }

  /** A file is missing only if a folder that would hold it was dropped. A picker gives files without their folders. */
  #sideFile(entry: number, location: string): ReturnType<NonNullable<Source["sideFile"]>> {
    const model = this.entries[entry];
    const tree = this.#trees.get(model.batch) as Tree;
    const path = folderOf(model.path) + location;
    if (tree.folders.has(path)) return "other";
    const isFolderSeen = tree.covers(path);
    const file = tree.files.get(path) ?? (isFolderSeen ? undefined : this.#looseSideFile(entry, tree, path));
    const state = file ? "present" : isFolderSeen ? "missing" : "unseen";
    this.#sideFiles.set(entry, (this.#sideFiles.get(entry) ?? new Map()).set(path, { path, state }));
    if (!file) return isFolderSeen ? "missing" : undefined;
    this.usedSideFiles.add(file);
    return fileSource(file, path);
  }

  /** A loose file stands for one in a subfolder, unless it stands for another of that name already. */
  #looseSideFile(entry: number, tree: Tree, path: string): File | undefined {
    const file = tree.files.get(baseName(path));
    if (!file || file === this.entries[entry].file) return undefined;
    const first = this.sideFilesOf(entry).find((other) => baseName(other.path) === baseName(path));
    return !first || first.path === path ? file : undefined;
  }
}
