// Finds or installs what the WebAssembly build needs. Installed things live in the user's cache folder, where every
// checkout shares them: a git install builds in a throw-away clone, and does so twice.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const EMSCRIPTEN_VERSION = "4.0.9";
const OLDEST_EMSCRIPTEN_MAJOR = 4;
const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "unknot");

/**
 * Runs a program with its output on stderr, since `npm pack` prints its own result on stdout.
 * @param {string} program
 * @param {string[]} args
 * @param {string} [cwd]
 */
export function run(program, args, cwd) {
  const { status, error } = spawnSync(program, args, { cwd, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed`, { cause: error });
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program
 * @param {...string} args
 */
function ask(program, ...args) {
  const { status, stdout } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** @param {string} program */
const has = (program) => ask(program, "--version") !== undefined;

const findConda = () => ["micromamba", "mamba", "conda"].find(has);

/**
 * Last, so that the Node.js and Python that come with a toolchain do not hide the user's.
 * @param {string} folder
 */
function appendToPath(folder) {
  process.env.PATH += path.delimiter + folder;
}

/** @param {string} lock */
function isAbandoned(lock) {
  try {
    process.kill(Number(fs.readlinkSync(lock)), 0);
    return false;
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "ESRCH";
  }
}

/**
 * The lock is a symbolic link to its holder's process id, which comes into being in one step.
 * @param {string} lock
 */
async function acquire(lock) {
  for (let tries = 0; ; tries++) {
    try {
      return fs.symlinkSync(String(process.pid), lock);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
    }
    if (tries === 0) console.error(`Waiting for another build, which holds ${lock}`);
    if (isAbandoned(lock)) fs.rmSync(lock, { force: true });
    else await sleep(1000);
  }
}

/**
 * A folder of the cache, filled once. It is filled in place because a conda environment cannot be moved.
 * @param {string} name
 * @param {(folder: string) => void} fill
 */
async function cached(name, fill) {
  const folder = path.join(cache, name);
  const marker = path.join(folder, ".complete");
  if (fs.existsSync(marker)) return folder;
  fs.mkdirSync(cache, { recursive: true });
  await acquire(`${folder}.lock`);
  try {
    if (!fs.existsSync(marker)) {
      console.error(`Setting up ${folder}`);
      fs.rmSync(folder, { recursive: true, force: true });
      fill(folder);
      fs.writeFileSync(marker, "");
    }
  } finally {
    fs.rmSync(`${folder}.lock`);
  }
  return folder;
}

/**
 * @param {string} name
 * @param {string} spec
 */
async function installFromConda(name, spec) {
  const folder = await cached(name, (prefix) => {
    const conda = findConda();
    if (!conda)
      throw new Error(`The build needs ${spec}. Install it, or install micromamba and the build will get it.`);
    run(conda, ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", spec]);
  });
  return path.join(folder, "bin");
}

async function installEmsdk() {
  const folder = await cached(`emsdk-${EMSCRIPTEN_VERSION}`, (emsdk) => {
    const repository = "https://github.com/emscripten-core/emsdk.git";
    run("git", ["clone", "--depth=1", `--branch=${EMSCRIPTEN_VERSION}`, repository, emsdk]);
    for (const step of ["install", "activate"]) run(path.join(emsdk, "emsdk"), [step, EMSCRIPTEN_VERSION]);
  });
  return path.join(folder, "upstream", "emscripten");
}

/** The folder of Emscripten's programs, or "" for the ones on PATH. */
async function findEmscripten() {
  if (Number.parseInt(ask("emcc", "-dumpversion") ?? "0", 10) >= OLDEST_EMSCRIPTEN_MAJOR) return "";
  const name = `emscripten-${EMSCRIPTEN_VERSION}`;
  const fromConda = fs.existsSync(path.join(cache, name, ".complete")) || findConda();
  const folder = await (fromConda ? installFromConda(name, `emscripten=${EMSCRIPTEN_VERSION}`) : installEmsdk());
  appendToPath(folder);
  return folder;
}

/**
 * @param {string} program
 * @param {string} condaPackage
 * @param {string} debianPackage
 */
async function ensure(program, condaPackage, debianPackage) {
  if (has(program)) return;
  if (!findConda() && process.getuid?.() === 0 && has("apt-get")) {
    run("apt-get", ["update", "-qq"]);
    run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", debianPackage]);
  } else {
    appendToPath(await installFromConda(condaPackage, condaPackage));
  }
}

/** Puts every tool on PATH, and gives the command that configures a CMake build for WebAssembly. */
export async function setUpToolchain() {
  await ensure("cmake", "cmake", "cmake");
  await ensure("make", "make", "make");
  await ensure("protoc-c", "protobuf-c", "protobuf-c-compiler");
  const emscripten = await findEmscripten();
  const binaryen = ask(path.join(emscripten, "em-config"), "BINARYEN_ROOT");
  return {
    program: path.join(emscripten, "emcmake"),
    args: [
      "cmake",
      `-DUNKNOT_WASM_OPT=${binaryen}/bin/wasm-opt`,
      `-DCMAKE_C_COMPILER_LAUNCHER=${has("ccache") ? "ccache" : ""}`,
    ],
  };
}
