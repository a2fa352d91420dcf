// Builds the npm package into npm/dist, and with --page the web page too. Sets up the toolchain first if need be.
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { bundlePackage } from "./bundle.mjs";
import { run, setUpToolchain } from "./toolchain.mjs";

const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
const folder = path.join(root, "build-wasm");
const { page } = parseArgs({ options: { page: { type: "boolean" } } }).values;

try {
  const { program, args } = await setUpToolchain();
  run(program, [...args, "-S", root, "-B", folder, "-G", "Unix Makefiles", "--log-level=WARNING"]);
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(os.availableParallelism());
  const target = page ? "all_modules" : "package_modules";
  run("cmake", ["--build", folder, "--parallel", jobs, "--target", target, "--", "--no-print-directory"]);
  await bundlePackage(root, path.join(folder, "wasm"));
  if (page) run(process.execPath, [path.join(root, "web/build.mjs")], root);
} catch (error) {
  console.error(`The WebAssembly build failed: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
