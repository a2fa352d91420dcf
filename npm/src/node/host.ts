// src/files/host.h on Node.js. Like every host it only passes calls on.
import fs from "node:fs";
import { putPathInfo } from "../engine/folders.js";
import type { Imports, Runtime } from "../engine/runtime.js";

/** In the order of `uk_open_mode`. */
const OPEN_FLAGS = ["r", fs.constants.O_WRONLY, "wx"];
/** The most that Node.js reads or writes in one call. */
const LARGEST_TRANSFER = 2 ** 31 - 1;

/** Node.js leaves standard streams non-blocking when it shares them, and has no synchronous way to wait for one. */
function whenReady(transfer: () => number): number {
  for (let pauseMs = 0.25; ; pauseMs = Math.min(pauseMs * 2, 20)) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN" && code !== "EINTR") throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
  }
}

/** `onFailure` sees each error whose code C is given. */
export function fileSystemImports(runtime: Runtime, onFailure?: (error: NodeJS.ErrnoException) => void): Imports {
  // As bytes, because a name in a folder need not be UTF-8.
  const pathAt = (pointer: number) => Buffer.from(runtime.stringBytes(pointer));

  const putInfo = (pointer: number, stats: fs.BigIntStats) => {
    const kind = [stats.isFile(), stats.isDirectory(), stats.isSymbolicLink(), true].indexOf(true);
    putPathInfo(runtime, pointer, { ...stats, kind });
  };

  const calls: Imports = {
    uk_host_stat: (path: number, followLink: number, info: number) =>
      putInfo(info, (followLink ? fs.statSync : fs.lstatSync)(pathAt(path), { bigint: true })),
    uk_host_stat_file: (file: number, info: number) => putInfo(info, fs.fstatSync(file, { bigint: true })),
    uk_host_list(path: number, visit: number, context: number) {
      for (const name of fs.readdirSync(pathAt(path), "buffer")) {
        runtime.callPointer(visit, context, Buffer.concat([name], name.length + 1));
      }
    },
    uk_host_real_path(path: number, buffer: number, capacity: number) {
      const real = fs.realpathSync.native(pathAt(path), "buffer");
      if (real.length >= capacity) throw Object.assign(new Error("the path is too long"), { code: "ENAMETOOLONG" });
      runtime.bytes(buffer, capacity).set(Buffer.concat([real], real.length + 1));
    },
    uk_host_open(path: number, mode: number, permissions: number, file: number) {
      runtime.words(file, 1)[0] = fs.openSync(pathAt(path), OPEN_FLAGS[mode], permissions);
    },
    uk_host_read(file: number, offset: bigint, buffer: number, length: number, count: number) {
      const bytes = runtime.bytes(buffer, Math.min(length >>> 0, LARGEST_TRANSFER));
      runtime.words(count, 1)[0] = whenReady(() => fs.readSync(file, bytes, 0, bytes.length, Number(offset)));
    },
    uk_host_write(file: number, pointer: number, length: number) {
      for (let rest = runtime.bytes(pointer, length >>> 0); rest.length > 0; ) {
        rest = rest.subarray(whenReady(() => fs.writeSync(file, rest.subarray(0, LARGEST_TRANSFER))));
      }
    },
    uk_host_sync: fs.fsyncSync,
    uk_host_close: fs.closeSync,
    uk_host_set_mode: fs.fchmodSync,
    uk_host_set_owner: (file: number, owner: number, group: number) => fs.fchownSync(file, owner >>> 0, group >>> 0),
    uk_host_make_folder: (path: number, permissions: number) => fs.mkdirSync(pathAt(path), permissions),
    uk_host_rename: (from: number, to: number) => fs.renameSync(pathAt(from), pathAt(to)),
    uk_host_remove: (path: number) =>
      (fs.lstatSync(pathAt(path)).isDirectory() ? fs.rmdirSync : fs.unlinkSync)(pathAt(path)),
  };

  const withErrno =
    (call: Imports[string]) =>
    (...args: never[]) => {
      try {
        call(...args);
        return 0;
      } catch (thrown) {
        const error = thrown as NodeJS.ErrnoException;
        if (error.code === undefined) throw error;
        onFailure?.(error);
        return runtime.call("uk_js_errno", error.code);
      }
    };
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, withErrno(call)]));
}
