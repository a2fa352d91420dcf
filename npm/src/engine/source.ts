// Where the engine gets a model's bytes.

/** Read synchronously, and by range: weights are never asked for. */
export interface Source {
  /** What reports call the file. */
  name?: string;
  length: number;
  /** No Blob can refer to it, so a model that is made from it is copied whole. */
  isRemote?: boolean;
  /** Gives exactly `length` bytes. They are copied at once, so a buffer may be reused. */
  read(offset: number, length: number): Uint8Array;
  /** Called as reading advances. Returning false cancels the call. */
  progress?(done: number, total: number): boolean | undefined;
  /** A file that the model needs beside it, or undefined if it cannot be looked at, which is no error. */
  sideFile?(location: string): SideFile | "missing" | "other" | undefined;
  /** For `blame` of a folder: the modification time in milliseconds since 1970. */
  lastModified?: number;
}

export type SideFile = Pick<Source, "length" | "read">;

/** A stretch of a written model: new bytes, or the source's own from `start` up to `end`. */
export type Part = Uint8Array<ArrayBuffer> | { start: number; end: number };

export function bytesSource(bytes: Uint8Array, name?: string): Source {
  return { name, length: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** Works only in a browser's Worker, the one place where a Blob can be read synchronously. */
export function blobSource(blob: Blob, name?: string): Source {
  const reader = new FileReaderSync();
  return {
    name,
    length: blob.size,
    read: (offset, length) => new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + length))),
  };
}

/** The written model, which refers to the weights in `original` without copying them. */
export function joinParts(parts: readonly Part[], original: Blob): Blob {
  return new Blob(parts.map((part) => (part instanceof Uint8Array ? part : original.slice(part.start, part.end))));
}
