// The paths of entries, which have '/' between their parts.

/** With its last '/', or empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export const isEmptyFolder = (path: string) => path.endsWith("/");

/** The last part, split before its extension. */
export function splitName(path: string): [stem: string, extension: string] {
  const name = baseName(path);
  const dot = name.lastIndexOf(".");
  return dot > 0 ? [name.slice(0, dot), name.slice(dot)] : [name, ""];
}

/** Puts "stage_2" before "stage_10". */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/** The names without the folders that all of them lie in. */
export function withoutSharedFolders(names: readonly string[]): string[] {
  let shared = folderOf(names[0]);
  while (!names.every((name) => name.startsWith(shared))) shared = folderOf(shared.slice(0, -1));
  return names.map((name) => name.slice(shared.length));
}
