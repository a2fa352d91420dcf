// An engine with the command line's own logic for paths, which is in src/files.
import { Engine } from "../engine/engine.js";
import { listModels } from "../engine/folders.js";
import { OUT } from "../engine/runtime.js";
import type { Report } from "../generated/reports.js";
import type { Files, Workshop } from "../job.js";
import { fileSystemImports } from "./host.js";

export function newWorkshop(module: WebAssembly.Module): Workshop {
  let failure: NodeJS.ErrnoException | undefined;
  const engine = new Engine(module, (runtime) => fileSystemImports(runtime, (error) => (failure = error)));
  const { runtime } = engine;

  /** Gives an I/O error the `code` and the `cause` that Node.js callers look for. */
  function withSystemError<T>(work: () => T, path?: string): T {
    failure = undefined;
    try {
      return work();
    } catch (thrown) {
      const error = thrown as NodeJS.ErrnoException;
      if (path !== undefined) error.path = path;
      const cause = failure as NodeJS.ErrnoException | undefined;
      throw error.code === "UNKNOT_IO_ERROR" && cause ? Object.assign(error, { code: cause.code, cause }) : error;
    }
  }

  const files: Files = {
    open(path) {
      const file = withSystemError(() => runtime.get("unknot_file_open", path, OUT), path);
      const sliceable = runtime.call("uk_js_file_to_slice", file);
      return {
        file,
        pointer: runtime.call("unknot_file_source", file),
        sliceable: sliceable ? runtime.string(sliceable) : undefined,
        close: () => runtime.release("unknot_file_close", file),
        explain(thrown) {
          const error = thrown as NodeJS.ErrnoException;
          const reason = error.code === "UNKNOT_IO_ERROR" && runtime.call("uk_js_file_failure", file);
          if (reason) Object.assign(error, { message: runtime.string(reason), path });
        },
      };
    },
    save(report, source, model, output, isPart) {
      const file = "file" in source ? source.file : undefined;
      withSystemError(() => runtime.run("uk_js_save", report, source.pointer, file, model.pointer, output, isPart));
    },
    blame: (paths, options) =>
      withSystemError(() => engine.run({ command: "blame", options, stages: paths.map((name) => ({ name })) }, {})),
    checkFound(path, options) {
      const report = runtime.get("uk_js_check_found", JSON.stringify({ command: "check", options }), path, OUT);
      return report ? engine.take<Report>(report).report : undefined;
    },
    list: (folder) => withSystemError(() => listModels(runtime, folder), folder),
  };
  return { engine, files };
}
