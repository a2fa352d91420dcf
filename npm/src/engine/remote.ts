// A model on a web server, and its side files, read by ranges. Only a Worker can wait for them as the engine must.
import type { SideFile, Source } from "./source.js";

/** A GET. */
export interface Download {
  url: string;
  headers: [string, string][];
}

/** The headers of a response that matter here. */
export const REPLY_HEADERS = ["content-range", "etag", "last-modified"] as const;

export interface Reply {
  status: number;
  headers: (string | null)[];
  /** It may be left empty if the server sends more than `most` bytes. */
  body: Uint8Array;
}

/** Throws if the connection fails. */
export type Get = (download: Download, most: number) => Reply;

/** What was read from URLs. */
export interface Transfer {
  bytes: number;
  requests: number;
}

/** What the engine asks for after it has stepped over a weight. A larger block would only fetch more of the weight. */
const BLOCK = 16 << 10;
const KEPT_BLOCKS = (64 << 20) / BLOCK;

/** Without the query, which may hold a token. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** The reads of one call. */
export class Session {
  readonly transfer: Transfer = { bytes: 0, requests: 0 };
  readonly #get: Get;
  /** The engine carries on when it cannot look at a side file, so the first failure is kept. */
  #failure: Error | undefined;

  constructor(get: Get) {
    this.#get = get;
  }

  open(download: Download, name: string | undefined): Source {
    const file = new RemoteFile(this, download, this.get(download, 0, BLOCK));
    const sideFiles = new Map<string, SideFile | "missing" | undefined>();
    return {
      name,
      isRemote: true,
      length: file.length,
      read: (offset, length) => file.read(offset, length),
      progress: () => this.expectNoFailure(),
      sideFile: (location) => {
        if (!sideFiles.has(location)) sideFiles.set(location, this.#sideFile(download, location));
        return sideFiles.get(location);
      },
    };
  }

  expectNoFailure(): true {
    if (this.#failure) throw this.#failure;
    return true;
  }

  fail({ url }: Download, reason: string, more: object = {}): never {
    const error = new Error(`cannot read ${shownUrl(url)}: ${reason}`);
    this.#failure ??= Object.assign(error, { code: "UNKNOT_IO_ERROR", ...more });
    throw this.#failure;
  }

  get({ url, headers }: Download, start: number, end: number): Reply {
    this.expectNoFailure();
    let reply: Reply;
    try {
      reply = this.#get({ url, headers: [...headers, ["range", `bytes=${start}-${end - 1}`]] }, end - start);
    } catch (error) {
      this.fail({ url, headers }, `the connection failed (${(error as Error).message.replaceAll(url, shownUrl(url))})`);
    }
    this.transfer.requests++;
    this.transfer.bytes += reply.body.length;
    return reply;
  }

  /** A server that refuses to answer, as it does for a URL that lacks its signature, has not said that it is missing. */
  #sideFile({ url, headers }: Download, location: string): SideFile | "missing" | undefined {
    const download = { url: new URL(location.split("/").map(encodeURIComponent).join("/"), url).href, headers };
    const reply = this.get(download, 0, 1);
    if ([401, 403].includes(reply.status)) return undefined;
    return [404, 410].includes(reply.status) ? "missing" : new RemoteFile(this, download, reply);
  }
}

/** Keeps what it has read, since the engine comes back to it, and fetches what a read lacks in one request. */
class RemoteFile {
  readonly length: number;
  readonly #session: Session;
  readonly #download: Download;
  readonly #version: string;
  /** By index, the least recently used first. */
  readonly #blocks = new Map<number, Uint8Array>();

  /** `first` answers a request for a range that begins at 0. */
  constructor(session: Session, download: Download, first: Reply) {
    this.#session = session;
    this.#download = download;
    this.#version = first.headers.slice(1).join();
    // An empty file has no range, and a server may send a short one whole.
    const isWhole = first.status === 416 || (first.status === 200 && first.body.length > 0);
    this.length = isWhole ? (first.status === 416 ? 0 : first.body.length) : this.#rangeOf(first).length;
    if (first.body.length >= Math.min(BLOCK, this.length)) this.#keep(0, first.body);
  }

  read(offset: number, length: number): Uint8Array {
    const [first, end] = [Math.floor(offset / BLOCK), Math.ceil((offset + length) / BLOCK)];
    const wanted = Array.from({ length: end - first }, (_, i) => first + i);
    const lacking = wanted.filter((index) => !this.#blocks.has(index));
    if (lacking.length > 0) this.#fetch(lacking[0] * BLOCK, Math.min((Math.max(...lacking) + 1) * BLOCK, this.length));
    const whole = new Uint8Array(wanted.length * BLOCK);
    for (const index of wanted) {
      const block = this.#blocks.get(index) as Uint8Array;
      whole.set(block, (index - first) * BLOCK);
      this.#blocks.delete(index);
      this.#blocks.set(index, block);
    }
    for (const index of this.#blocks.keys()) {
      if (this.#blocks.size <= KEPT_BLOCKS) break;
      this.#blocks.delete(index);
    }
    return whole.subarray(offset % BLOCK, (offset % BLOCK) + length);
  }

  #fetch(start: number, end: number): void {
    const reply = this.#session.get(this.#download, start, end);
    const range = reply.status === 416 ? undefined : this.#rangeOf(reply);
    if (range?.length !== this.length || reply.headers.slice(1).join() !== this.#version)
      this.#session.fail(this.#download, "it changed while it was being read");
    if (range.start !== start || reply.body.length !== end - start)
      this.#session.fail(this.#download, "the server sent another range than the one that was asked for");
    this.#keep(start, reply.body);
  }

  #keep(start: number, bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += BLOCK)
      this.#blocks.set((start + at) / BLOCK, bytes.slice(at, at + BLOCK));
  }

  #rangeOf({ status, headers: [contentRange] }: Reply): { start: number; length: number } {
    if (status === 200) this.#session.fail(this.#download, "the server ignores ranges; download the file instead");
    if (status !== 206) this.#session.fail(this.#download, `the server answers ${status}`, { status });
    const [, start, length] = /^bytes (\d+)-\d+\/(\d+)$/.exec(contentRange ?? "") ?? [];
    if (!length) this.#session.fail(this.#download, "its Content-Range is missing, or hidden from this origin");
    return { start: Number(start), length: Number(length) };
  }
}
