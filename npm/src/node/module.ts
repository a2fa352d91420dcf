import fs from "node:fs";
import path from "node:path";

/** Compiles a module that lies beside the bundle. */
export function loadModule(name: string): WebAssembly.Module {
  return new WebAssembly.Module(fs.readFileSync(path.join(__dirname, name)));
}
