// Runs one job on Blobs, which only a Worker can read synchronously.
import { Engine } from "../engine/engine.js";
import { blobSource } from "../engine/source.js";
import { answer, type Job, perform } from "../job.js";
import type { NamedBlob } from "../platform.js";

export interface Request {
  module: WebAssembly.Module;
  job: Job;
  inputs: NamedBlob[];
}

self.onmessage = ({ data: { module, job, inputs } }: MessageEvent<Request>) => {
  const sources = inputs.map(({ blob, name }) => blobSource(blob, name));
  self.postMessage(answer(() => perform({ engine: new Engine(module) }, job, sources)));
};
