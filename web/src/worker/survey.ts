// Tells which of the dropped files are models, and gives each its verdict.
import { baseName, compareNames, folderOf } from "../paths.js";
import type { Input, Survey } from "../protocol.js";
import { failureOf } from "./files.js";
import type { Library } from "./library.js";

function check(library: Library, entry: number): Input & { isCompanion: boolean } {
  const input = { entry, path: library.entries[entry].path, name: library.nameOf(entry) };
  const failed = { ...input, verdict: "unreadable" as const, isCompanion: false, sideFiles: [], fed: [] };
  const { failure } = library.found(entry) ?? {};
  if (failure) return { ...failed, failure };
  try {
    const { report, model, settings } = library.open(entry);
    const { verdict, format } = report;
    const sideFiles = library.sideFilesOf(entry);
    const fed = Object.keys(settings.inputs);
    return { ...input, verdict, sideFiles, fed, isWritable: format !== "tfjs", isCompanion: model.isCompanion };
  } catch (error) {
    // One file that cannot be read must not stop the rest.
    return { ...failed, failure: failureOf(error) };
  }
}

/** As on the command line, a file that was named is always read, and a folder is searched. */
export function survey(library: Library): Survey {
  const { entries } = library;
  const isLoose = (entry: number) => folderOf(entries[entry].path) === "";
  const isSideFile = (entry: number) => library.usedSideFiles.has(entries[entry].file);
  const all = [...entries.keys()];
  const checked = all.filter((entry) => library.found(entry)).map((entry) => check(library, entry));
  // A model is smaller than its side files, which then need not be read.
  for (const entry of all.filter(isLoose).sort((a, b) => entries[a].file.size - entries[b].file.size)) {
    if (!isSideFile(entry)) checked.push(check(library, entry));
  }

  const hasModel = checked.some(({ verdict }) => verdict !== "unreadable");
  // A loose file that stood for a side file stays among the entries when a right one is dropped.
  const sideNames = new Set(checked.flatMap(({ sideFiles }) => sideFiles.map(({ path }) => baseName(path))));
  const inputs = checked
    .filter(({ entry, path, verdict, isCompanion }) => {
      if (verdict !== "unreadable") return true;
      if (isSideFile(entry) || sideNames.has(path)) return false;
      if (!isLoose(entry)) return !isCompanion || library.found(entry)?.name !== path;
      return !(isCompanion && hasModel);
    })
    .sort((a, b) => compareNames(a.name, b.name));
  return { inputs, skipped: entries.length - inputs.length };
}
