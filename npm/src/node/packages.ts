import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/** The version of a package that lies beside this one, or else of the working folder's. The package is not loaded. */
export function installedVersion(name: string): string | undefined {
  const folders = [__filename, path.resolve("package.json")].flatMap(
    (from) => createRequire(from).resolve.paths(name) ?? [],
  );
  // A package's `exports` may hide this file from `require`.
  const manifest = folders.map((folder) => path.join(folder, name, "package.json")).find(fs.existsSync);
  return manifest && JSON.parse(fs.readFileSync(manifest, "utf8")).version;
}
