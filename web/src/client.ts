// The page's end of the Worker. Cancelling ends the Worker; the next call starts another on the same files.
import type { Entry, Failure, Progress, Reply, Request } from "./protocol.js";
import type { Service } from "./worker/service.js";

/** worker/main.ts, bundled, and the WebAssembly module, gzipped and in base 64. */
declare const WORKER_SCRIPT: string;
declare const WASM: string;

export class Cancelled extends Error {}

/** A call that failed in the Worker. */
export class Failed extends Error {
  readonly isStale: boolean;

  constructor({ message, isStale }: Failure) {
    super(message);
    this.isStale = isStale;
  }
}

export interface Listener {
  onBusy(isBusy: boolean): void;
  onProgress(progress: Progress): void;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

async function compileModule(): Promise<WebAssembly.Module> {
  const unzipped = new Blob([fromBase64(WASM)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unzipped).arrayBuffer());
}

const compiled = compileModule();
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

export class Client {
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #listener: Listener;
  #entries: Entry[] = [];
  #worker: Promise<Worker> | undefined;
  #lastId = 0;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Cancels what is in progress, and frees the memory of the last entries. */
  load(entries: Entry[]): void {
    this.cancel();
    this.#entries = entries;
  }

  /** Cancels what is in progress. If nothing is, the model stays in memory. */
  interrupt(): void {
    if (this.#pending.size > 0) this.cancel();
  }

  cancel(reason: Error = new Cancelled()): void {
    this.#worker?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    this.#worker = undefined;
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
    this.#listener.onBusy(false);
  }

  call<Method extends keyof Service>(
    method: Method,
    ...args: Parameters<Service[Method]>
  ): Promise<ReturnType<Service[Method]>> {
    const id = ++this.#lastId;
    this.#worker ??= this.#start(this.#entries);
    this.#worker
      .then((worker) => worker.postMessage({ id, method, args } satisfies Request))
      .catch((error) => this.cancel(error));
    this.#listener.onBusy(true);
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  async #start(entries: Entry[]): Promise<Worker> {
    const module = await compiled;
    const worker = new Worker(script);
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = ({ message }) => this.cancel(new Error(message ?? "the browser did not start a Worker"));
    worker.postMessage({ module, entries } satisfies Request);
    return worker;
  }

  #receive(reply: Reply): void {
    if ("progress" in reply) {
      this.#listener.onProgress(reply.progress);
      return;
    }
    const caller = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if ("failure" in reply) caller?.reject(new Failed(reply.failure));
    else caller?.resolve(reply.result);
    this.#listener.onBusy(this.#pending.size > 0);
  }
}
