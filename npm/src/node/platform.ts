import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { type Answer, type Outcome, outcomeOf } from "../job.js";
import type { Platform } from "../platform.js";
import { BlobReader, isSizeRight } from "./blob-reader.js";
import { download } from "./download.js";
import { loadModule } from "./module.js";
import { installedVersion } from "./packages.js";
import type { Message, Request } from "./worker.js";
import { newWorkshop } from "./workshop.js";

let compiled: WebAssembly.Module | undefined;

function compile(): WebAssembly.Module {
  compiled ??= loadModule("unknot.wasm");
  return compiled;
}

/** Serves a Worker's reads until it answers. */
async function serve(request: Request, readers: ReadonlyMap<number, BlobReader>): Promise<Outcome> {
  // The caller's own flags, such as --input-type or --import, are not for this script.
  const worker = new Worker(path.join(__dirname, "worker.cjs"), { workerData: request, execArgv: [] });
  // The Worker is told of a failed read, not stopped, so that it closes its files and removes a half-written one.
  let readFailure: { error: unknown } | undefined;
  const answer = await new Promise<Answer>((resolve, reject) => {
    worker.on("error", reject);
    worker.on("message", async (message: Message) => {
      if (!("state" in message)) return resolve(message);
      try {
        if ("download" in message) worker.postMessage(await download(message.download, message.most));
        else await readers.get(message.input)?.read(message.offset, message.into);
      } catch (error) {
        readFailure ??= { error };
      }
      Atomics.store(message.state, 0, readFailure ? -1 : 1);
      Atomics.notify(message.state, 0);
    });
  });
  if (readFailure) throw readFailure.error;
  return outcomeOf(answer);
}

export const platform: Platform = {
  hasFiles: true,
  newWorkshop: () => newWorkshop(compile()),
  isSizeRight,
  installedVersion,
  openAsBlob: (file) => fs.openAsBlob(file) as Promise<Blob>,
  pathOf: (url) => fileURLToPath(url.href),

  async performInWorker(job, inputs) {
    const readers = new Map<number, BlobReader>();
    const request: Request = { module: compile(), job, inputs: [] };
    try {
      for (const [index, input] of inputs.entries()) {
        if (typeof input === "string" || "download" in input) {
          request.inputs.push(input);
          continue;
        }
        const reader = new BlobReader(input.blob);
        readers.set(index, reader);
        request.inputs.push({ name: input.name, length: await reader.measure() });
      }
      return await serve(request, readers);
    } finally {
      for (const reader of readers.values()) await reader.close();
    }
  },
};
