// Reads a Blob by range, including one whose `size` is wrong.
//
// Node.js keeps a Blob's size and slice bounds in 32 bits. `fs.openAsBlob` of a larger file gives its size modulo
// 4 GiB, which would make a sound model look cut short. Only its stream reaches the rest.

const SLICE_LIMIT = 2 ** 32 - 1;
const MARKER = "unknot: the end";

/** Appends a marker, and looks for it where the Blob says that it ends. */
export async function isSizeRight(blob: Blob): Promise<boolean> {
  if (blob.size + MARKER.length > SLICE_LIMIT) return true;
  return (await new Blob([blob, MARKER]).slice(blob.size).text()) === MARKER;
}

export class BlobReader {
  readonly #blob: Blob;
  #stream: ReadableStreamDefaultReader<Uint8Array> | undefined;
  /** The stream's latest chunk, and its offset. */
  #chunk: Uint8Array = new Uint8Array();
  #chunkStart = 0;

  constructor(blob: Blob) {
    this.#blob = blob;
  }

  async measure(): Promise<number> {
    if (await isSizeRight(this.#blob)) return this.#blob.size;
    await this.#rewind();
    while (await this.#advance());
    return this.#chunkStart;
  }

  async read(offset: number, into: Uint8Array): Promise<void> {
    const end = offset + into.length;
    if (end <= Math.min(this.#blob.size, SLICE_LIMIT)) {
      return into.set(new Uint8Array(await this.#blob.slice(offset, end).arrayBuffer()));
    }
    if (!this.#stream || offset < this.#chunkStart) await this.#rewind();
    for (let next = offset; next < end; ) {
      const wanted = this.#chunk.subarray(next - this.#chunkStart, end - this.#chunkStart);
      into.set(wanted, next - offset);
      next += wanted.length;
      if (next < end && !(await this.#advance())) throw new Error("the Blob ended early");
    }
  }

  async close(): Promise<void> {
    await this.#stream?.cancel().catch(() => {});
  }

  async #rewind(): Promise<void> {
    await this.close();
    this.#stream = this.#blob.stream().getReader();
    this.#chunk = new Uint8Array();
    this.#chunkStart = 0;
  }

  async #advance(): Promise<boolean> {
    const chunk = (await this.#stream?.read())?.value;
    this.#chunkStart += this.#chunk.length;
    this.#chunk = chunk ?? new Uint8Array();
    return chunk !== undefined;
  }
}
