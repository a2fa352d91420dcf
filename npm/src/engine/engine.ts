// The commands of unknot, synchronous and the same in every JavaScript environment. Arguments are not validated here.
import type { Commands } from "../generated/requests.js";
import { type Imports, OUT, Runtime } from "./runtime.js";
import type { Part, SideFile, Source } from "./source.js";

/** In the order of `unknot_format`. */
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

export type Format = (typeof FORMATS)[number];

export type Command = keyof Commands;
export type ReportOf<C extends Command> = Commands[C]["report"];

/** As `unknot_request` takes it. */
export interface Request<C extends Command = Command> {
  command: C;
  options?: object;
  stages?: readonly { name: string | undefined; modified_ms?: number }[];
  from_folder?: boolean;
}

/** What a request works on. */
export interface Operands {
  models?: readonly Model[];
  text?: string;
  /** Without these, the names of the request's stages are paths. */
  stages?: readonly OpenSource[];
}

/** The model that a command made, if it made one, and the side file that convert made for it. */
export interface Product {
  parts?: Part[];
  dataParts?: Part[];
}

export interface Made<R> extends Product {
  report: R;
}

/** An `unknot_source` in the engine's memory. */
export interface OpenSource {
  readonly pointer: number;
  close(): void;
  /** Rewords an error if a failure to read this source caused it. */
  explain?(error: unknown): void;
}

/** Takes the made model from an `unknot_report`, to which it may add. */
export type Deliver = (report: number) => Product | undefined;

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

  /** Runs any command. Unless `deliver` takes it, a model that the command makes is given as parts. */
  run<C extends Command>(request: Request<C>, operands: Operands, deliver?: Deliver): Made<ReportOf<C>> {
    const { models: [model, later] = [], text = "", stages } = operands;
    const bytes = new TextEncoder().encode(text);
    const sources = stages && Uint32Array.from(stages, ({ pointer }) => pointer);
    const args = [JSON.stringify(request), model?.pointer, later?.pointer, bytes, bytes.length, sources];
    const report = this.runtime.get("uk_js_request", ...args, OUT);
    return this.take(report, deliver ?? (model && ((made) => this.gather(made, model.source))));
  }

  render(report: object, format: Format = "text"): string {
    const json = new TextEncoder().encode(JSON.stringify(report));
    return this.runtime.getText("unknot_json_render", json, json.length, FORMATS.indexOf(format), OUT);
  }

  /** Reads an `unknot_report`, and frees it. */
  take<R>(report: number, deliver?: Deliver): Made<R> {
    const { runtime } = this;
    try {
      const product = deliver?.(report);
      const json = runtime.getText("unknot_report_render", report, FORMATS.indexOf("json"), OUT);
      return { report: JSON.parse(json), ...product };
    } finally {
      runtime.release("unknot_report_free", report);
    }
  }

  /** Delivers a model as parts, in which ranges of the source stay ranges if they have `leastSlice` bytes. */
  gather(report: number, source: OpenSource, leastSlice = LEAST_SLICE): Product {
    const [parts, dataParts] = [false, true].map((isData) => {
      try {
        this.runtime.run("uk_js_gather", report, source.pointer, isData, leastSlice);
        return this.#parts.length > 0 ? this.#parts : undefined;
      } finally {
        this.#parts = [];
      }
    });
    return { parts, dataParts };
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
  /** The `unknot_model`. */
  readonly pointer: number;
  readonly source: OpenSource;
  readonly #engine: Engine;
  readonly #onClose: (() => void) | undefined;

  constructor(engine: Engine, source: OpenSource, onClose?: () => void) {
    this.#engine = engine;
    this.source = source;
    this.#onClose = onClose;
    this.pointer = engine.runtime.get("unknot_model_read", source.pointer, OUT);
  }

  /** Whether it is no model, but a file that lies beside models. */
  get isCompanion(): boolean {
    return this.#engine.runtime.call("uk_model_is_companion", this.pointer) !== 0;
  }

  /** Call it once, and use the model no more. */
  close(): void {
    this.#engine.runtime.release("unknot_model_free", this.pointer);
    this.#onClose?.();
  }
}
