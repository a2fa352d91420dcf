// One instance of a WebAssembly module of unknot: its memory, and calls into it with JavaScript values.

/** The values of `unknot_status`, by the `code` that an error gets for each. */
const STATUS_CODES = [
  "UNKNOT_OK",
  "UNKNOT_CYCLE",
  "UNKNOT_INVALID_ARGUMENT",
  "UNKNOT_OUT_OF_MEMORY",
  "UNKNOT_IO_ERROR",
  "UNKNOT_CANCELLED",
  "UNKNOT_UNREADABLE",
  "UNKNOT_UNSUPPORTED",
];
export const Status = { ok: 0, cycle: 1, invalidArgument: 2, outOfMemory: 3, ioError: 4 } as const;

/** Stands among the arguments of `Runtime.get` for the pointer through which C returns its result. */
export const OUT = Symbol("out");

/**
 * An argument of a C function. Strings and typed arrays are copied in for the call. A list of strings becomes
 * two arguments, a pointer and a count, and `undefined` becomes NULL.
 */
export type Argument = number | boolean | undefined | string | readonly string[] | ArrayBufferView | typeof OUT;

export type Imports = Record<string, (...args: never[]) => unknown>;

const PAGE_SIZE = 65536;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Runtime {
  /** Whether a call ended in a trap, which leaves the heap in an unknown state. */
  isBroken = false;
  /** The address of the `unknot_error` that failures are read from. */
  readonly error: number;
  readonly #exports: WebAssembly.Exports;
  readonly #memory: WebAssembly.Memory;
  /** What an import threw. It is held until C has cleaned up and returned, and is then thrown again. */
  #thrown: { error: unknown } | undefined;

  /** Imports that `imports` leaves out throw when they are called: a browser has no file system to give. */
  constructor(module: WebAssembly.Module, imports: (runtime: Runtime) => Imports = () => ({})) {
    const given: Imports = {
      emscripten_notify_memory_growth: () => this.#growAhead(),
      uk_js_read_number: (text: number, length: number) => Number(decoder.decode(this.bytes(text, length))),
      ...imports(this),
    };
    const resolved: Record<string, Imports> = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module)) {
      resolved[group] ??= {};
      resolved[group][name] = given[name] ?? (() => raise(new Error(`${name} is not available here`)));
    }
    this.#exports = new WebAssembly.Instance(module, resolved).exports;
    this.#memory = this.#exports.memory as WebAssembly.Memory;
    this.call("_initialize");
    this.error = this.call("uk_js_error");
  }

  /** The memory, valid until the next call, which may grow it. */
  get buffer(): ArrayBuffer {
    return this.#memory.buffer;
  }

  bytes(pointer: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.buffer, pointer >>> 0, length);
  }

  words(pointer: number, count: number): Uint32Array<ArrayBuffer> {
    return new Uint32Array(this.buffer, pointer >>> 0, count);
  }

  /** The bytes of a C string, without its NUL. */
  stringBytes(pointer: number): Uint8Array<ArrayBuffer> {
    const rest = new Uint8Array(this.buffer, pointer >>> 0);
    return rest.subarray(0, rest.indexOf(0));
  }

  string(pointer: number): string {
    return decoder.decode(this.stringBytes(pointer));
  }

  /** Calls an export, and gives its result as an unsigned number. */
  call(name: string, ...args: Argument[]): number {
    return this.#withArguments(args, (values) => this.#enter(this.#exports[name], values));
  }

  /** Calls a C function pointer. */
  callPointer(pointer: number, ...args: Argument[]): number {
    const table = this.#exports.__indirect_function_table as WebAssembly.Table;
    return this.#withArguments(args, (values) => this.#enter(table.get(pointer), values));
  }

  /** Calls an export that takes an `unknot_error` after `args`, and gives its status. */
  attempt(name: string, ...args: Argument[]): number {
    this.#forgetFailure();
    return this.call(name, ...args, this.error);
  }

  /** The same, but throws unless the status is `UNKNOT_OK`. */
  run(name: string, ...args: Argument[]): void {
    this.expectOk(this.attempt(name, ...args));
  }

  /** The same, and gives the pointer that C returned through the argument `OUT`. */
  get(name: string, ...args: Argument[]): number {
    return this.withMemory(4, (out) => {
      this.run(name, ...args.map((arg) => (arg === OUT ? out : arg)));
      return this.words(out, 1)[0];
    });
  }

  /** The same for text, which it frees. */
  getText(name: string, ...args: Argument[]): string {
    const text = this.get(name, ...args);
    try {
      return this.string(text);
    } finally {
      this.release("unknot_text_free", text);
    }
  }

  /** Calls a `_free` or `_close` function, unless a trap has made that unsafe. */
  release(name: string, pointer: number): void {
    if (!this.isBroken) this.call(name, pointer);
  }

  /** Lends `use` a block of the heap. */
  withMemory<T>(size: number, use: (pointer: number) => T): T {
    const pointer = this.#allocate(size);
    try {
      return use(pointer);
    } finally {
      this.release("free", pointer);
    }
  }

  /** Copies a string in for good, or until `free` is called on it. */
  keep(text: string): number {
    return this.#copyIn(encoder.encode(`${text}\0`));
  }

  /** Passes on what a C function that allocates has returned, or throws if that is NULL. */
  expectAllocated(pointer: number): number {
    if (pointer === 0) this.expectOk(Status.outOfMemory);
    return pointer;
  }

  /** Throws the error that a status stands for, in C's words. */
  expectOk(status: number): void {
    if (status === Status.ok) return;
    const thrown = this.#thrown;
    const isExplained = this.words(this.error, 1)[0] === status;
    const message = this.string(isExplained ? this.error + 4 : this.call("unknot_status_text", status));
    this.#forgetFailure();
    if (thrown) throw thrown.error;
    const error = status === Status.invalidArgument ? new TypeError(message) : new Error(message);
    throw Object.assign(error, { code: STATUS_CODES[status] });
  }

  /** Runs the body of an import. If that throws, C gets 0, and the exception explains the failure that follows. */
  guard(body: () => number | boolean): number {
    try {
      return Number(body());
    } catch (error) {
      this.#thrown ??= { error };
      return 0;
    }
  }

  /** C asks for just what it lacks, and each growth can start a garbage collection. Untouched pages cost nothing. */
  #growAhead(): void {
    try {
      this.#memory.grow(Math.floor(this.buffer.byteLength / PAGE_SIZE / 2));
    } catch {
      // Near the limit, C's own small steps may still succeed.
    }
  }

  #forgetFailure(): void {
    this.words(this.error, 1)[0] = Status.ok;
    this.#thrown = undefined;
  }

  #enter(target: unknown, values: number[]): number {
    try {
      return (target as (...values: number[]) => number)(...values) >>> 0;
    } catch (error) {
      this.isBroken = true;
      throw error;
    }
  }

  #allocate(size: number): number {
    return this.expectAllocated(size < 2 ** 32 ? this.#enter(this.#exports.malloc, [Math.max(size, 1)]) : 0);
  }

  #copyIn(view: ArrayBufferView): number {
    const pointer = this.#allocate(view.byteLength);
    this.bytes(pointer, view.byteLength).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    return pointer;
  }

  #withArguments(args: Argument[], use: (values: number[]) => number): number {
    const copies: number[] = [];
    const lend = (value: string | ArrayBufferView): number => {
      const pointer = typeof value === "string" ? this.keep(value) : this.#copyIn(value);
      copies.push(pointer);
      return pointer;
    };
    const wordsOf = (arg: Argument): number[] => {
      if (typeof arg === "string" || ArrayBuffer.isView(arg)) return [lend(arg)];
      if (typeof arg !== "object") return [Number(arg ?? 0)];
      return [lend(Uint32Array.from(arg, lend)), arg.length];
    };
    try {
      return use(args.flatMap(wordsOf));
    } finally {
      for (const pointer of copies) this.release("free", pointer);
    }
  }
}

function raise(error: Error): never {
  throw error;
}
