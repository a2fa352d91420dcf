// Runs a job where its inputs can be read, and turns what it made into a Blob.
import { platform } from "#platform";
import type { Command, ReportOf } from "./engine/engine.js";
import type { Download } from "./engine/remote.js";
import { bytesSource, joinParts, type Part } from "./engine/source.js";
import { type Job, type Outcome, perform, type Workshop } from "./job.js";
import type { WithBlob } from "./options.js";
import { type NamedBlob, type NamedUrl, SMALL_SIZE } from "./platform.js";

export interface NamedInput {
  data: string | Uint8Array | Blob | Download;
  name: string | undefined;
}

/** WebAssembly memory never shrinks, so an instance that has grown past this is let go after its call. */
const LARGEST_KEPT_MEMORY = 64 * 1024 * 1024;

let shared: Workshop | undefined;

/** Calls take turns, which bounds the memory that many at once need. Those on URLs mostly wait, so several run. */
const queues = { blobs: [Promise.resolve()], urls: new Array<Promise<void>>(8).fill(Promise.resolve()) };

const isDownload = (data: NamedInput["data"]): data is Download => typeof data === "object" && "url" in data;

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
  const { report: bare, parts, dataParts, file, transfer } = await performSomewhere(job, inputs);
  const report = (transfer ? { ...bare, transfer } : bare) as ReportOf<C>;
  if (!parts) return report;
  const [{ data }] = inputs;
  const original =
    data instanceof Uint8Array || data instanceof Blob ? data : file ? await platform.openAsBlob(file) : new Blob([]);
  const join = (its: Part[]) => (original instanceof Blob ? joinSlices(its, original) : joinBytes(its, original));
  return { ...report, blob: join(parts), ...(dataParts && { dataBlob: join(dataParts) }) };
}

function performHere(job: Job, inputs: readonly NamedInput[]): Outcome {
  const sources = inputs.map(({ data, name }) =>
    typeof data === "string" ? data : bytesSource(data as Uint8Array, name),
  );
  return withWorkshop((workshop) => perform(workshop, job, sources));
}

async function performSomewhere(job: Job, inputs: readonly NamedInput[]): Promise<Outcome> {
  if (inputs.some(({ data }) => isDownload(data))) return performInTurn(queues.urls, job, inputs);
  const blobs = inputs.map(({ data }) => data).filter((data) => data instanceof Blob);
  if (blobs.length === 0) return performHere(job, inputs);
  const isSmall = blobs.reduce((sum, blob) => sum + blob.size, 0) <= SMALL_SIZE;
  if (isSmall && (await Promise.all(blobs.map(platform.isSizeRight))).every(Boolean)) {
    return performHere(job, await Promise.all(inputs.map(readWhole)));
  }
  return performInTurn(queues.blobs, job, inputs);
}

function performInTurn(queue: Promise<void>[], job: Job, inputs: readonly NamedInput[]): Promise<Outcome> {
  const outcome = (queue.shift() as Promise<void>).then(() => platform.performInWorker(job, inputs.map(forWorker)));
  const ignore = () => {};
  queue.push(outcome.then(ignore, ignore));
  return outcome;
}

async function readWhole({ data, name }: NamedInput): Promise<NamedInput> {
  return { data: data instanceof Blob ? new Uint8Array(await data.arrayBuffer()) : data, name };
}

function forWorker({ data, name }: NamedInput): string | NamedBlob | NamedUrl {
  if (typeof data === "string") return data;
  if (isDownload(data)) return { download: data, name };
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
