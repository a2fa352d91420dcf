// Runs one job on Blobs and URLs. Node.js reads them only asynchronously, and will not send a file's Blob to another
// thread, so the engine runs here and sleeps while the caller's thread reads each range.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import type { Download, Get, Reply } from "../engine/remote.js";
import type { Source } from "../engine/source.js";
import { type Answer, answer, type Job, performWithUrls } from "../job.js";
import type { NamedUrl } from "../platform.js";
import { newWorkshop } from "./workshop.js";

export interface Request {
  module: WebAssembly.Module;
  job: Job;
  inputs: (string | NamedUrl | { name: string | undefined; length: number })[];
}

/** Asks for `into` to be filled from `offset`, and then for `state` to become 1, or -1 after a failure. */
export interface Read {
  input: number;
  offset: number;
  into: Uint8Array;
  state: Int32Array;
}

/** Asks for a message with the reply to a GET, or with why there is none, and then for `state` to become 1. */
export interface Fetch {
  download: Download;
  most: number;
  state: Int32Array;
}

export type Message = Read | Fetch | Answer;

const port = parentPort as MessagePort;
const state = new Int32Array(new SharedArrayBuffer(4));
let shared = new SharedArrayBuffer(1 << 20);

function ask(question: Read | Fetch): number {
  Atomics.store(state, 0, 0);
  port.postMessage(question);
  while (Atomics.load(state, 0) === 0) Atomics.wait(state, 0, 0);
  return Atomics.load(state, 0);
}

function read(input: number, offset: number, length: number): Uint8Array {
  if (length > shared.byteLength) shared = new SharedArrayBuffer(length);
  const into = new Uint8Array(shared, 0, length);
  if (ask({ input, offset, into, state }) < 0) throw new Error("the Blob could not be read");
  return into;
}

const get: Get = (download, most) => {
  ask({ download, most, state });
  const reply: Reply | string = receiveMessageOnPort(port)?.message;
  if (typeof reply === "string") throw new Error(reply);
  return reply;
};

const { module, job, inputs } = workerData as Request;
const sources = inputs.map((input, index): string | NamedUrl | Source =>
  typeof input === "string" || "download" in input
    ? input
    : { ...input, read: (offset, length) => read(index, offset, length) },
);
port.postMessage(answer(() => performWithUrls(newWorkshop(module), job, sources, get)));
