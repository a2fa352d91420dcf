// The commands of unknot, synchronous and the same in every JavaScript environment. Arguments are not validated here.
import type {
  BlameReport,
  DiffReport,
  ExplainReport,
  ExtractReport,
  FixReport,
  InfoReport,
  Report,
  SortReport,
} from "../report.js";
import { type Argument, type Imports, OUT, Runtime } from "./runtime.js";
import { type Settings, settingsStruct } from "./settings.js";
import type { Part, SideFile, Source } from "./source.js";

// Each list is in the order of its C enum.
export const ORDERS = ["stable", "levels", "kahn"] as const;
export const FORMATS = [
  "text",
  "color-text",
  "json",
  "dot",
  "markdown",
  "github",
  "sarif",
  "concise",
  "junit",
] as const;
const SideFileKind = { unknown: 0, missing: 1, regular: 2, other: 4 };

export type Order = (typeof ORDERS)[number];
export type Format = (typeof FORMATS)[number];

export interface InfoRequest extends Pick<Settings, "inputs"> {
  values?: boolean;
}

export interface SortRequest {
  order?: Order;
  after?: readonly (readonly [node: string, after: string])[];
  /** Make the reordered model too. */
  rewrite?: boolean;
}

export interface FixRequest extends Settings {
  guess?: readonly string[];
  /** New names, by the old. */
  rename?: Readonly<Record<string, string>>;
}

export interface ExtractRequest extends Settings {
  finding?: number;
  nodes?: readonly string[];
  from?: readonly string[];
  to?: readonly string[];
  types?: Readonly<Record<string, string>>;
  weights?: boolean;
  anonymize?: boolean;
}

/** A report, and the model that its command made, if it made one. */
export interface Made<R> {
  report: R;
  parts: Part[] | undefined;
}

/** An `unknot_source` in the engine's memory. */
export interface OpenSource {
  readonly pointer: number;
  close(): void;
  /** Rewords an error if a failure to read this source caused it. */
  explain?(error: unknown): void;
}

/** Takes the made model from an `unknot_report`, to which it may add. */
export type Deliver = (report: number) => Part[] | undefined;

/** A shorter range of the source costs a Blob more as a slice than as a copy. */
const LEAST_SLICE = 16 * 1024;

export class Engine {
  readonly runtime: Runtime;
  readonly #sources = new Map<number, Source>();
  #lastId = 0;
  #parts: Part[] = [];

