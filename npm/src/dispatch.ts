// Runs a job where its inputs can be read, and turns what it made into a Blob.
import { platform } from "#platform";
import type { Command, ReportOf } from "./engine/engine.js";
import { bytesSource, joinParts, type Part } from "./engine/source.js";
import { type Job, type Outcome, perform, type Workshop } from "./job.js";
import type { WithBlob } from "./options.js";
import { type NamedBlob, SMALL_SIZE } from "./platform.js";

export interface NamedInput {
  data: string | Uint8Array | Blob;
  name: string | undefined;
}

/** WebAssembly memory never shrinks, so an instance that has grown past this is let go after its call. */
const LARGEST_KEPT_MEMORY = 64 * 1024 * 1024;

let shared: Workshop | undefined;
let workerQueue: Promise<unknown> = Promise.resolve();

/** `use` is synchronous, which is what makes one instance safe for concurrent calls. */
export function withWorkshop<T>(use: (workshop: Workshop) => T): T {
  const workshop = shared ?? platform.newWorkshop();
  shared = undefined;
  try {
    return use(workshop);
  } finally {
    const { runtime } = workshop.engine;
    if (!runtime.isBroken && runtime.buffer.byteLength <= LARGEST_KEPT_MEMORY) shared = workshop;
  }
}

export async function dispatch<C extends Command>(
  job: Job<C>,
  inputs: readonly NamedInput[],
): Promise<ReportOf<C> & WithBlob> {
  const blobs = inputs.map(({ data }) => data).filter((data) => data instanceof Blob);
  const { report, parts, file } = await (blobs.length === 0
    ? performHere(job, inputs)
    : performOnBlobs(job, inputs, blobs));
  if (!parts) return report as ReportOf<C>;
  const [{ data }] = inputs;
  const blob =
    data instanceof Uint8Array
      ? joinBytes(parts, data)
      : joinSlices(parts, data instanceof Blob ? data : file ? await platform.openAsBlob(file) : new Blob([]));
  return { ...(report as ReportOf<C>), blob };
}

function performHere(job: Job, inputs: readonly NamedInput[]): Outcome {
  const sources = inputs.map(({ data, name }) =>
    typeof data === "string" ? data : bytesSource(data as Uint8Array, name),
  );
  return withWorkshop((workshop) => perform(workshop, job, sources));
}

async function performOnBlobs(job: Job, inputs: readonly NamedInput[], blobs: Blob[]): Promise<Outcome> {
  const isSmall = blobs.reduce((sum, blob) => sum + blob.size, 0) <= SMALL_SIZE;
  if (isSmall && (await Promise.all(blobs.map(platform.isSizeRight))).every(Boolean)) {
    return performHere(job, await Promise.all(inputs.map(readWhole)));
  }
  // One Worker at a time bounds the memory that many concurrent calls take.
  const outcome = workerQueue.then(() => platform.performInWorker(job, inputs.map(asPathOrBlob)));
  workerQueue = outcome.then(
    () => {},
    () => {},
  );
  return outcome;
}

async function readWhole({ data, name }: NamedInput): Promise<NamedInput> {
  return { data: data instanceof Blob ? new Uint8Array(await data.arrayBuffer()) : data, name };
}

function asPathOrBlob({ data, name }: NamedInput): string | NamedBlob {
  if (typeof data === "string") return data;
  return { blob: data instanceof Blob ? data : new Blob([data as Uint8Array<ArrayBuffer>]), name };
}

function joinBytes(parts: readonly Part[], original: Uint8Array): Blob {
  const views = parts.map((part) => (part instanceof Uint8Array ? part : original.subarray(part.start, part.end)));
  return new Blob(views as Uint8Array<ArrayBuffer>[]);
}

function joinSlices(parts: readonly Part[], original: Blob): Blob {
  if (parts.some((part) => "end" in part && part.end > original.size)) {
    const message = "this version of Node.js cannot make a Blob of a file over 4 GiB; pass `output` to write a file";
    throw Object.assign(new Error(message), { code: "UNKNOT_UNSUPPORTED" });
  }
  return joinParts(parts, original);
}
