// Tells which of the dropped files are models, and gives each its verdict.
import { baseName, compareNames, folderOf } from "../paths.js";
import type { Input, Survey } from "../protocol.js";
import type { Library } from "./library.js";

/** Folders that hold no models of their own, though their files may be named like some. */
const PASSED_OVER = /(^|\/)(\.git|\.no_exist)\//;
const SAVED_MODEL_DATA = /^(.*?\/)(variables|assets|assets\.extra)\//;

function check(library: Library, entry: number): Input & { isCompanion: boolean } {
  const input = { entry, path: library.workload.entries[entry].path, name: library.nameOf(entry) };
  try {
    const { report, isCompanion, hasSideFiles } = library.open(entry);
    return { ...input, verdict: report.verdict, isCompanion, hasSideFiles };
  } catch {
    // One file that cannot be read must not stop the rest. Choosing it tries again, and shows the reason.
    return { ...input, verdict: "unreadable", isCompanion: false, hasSideFiles: false };
  }
}

/** As on the command line, a file that was named is always read, and a folder's are taken by their extension. */
export function survey(library: Library): Survey {
  const paths = library.workload.entries.map(({ path }) => path);
  const savedModels = new Set(paths.filter((path) => library.isSavedModel(path)).map(folderOf));
  const isNamedAsModel = (path: string) =>
    library.engine.runtime.call("uk_is_model_name", baseName(path)) !== 0 || library.isSavedModel(path);
  const isPassedOver = (path: string) =>
    PASSED_OVER.test(path) || savedModels.has(SAVED_MODEL_DATA.exec(path)?.[1] ?? "");

  const entries = [...paths.keys()];
  const likely = entries.filter((entry) => isNamedAsModel(paths[entry]) && !isPassedOver(paths[entry]));
  const checked = likely.map((entry) => check(library, entry));
  const loose = entries.filter((entry) => folderOf(paths[entry]) === "" && !isNamedAsModel(paths[entry]));
  const isSideFile = (entry: number) => library.sideFileNames.has(baseName(paths[entry]));
  for (const entry of loose) if (!isSideFile(entry)) checked.push(check(library, entry));

  const hasModel = checked.some(({ verdict }) => verdict !== "unreadable");
  const inputs = checked
    .filter(({ entry, verdict, isCompanion }) => {
      const belongsToAnother = (isCompanion && (hasModel || folderOf(paths[entry]) !== "")) || isSideFile(entry);
      return verdict !== "unreadable" || !belongsToAnother;
    })
    .sort((a, b) => compareNames(a.name, b.name));

  const present = new Set(paths);
  const absentSideFiles = [...library.sideFiles].filter((path) => !present.has(path));
  return { inputs, skipped: paths.length - inputs.length, absentSideFiles };
}