  constructor(module: WebAssembly.Module, imports?: (runtime: Runtime) => Imports) {
    this.runtime = new Runtime(module, (runtime) => ({ ...this.#imports(runtime), ...imports?.(runtime) }));
  }

  /** Reads a model's structure. It stays in memory until it is closed. */
  open(source: Source): Model {
    const opened = this.openSource(source);
    try {
      return new Model(this, opened, opened.close);
    } catch (error) {
      opened.close();
      throw error;
    }
  }

  openSource(source: Source): OpenSource {
    const { runtime } = this;
    const id = ++this.#lastId;
    const made = runtime.call("uk_js_source_new", id, source.name, source.length, source.sideFile !== undefined);
    const pointer = runtime.expectAllocated(made);
    this.#sources.set(id, source);
    const close = () => {
      this.#sources.delete(id);
      runtime.release("free", pointer);
    };
    return { pointer, close };
  }

  diff(before: Model, after: Model): DiffReport {
    return this.report("unknot_diff", before.pointer, after.pointer, OUT);
  }

  /** The stages are in order, or with `fromFolder`, are a folder's files, to be ordered by name or by time. */
  blame(stages: readonly Source[], settings: Settings, fromFolder = false): BlameReport {
    const opened: OpenSource[] = [];
    try {
      for (const stage of stages) opened.push(this.openSource(stage));
      return this.blameOpened(
        opened,
        settings,
        fromFolder ? stages.map((stage) => stage.lastModified ?? 0) : undefined,
      );
    } finally {
      for (const source of opened) source.close();
    }
  }

  blameOpened(stages: readonly OpenSource[], settings: Settings, folderTimes?: readonly number[]): BlameReport {
    const pointers = Uint32Array.from(stages, (stage) => stage.pointer);
    const times = Float64Array.from(stages, (_, index) => folderTimes?.[index] ?? 0);
    return this.report(
      "uk_js_blame",
      pointers,
      times,
      stages.length,
      folderTimes !== undefined,
      settingsStruct(settings),
      OUT,
    );
  }

  explain(text: string): ExplainReport {
    const bytes = new TextEncoder().encode(text);
    return this.report("unknot_explain", bytes, bytes.length, OUT);
  }

  render(report: object, format: Format = "text"): string {
    const json = new TextEncoder().encode(JSON.stringify(report));
    return this.runtime.getText("unknot_json_render", json, json.length, FORMATS.indexOf(format), OUT);
  }

  /** Calls any C function that returns an `unknot_report` through `OUT`, and gives that report. */
  report<R>(name: string, ...args: Argument[]): R {
    return this.take<R>(this.runtime.get(name, ...args)).report;
  }

  /** The same for one that makes a model too. */
  make<R>(deliver: Deliver, name: string, ...args: Argument[]): Made<R> {
    return this.take(this.runtime.get(name, ...args), deliver);
  }

  /** Reads an `unknot_report`, and frees it. */
  take<R>(report: number, deliver?: Deliver): Made<R> {
    const { runtime } = this;
    try {
      const parts = deliver?.(report);
      const json = runtime.getText("unknot_report_render", report, FORMATS.indexOf("json"), OUT);
      return { report: JSON.parse(json), parts };
    } finally {
      runtime.release("unknot_report_free", report);
    }
  }

  /** Delivers a model as parts, in which ranges of the source stay ranges if they have `leastSlice` bytes. */
  gather(report: number, source: OpenSource, leastSlice = LEAST_SLICE): Part[] | undefined {
    try {
      this.runtime.expectOk(this.runtime.call("uk_js_gather", report, source.pointer, leastSlice));
      return this.#parts.length > 0 ? this.#parts : undefined;
    } finally {
      this.#parts = [];
    }
  }

  #imports(runtime: Runtime): Imports {
    const source = (id: number) => this.#sources.get(id) as Source;
    const copy = (from: SideFile, offset: number, buffer: number, length: number) => {
      const bytes = from.read(offset, length >>> 0);
      if (bytes.length !== length >>> 0) return false;
      runtime.bytes(buffer, bytes.length).set(bytes);
      return true;
    };
    return {
      uk_js_on_read: (id: number, offset: number, buffer: number, length: number) =>
        runtime.guard(() => copy(source(id), offset, buffer, length)),
      uk_js_on_read_side_file: (id: number, location: number, offset: number, buffer: number, length: number) =>
        runtime.guard(() => {
          const found = source(id).sideFile?.(runtime.string(location));
          return typeof found === "object" && copy(found, offset, buffer, length);
        }),
      uk_js_on_progress: (id: number, done: number, total: number) =>
        runtime.guard(() => source(id).progress?.(done, total) !== false),
      uk_js_on_side_file: (id: number, location: number, size: number) =>
        runtime.guard(() => {
          const found = source(id).sideFile?.(runtime.string(location));
          if (typeof found !== "object") return SideFileKind[found ?? "unknown"];
          new DataView(runtime.buffer).setFloat64(size >>> 0, found.length, true);
          return SideFileKind.regular;
        }),
      uk_js_on_part: (bytes: number, start: number, length: number) =>
        runtime.guard(() => {
          this.#parts.push(bytes ? runtime.bytes(bytes, length).slice() : { start, end: start + length });
          return true;
        }),
    };
  }
}

export class Model {
  /** The `unknot_model`, for calls through `Engine.report` or the runtime. */
  readonly pointer: number;
  readonly #engine: Engine;
  readonly #source: OpenSource;
  readonly #onClose: (() => void) | undefined;
  readonly #gather: Deliver = (report) => this.#engine.gather(report, this.#source);

  constructor(engine: Engine, source: OpenSource, onClose?: () => void) {
    this.#engine = engine;
    this.#source = source;
    this.#onClose = onClose;
    this.pointer = engine.runtime.get("unknot_model_read", source.pointer, OUT);
  }

  /** Whether it is no model, but a file that lies beside models. */
  get isCompanion(): boolean {
    return this.#engine.runtime.call("uk_model_is_companion", this.pointer) !== 0;
  }

  check(settings: Settings = {}): Report {
    return this.#engine.report("uk_js_check", this.pointer, settingsStruct(settings), OUT);
  }

  info({ inputs, values }: InfoRequest = {}): InfoReport {
    return this.#engine.report("uk_js_info", this.pointer, settingsStruct({ inputs }), values, OUT);
  }

  explain(text: string, settings: Settings = {}): ExplainReport {
    const bytes = new TextEncoder().encode(text);
    return this.#engine.report("uk_js_explain", bytes, bytes.length, this.pointer, settingsStruct(settings), OUT);
  }

  sort({ order = "stable", after = [], rewrite }: SortRequest = {}, deliver = this.#gather): Made<SortReport> {
    return this.#engine.make(deliver, "uk_js_sort", this.pointer, ORDERS.indexOf(order), rewrite, after.flat(), OUT);
  }

  fix({ guess = [], rename = {}, ...settings }: FixRequest = {}, deliver = this.#gather): Made<FixReport> {
    const renames = Object.entries(rename).flat();
    return this.#engine.make(deliver, "uk_js_fix", this.pointer, settingsStruct(settings), guess, renames, OUT);
  }

  extract(request: ExtractRequest, deliver = this.#gather): Made<ExtractReport> {
    const { finding, weights = true, anonymize, nodes = [], from = [], to = [], types = {} } = request;
    const selection = [finding, !weights, anonymize, nodes, from, to, Object.entries(types).flat()];
    return this.#engine.make(deliver, "uk_js_extract", this.pointer, settingsStruct(request), ...selection, OUT);
  }

  /** Call it once, and use the model no more. */
  close(): void {
    this.#engine.runtime.release("unknot_model_free", this.pointer);
    this.#onClose?.();
  }
}
