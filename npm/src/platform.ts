// What differs between Node.js and a browser. The build resolves "#platform" to node/ or browser/platform.ts.
import type { Download } from "./engine/remote.js";
import type { Job, Outcome, Workshop } from "./job.js";

/** A Blob, or several together, up to this size is read whole, which is quicker than starting a Worker. */
export const SMALL_SIZE = 4 * 1024 * 1024;

export interface NamedBlob {
  blob: Blob;
  name: string | undefined;
}

export interface NamedUrl {
  download: Download;
  name: string | undefined;
}

export interface Platform {
  readonly hasFiles: boolean;
  /** A new instance of the WebAssembly module. */
  newWorkshop(): Workshop;
  /** Whether `blob.size` is the whole truth. */
  isSizeRight(blob: Blob): Promise<boolean>;
  /** Runs a job where its Blobs and URLs can be read by range. A string is a path. */
  performInWorker(job: Job, inputs: readonly (string | NamedBlob | NamedUrl)[]): Promise<Outcome>;
  openAsBlob(path: string): Promise<Blob>;
  /** The version of an npm package, if it is installed. */
  installedVersion(name: string): string | undefined;
  pathOf(url: URL): string;
}
