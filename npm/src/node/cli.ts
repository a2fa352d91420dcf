// Runs the C command line, as the Node.js side of src/cli/host.h.
import type * as threads from "node:worker_threads";
import { Runtime } from "../engine/runtime.js";
import { fileSystemImports } from "./host.js";
import { loadModule } from "./module.js";

/** Commands that may write files, and so have something to clean up when they are asked to stop. */
const WRITING_COMMANDS = ["sort", "fix", "convert", "extract"];
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What the command and the thread that hears signals tell each other, in one shared word. */
const Stop = { allowed: 0, held: 1, pending: 2 };

/** Runs the command on this thread, and gives its exit status. */
export function runHere(args: readonly string[], stop = new Int32Array(1), onStop?: () => never): number {
  let variable = 0;
  const runtime = new Runtime(loadModule("cli.wasm"), (runtime) => ({
    ...fileSystemImports(runtime),
    uk_host_is_terminal: (file: number) => require("node:tty").isatty(file),
    uk_host_now_ms: () => process.uptime() * 1000,
    uk_host_sleep_ms: (duration: number) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, duration),
    uk_host_variable(name: number) {
      const value = process.env[runtime.string(name)];
      runtime.release("free", variable);
      variable = value === undefined ? 0 : runtime.keep(value);
      return variable;
    },
    uk_host_hold_interrupts(hold: number) {
      if (hold) Atomics.compareExchange(stop, 0, Stop.allowed, Stop.held);
      else if (Atomics.exchange(stop, 0, Stop.allowed) === Stop.pending) onStop?.();
    },
    uk_host_is_interrupted: () => Atomics.load(stop, 0) === Stop.pending,
  }));
  const argv = ["unknot", ...args].map((arg) => runtime.keep(arg));
  return runtime.call("uk_cli_main", argv.length, new Uint32Array([...argv, 0]));
}

/** Node.js tells of a signal only between turns of its event loop, so the command needs another thread. */
function runInWorker(args: readonly string[]): Promise<number> {
  const { Worker } = require("node:worker_threads") as typeof threads;
  const stop = new Int32Array(new SharedArrayBuffer(4));
  let received: NodeJS.Signals | undefined;
  const dieOf = (signal: NodeJS.Signals) => process.removeAllListeners(signal).kill(process.pid, signal);
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      received = signal;
      if (Atomics.compareExchange(stop, 0, Stop.held, Stop.pending) === Stop.allowed) dieOf(signal);
    });
  }
  const script = `const { filename, args, stop } = require("node:worker_threads").workerData;
    process.exit(require(filename).runHere(args, stop, process.exit));`;
  const workerData = { filename: __filename, args, stop };
  // Left to itself, a Worker opens this process's standard streams, which makes a pipe non-blocking.
  const worker = new Worker(script, { eval: true, workerData, stdout: true, stderr: true });
  return new Promise((resolve, reject) => {
    worker.on("error", reject);
    worker.on("exit", (status) => (received ? dieOf(received) : resolve(status)));
  });
}

export function main(args: readonly string[]): number | Promise<number> {
  return WRITING_COMMANDS.includes(args[0]) ? runInWorker(args) : runHere(args);
}
