// Finds the places of files that are dropped after the model that needs them.
import { baseName, folderOf } from "./paths.js";
import type { Dropped, Entry, Input } from "./protocol.js";

interface Wanted {
  path: string;
  batch: number;
  /** Higher for the model that is shown, and then for a file that is not there. */
  priority: number;
}

export interface Adoption {
  /** The side files, at the paths where their models look. */
  adopted: Entry[];
  /** Files that could each be one of several side files. */
  ambiguous: Dropped[];
  others: Dropped[];
}

/** How many of their last parts two paths share. */
function sharedParts(one: string, other: string): number {
  const [a, b] = [one.split("/").reverse(), other.split("/").reverse()];
  const place = a.findIndex((part, i) => part !== b[i]);
  return place < 0 ? a.length : place;
}

function wantedByName(inputs: readonly Input[], shown?: number): Map<string, Wanted[]> {
  const byName = new Map<string, Wanted[]>();
  for (const { entry, batch, sideFiles } of inputs) {
    for (const { path, state } of sideFiles) {
      const priority = 2 * Number(entry === shown) + Number(state !== "present");
      const alike = byName.get(baseName(path)) ?? [];
      alike.push({ path, batch, priority });
      byName.set(baseName(path), alike);
    }
  }
  return byName;
}

/** A checkpoint's shards are known only once its index is read. Till then they are wanted wherever that is. */
function wantedAs(byName: Map<string, Wanted[]>, name: string): Wanted[] {
  const indexes = byName.get(name.replace(/\.data-\d+-of-\d+$/, ".index")) ?? [];
  return byName.get(name) ?? indexes.map((index) => ({ ...index, path: folderOf(index.path) + name }));
}

/** Only a folder that was dropped under the name that the model knows it by is known in full. */
function placed({ path, file }: Dropped, { path: place, batch }: Wanted): Entry {
  const shared = sharedParts(place, path);
  const folder = shared > 1 ? place.split("/").slice(0, 1 - shared) : [];
  return { path: place, batch, file, joined: { folder: folder.join("/") } };
}

/** `shown` is the entry of the model on the screen. */
export function adoptSideFiles(dropped: readonly Dropped[], inputs: readonly Input[], shown?: number): Adoption {
  const byName = wantedByName(inputs, shown);
  const adoption: Adoption = { adopted: [], ambiguous: [], others: [] };
  for (const one of dropped) {
    const compare = (a: Wanted, b: Wanted) =>
      sharedParts(b.path, one.path) - sharedParts(a.path, one.path) || b.priority - a.priority;
    const [best, ...rest] = wantedAs(byName, baseName(one.path)).toSorted(compare);
    const isRival = (other: Wanted) => compare(best, other) === 0 && !isSamePlace(best, other);
    if (!best) adoption.others.push(one);
    else if (rest.some(isRival)) adoption.ambiguous.push(one);
    else adoption.adopted.push(placed(one, best));
  }
  return adoption;
}

const isSamePlace = (a: Omit<Entry, "file">, b: Omit<Entry, "file">) => a.path === b.path && a.batch === b.batch;

/** An entry that is replaced keeps its place, and so every other does. */
export function withSideFiles(entries: readonly Entry[], adopted: readonly Entry[]): Entry[] {
  const keyOf = ({ batch, path }: Entry) => `${batch} ${path}`;
  const unplaced = new Map(adopted.map((entry) => [keyOf(entry), entry]));
  const kept = entries.map((entry) => {
    const replacement = unplaced.get(keyOf(entry));
    unplaced.delete(keyOf(entry));
    return replacement ?? entry;
  });
  return [...kept, ...unplaced.values()];
}
