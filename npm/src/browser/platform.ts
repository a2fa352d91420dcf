// In a browser the module and the Worker's script are part of the bundle, so a bundler has no asset path to break.
import wasm from "unknot.wasm";
import { Engine } from "../engine/engine.js";
import { type Answer, outcomeOf } from "../job.js";
import type { Platform } from "../platform.js";
import type { Request } from "./worker.js";

/** worker.ts, bundled. */
declare const WORKER_SCRIPT: string;

let compiled: WebAssembly.Module | undefined;
let workerUrl: string | undefined;

function compile(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(wasm);
  return compiled;
}

function noFiles(): never {
  throw new TypeError("only Node.js has paths");
}

export const platform: Platform = {
  hasFiles: false,
  newWorkshop: () => ({ engine: new Engine(compile()) }),
  isSizeRight: async () => true,
  installedVersion: () => undefined,
  openAsBlob: noFiles,
  pathOf: noFiles,

  async performInWorker(job, inputs) {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
    const worker = new Worker(workerUrl);
    try {
      const answer = await new Promise<Answer>((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) =>
          reject(new Error(message ?? "a Worker could not start; a Content-Security-Policy needs worker-src blob:"));
        worker.postMessage({ module: compile(), job, inputs: inputs as Request["inputs"] } satisfies Request);
      });
      return outcomeOf(answer);
    } finally {
      worker.terminate();
    }
  },
};
