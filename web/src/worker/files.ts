// Reads the dropped files, and lets the core search their folders as it would a disk.
import { listModels, PathKind, putPathInfo } from "../../../npm/src/engine/folders.js";
import { type Imports, OUT, type Runtime } from "../../../npm/src/engine/runtime.js";
import { blobSource, type Source } from "../../../npm/src/engine/source.js";
import { baseName, folderOf, isEmptyFolder } from "../paths.js";
import type { Entry, Failure } from "../protocol.js";

class StaleFile extends Error {}

export const failureOf = (error: unknown): Failure => ({
  message: (error as Error).message,
  isStale: error instanceof StaleFile,
});

/** A browser refuses to read a file that is no longer as it was when it was chosen. */
export function fileSource(file: File, name: string): Source {
  const source = blobSource(file, name);
  const read: Source["read"] = (offset, length) => {
    try {
      return source.read(offset, length);
    } catch (cause) {
      if (!(cause instanceof DOMException)) throw cause;
      throw new StaleFile(`The file ${name} has changed on disk, or was moved, since it was opened.`, { cause });
    }
  };
  return { ...source, read };
}

/** A model that a search found: the file to read, and what it goes by. */
export interface Found {
  path: string;
  name: string;
  /** Why the core will not open it. */
  failure?: Failure;
}

/** The files of one batch. */
export class Tree {
  readonly files = new Map<string, File>();
  /** The names in each folder, by its path. The loose files and the dropped folders are in "". */
  readonly folders = new Map<string, Set<string>>();

  /** The folders that were dropped whole, so that what is not in one is missing. */
  readonly #whole = new Set<string>();

  constructor(entries: readonly Omit<Entry, "batch">[]) {
    for (const { path, file, joined } of entries) {
      if (isEmptyFolder(path)) this.folders.set(path.slice(0, -1), this.folders.get(path.slice(0, -1)) ?? new Set());
      else this.files.set(path, file);
      this.#whole.add(joined?.folder ?? folderOf(path).split("/")[0]);
      for (let rest = path.replace(/\/$/, ""); rest !== ""; ) {
        const folder = folderOf(rest).slice(0, -1);
        this.folders.set(folder, (this.folders.get(folder) ?? new Set()).add(baseName(rest)));
        rest = folder;
      }
    }
  }

  /** Whether a folder that would hold this path was dropped. */
  covers(path: string): boolean {
    const folder = folderOf(path).slice(0, -1);
    return folder !== "" && (this.#whole.has(folder) || this.covers(folder));
  }

  get droppedFolders(): string[] {
    return [...(this.folders.get("") ?? [])].filter((name) => this.folders.has(name));
  }
}

/** src/files/host.h, for reading only. */
export class TreeHost {
  #tree = new Tree([]);
  /** Every path that the core has come upon. Its place serves as its inode and as its handle. */
  readonly #ids = new Map<string, number>();
  readonly #paths: string[] = [];

  /** The models that the command line would find in the tree's folders. */
  search(runtime: Runtime, tree: Tree): Found[] {
    this.#tree = tree;
    const names = tree.droppedFolders.flatMap((folder) => listModels(runtime, folder));
    return names.map((name) => {
      try {
        const file = runtime.get("unknot_file_open", name, OUT);
        const path = runtime.string(runtime.call("uk_js_file_path", file));
        runtime.release("unknot_file_close", file);
        return { path, name };
      } catch (error) {
        const path = [...tree.files.keys()].find((path) => `${path}/`.startsWith(`${name}/`)) as string;
        return { path, name, failure: failureOf(error) };
      }
    });
  }

  imports(runtime: Runtime): Imports {
    const fail = (code: string) => runtime.call("uk_js_errno", code);
    const pathAt = (pointer: number) => runtime.string(pointer).replace(/(\/\.?)+$/, "");
    const stat = (path: string, pointer: number) => {
      const file = this.#tree.files.get(path);
      if (!file && !this.#tree.folders.has(path)) return fail("ENOENT");
      const [kind, size, ino] = [file ? PathKind.file : PathKind.folder, file?.size ?? 0, this.#idOf(path)];
      const rest = { mtimeNs: 0n, dev: 0n, mode: 0o444n, uid: 0n, gid: 0n, nlink: 1n };
      putPathInfo(runtime, pointer, { kind, size: BigInt(size), ino: BigInt(ino), ...rest });
      return 0;
    };
    return {
      uk_host_stat: (path: number, _followLink: number, info: number) => stat(pathAt(path), info),
      uk_host_stat_file: (handle: number, info: number) => stat(this.#paths[handle], info),
      uk_host_list: (path: number, visit: number, context: number) => {
        const names = this.#tree.folders.get(pathAt(path));
        for (const name of names ?? []) runtime.callPointer(visit, context, name);
        return names ? 0 : fail("ENOTDIR");
      },
      uk_host_open: (path: number, _mode: number, _permissions: number, handle: number) => {
        runtime.words(handle, 1)[0] = this.#idOf(pathAt(path));
        return this.#tree.files.has(pathAt(path)) ? 0 : fail("ENOENT");
      },
      uk_host_read: (handle: number, offset: bigint, buffer: number, length: number, count: number) => {
        try {
          const bytes = blobSource(this.#tree.files.get(this.#paths[handle]) as File).read(Number(offset), length);
          runtime.bytes(buffer, bytes.length).set(bytes);
          runtime.words(count, 1)[0] = bytes.length;
          return 0;
        } catch {
          return fail("EIO");
        }
      },
      uk_host_close: () => 0,
    };
  }

  #idOf(path: string): number {
    const id = this.#ids.get(path) ?? this.#paths.push(path) - 1;
    this.#ids.set(path, id);
    return id;
  }
}
