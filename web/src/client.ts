// The page's end of the Worker. Cancelling ends the Worker; the next call starts another on the same files.
import type { Progress, Reply, Request, Workload } from "./protocol.js";
import type { Service } from "./worker/service.js";

/** worker/main.ts, bundled, and the WebAssembly module in base 64. */
declare const WORKER_SCRIPT: string;
declare const WASM: string;

export class Cancelled extends Error {}

export interface Listener {
  onBusy(isBusy: boolean): void;
  onProgress(progress: Progress): void;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

export class Client {
  readonly #module = (async () => WebAssembly.compile(fromBase64(WASM)))();
  readonly #script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #listener: Listener;
  #workload: Workload = { entries: [], target: undefined };
  #worker: Promise<Worker> | undefined;
  #lastId = 0;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Cancels what is in progress, and frees the memory of the last workload. */
  load(workload: Workload): void {
    this.cancel();
    this.#workload = workload;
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
    this.#worker ??= this.#start(this.#workload);
    this.#worker
      .then((worker) => worker.postMessage({ id, method, args } satisfies Request))
      .catch((error) => this.cancel(error));
    this.#listener.onBusy(true);
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  async #start(workload: Workload): Promise<Worker> {
    const module = await this.#module;
    const worker = new Worker(this.#script);
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = ({ message }) => this.cancel(new Error(message ?? "the browser did not start a Worker"));
    worker.postMessage({ module, workload } satisfies Request);
    return worker;
  }

  #receive(reply: Reply): void {
    if ("progress" in reply) {
      this.#listener.onProgress(reply.progress);
      return;
    }
    const caller = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if ("failure" in reply) caller?.reject(new Error(reply.failure));
    else caller?.resolve(reply.result);
    this.#listener.onBusy(this.#pending.size > 0);
  }
}
