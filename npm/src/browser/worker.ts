// Runs one job on Blobs and URLs, which only a Worker can read synchronously.
import { Engine } from "../engine/engine.js";
import { type Get, REPLY_HEADERS } from "../engine/remote.js";
import { blobSource } from "../engine/source.js";
import { answer, type Job, performWithUrls } from "../job.js";
import type { NamedBlob, NamedUrl } from "../platform.js";

export interface Request {
  module: WebAssembly.Module;
  job: Job;
  inputs: (NamedBlob | NamedUrl)[];
}

const get: Get = ({ url, headers }, most) => {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  for (const [name, value] of headers) request.setRequestHeader(name, value);
  request.send();
  // Asking for a header that is hidden from this origin would log an error.
  const shown = request.getAllResponseHeaders().toLowerCase();
  const own = REPLY_HEADERS.map((name) => (shown.includes(`${name}:`) ? request.getResponseHeader(name) : null));
  const body = new Uint8Array(request.response?.byteLength <= most ? request.response : 0);
  return { status: request.status, headers: own, body };
};

self.onmessage = ({ data: { module, job, inputs } }: MessageEvent<Request>) => {
  const sources = inputs.map((input) => ("blob" in input ? blobSource(input.blob, input.name) : input));
  self.postMessage(answer(() => performWithUrls({ engine: new Engine(module) }, job, sources, get)));
};
