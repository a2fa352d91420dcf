// Tells which of the dropped files are models, and gives each its verdict.
import { baseName, compareNames, folderOf, isEmptyFolder } from "../paths.js";
import type { Dropped, Input, Settings, Survey } from "../protocol.js";
import { failureOf, fileSource, Tree } from "./files.js";
import type { Library } from "./library.js";

function check(library: Library, entry: number, settings: Settings): Input & { isCompanion: boolean } {
  const { path, batch, file } = library.entries[entry];
  const options = { ...settings.tool, ...settings.models.get(entry) };
  const input = { entry, options, path, batch, lastModified: file.lastModified, name: library.nameOf(entry) };
  const failed = {
    ...input,
    verdict: "unreadable" as const,
    warnings: 0,
    isCompanion: false,
    sideFiles: [],
    feeds: [],
  };
  const { failure } = library.found(entry) ?? {};
  if (failure) return { ...failed, failure };
  try {
    const { report, model, summary } = library.open(input);
    const { verdict, format, counts } = report;
    const facts = { verdict, format, warnings: counts.warning, feeds: summary.inputs, isWritable: format !== "tfjs" };
    return { ...input, ...facts, sideFiles: library.sideFilesOf(entry), isCompanion: model.isCompanion };
  } catch (error) {
    // One file that cannot be read must not stop the rest.
    return { ...failed, failure: failureOf(error) };
  }
}

/** As on the command line, a file that was named is always read, and a folder is searched. */
export function survey(library: Library, settings: Settings): Survey {
  const { entries } = library;
  const isLoose = (entry: number) => folderOf(entries[entry].path) === "";
  const isSideFile = (entry: number) => library.usedSideFiles.has(entries[entry].file);
  const all = [...entries.keys()].filter((entry) => !isEmptyFolder(entries[entry].path));
  const checked = all.filter((entry) => library.found(entry)).map((entry) => check(library, entry, settings));
  // A model is smaller than its side files, which then need not be read.
  for (const entry of all.filter(isLoose).sort((a, b) => entries[a].file.size - entries[b].file.size)) {
    if (!isSideFile(entry)) checked.push(check(library, entry, settings));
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
    .sort((a, b) => a.batch - b.batch || compareNames(a.name, b.name));
  return { inputs, skipped: all.length - inputs.length };
}

/** Whether one of these files reads as a model. With `byName`, it is enough that a search of a folder would try it. */
export function holdsModel(library: Library, dropped: readonly Dropped[], byName: boolean): boolean {
  const found = library.search(new Tree(dropped.map(({ path, file }) => ({ path: `drop/${path}`, file }))));
  return dropped.some(({ path, file }) => {
    const isFound = found.has(`drop/${path}`);
    if (!isFound && folderOf(path) !== "") return false;
    const model = library.engine.open(fileSource(file, path));
    try {
      const { report } = library.engine.run({ command: "check", options: { only: "structure" } }, { models: [model] });
      return report.verdict !== "unreadable" || (byName && isFound && !model.isCompanion);
    } finally {
      model.close();
    }
  });
}
