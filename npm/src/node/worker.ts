// Runs one job on Blobs. Node.js reads a Blob only asynchronously, and will not send a file's Blob to another thread,
// so the engine runs here and sleeps while the caller's thread reads each range into shared memory.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Source } from "../engine/source.js";
import { type Answer, answer, type Job, perform } from "../job.js";
import { newWorkshop } from "./workshop.js";

export interface Request {
  module: WebAssembly.Module;
  job: Job;
  inputs: (string | { name: string | undefined; length: number })[];
}

/** Asks for `into` to be filled from `offset`, and then for `state` to become 1, or -1 after a failure. */
export interface Read {
  input: number;
  offset: number;
  into: Uint8Array;
  state: Int32Array;
}

export type Message = Read | Answer;

const port = parentPort as MessagePort;
const state = new Int32Array(new SharedArrayBuffer(4));
let shared = new SharedArrayBuffer(1 << 20);

function read(input: number, offset: number, length: number): Uint8Array {
  if (length > shared.byteLength) shared = new SharedArrayBuffer(length);
  const into = new Uint8Array(shared, 0, length);
  Atomics.store(state, 0, 0);
  port.postMessage({ input, offset, into, state } satisfies Read);
  while (Atomics.load(state, 0) === 0) Atomics.wait(state, 0, 0);
  if (Atomics.load(state, 0) < 0) throw new Error("the Blob could not be read");
  return into;
}

const { module, job, inputs } = workerData as Request;
const sources = inputs.map((input, index): string | Source =>
  typeof input === "string" ? input : { ...input, read: (offset, length) => read(index, offset, length) },
);
port.postMessage(answer(() => perform(newWorkshop(module), job, sources)));
