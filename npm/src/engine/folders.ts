// What a JavaScript host of src/files needs, and the search for the models in a folder that it then has.
import { OUT, type Runtime } from "./runtime.js";

/** In the order of `uk_path_kind`. */
export const PathKind = { file: 0, folder: 1, link: 2, stream: 3 };

export interface PathInfo {
  kind: number;
  size: bigint;
  mtimeNs: bigint;
  dev: bigint;
  ino: bigint;
  mode: bigint;
  uid: bigint;
  gid: bigint;
  nlink: bigint;
}

/** Writes a `uk_path_info`. */
export function putPathInfo(runtime: Runtime, pointer: number, info: PathInfo): void {
  const { kind, size, mtimeNs, dev, ino, mode, uid, gid, nlink } = info;
  new BigUint64Array(runtime.buffer, pointer >>> 0, 4).set([size, mtimeNs, dev, ino]);
  runtime.words(pointer + 32, 5).set([Number(mode) & 0o777, Number(uid), Number(gid), kind, Number(nlink)]);
}

/** The paths that the command line would check under `folder`. Some may turn out to be a model's companions. */
export function listModels(runtime: Runtime, folder: string): string[] {
  return JSON.parse(runtime.getText("uk_list_models", folder, OUT));
}
