// Builds the npm package into npm/dist, and with --page the web page too. Sets up the toolchain first if need be.
// With UNKNOT_QUICK set, the modules are not optimized, which takes a fraction of the time.
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { bundlePackage } from "./bundle.mjs";
import { run, setUpToolchain } from "./toolchain.mjs";

const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
const isQuick = Boolean(process.env.UNKNOT_QUICK);
const folder = path.join(root, isQuick ? "build-wasm-quick" : "build-wasm");
const { page } = parseArgs({ options: { page: { type: "boolean" } } }).values;

try {
  const { program, args } = await setUpToolchain();
  // ccache then serves a build in another folder too, as an install from git makes two.
  process.env.CCACHE_BASEDIR = root;
  run(program, [
    ...args,
    `-DUNKNOT_WASM_QUICK=${isQuick}`,
    "-S",
    root,
    "-B",
    folder,
    "-G",
    "Unix Makefiles",
    "--log-level=WARNING",
  ]);
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(os.availableParallelism());
  const target = page ? "all_modules" : "package_modules";
  run("cmake", ["--build", folder, "--parallel", jobs, "--target", target, "--", "--no-print-directory"]);
  await bundlePackage(root, path.join(folder, "wasm"));
  if (page) run(process.execPath, [path.join(root, "web/build.mjs"), path.join(folder, "wasm")], root);
} catch (error) {
  console.error(`The WebAssembly build failed: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
