// Turns a drop, or the choice in a file picker, into entries.
import type { Dropped } from "./protocol.js";

/** Hears of each file that is found, and throws to end the search. */
export type OnFile = () => void;
/** Gives the files of one drop. It must be called during the event, after which the browser empties the transfer. */
export type Listing = (onFile: OnFile) => Promise<Dropped[]>;

export function entriesOfPicker(files: Iterable<File>): Dropped[] {
  return Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** What a folder holds, or the folder itself if that is nothing: an empty `variables` is a fault of a SavedModel. */
function contentOf(folder: string, found: Dropped[][]): Dropped[] {
  return found.length > 0 ? found.flat() : [{ path: `${folder}/`, file: new File([], "") }];
}

async function walkEntry(entry: FileSystemEntry, onFile: OnFile): Promise<Dropped[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    onFile();
    return [{ path, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return contentOf(path, found);
    found.push(...(await Promise.all(batch.map((child) => walkEntry(child, onFile)))));
  }
}

/** Asking for more files at once is no faster, and keeps the browser from every other drop. */
const FILES_AT_ONCE = 64;

async function walkHandle(handle: FileSystemHandle, onFile: OnFile, folder = ""): Promise<Dropped[]> {
  const path = folder + handle.name;
  if (handle.kind === "file") {
    const file = await (handle as FileSystemFileHandle).getFile();
    onFile();
    return [{ path, file }];
  }
  const children: FileSystemHandle[] = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values()) children.push(child);
  const found: Dropped[][] = [];
  while (children.length > 0) {
    const batch = children.splice(0, FILES_AT_ONCE);
    found.push(...(await Promise.all(batch.map((child) => walkHandle(child, onFile, `${path}/`)))));
  }
  return contentOf(path, found);
}

/** Every browser has entries, but Chromium cannot list one on a page from file://. It has handles too. */
function walkFolder(
  item: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> },
  folder: FileSystemEntry,
  onFile: OnFile,
): Promise<Dropped[]> {
  const handle = location.protocol === "file:" ? item.getAsFileSystemHandle?.() : undefined;
  return handle ? handle.then((found) => walkHandle(found, onFile)) : walkEntry(folder, onFile);
}

async function entriesOfDrop(transfer: DataTransfer, onFile: OnFile): Promise<Dropped[]> {
  const found = Array.from(transfer.items, (item) => {
    const folder = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return folder?.isDirectory ? walkFolder(item, folder, onFile) : entriesOfPicker(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

/** Takes files that are dropped anywhere. Meanwhile the body has the class "dragging". */
export function acceptDrops(take: (listing: Listing) => unknown): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") === true;
  let depth = 0;
  const setDepth = (value: number) => {
    depth = Math.max(value, 0);
    document.body.classList.toggle("dragging", depth > 0);
  };
  window.addEventListener("dragenter", (event) => hasFiles(event) && setDepth(depth + 1));
  window.addEventListener("dragleave", (event) => hasFiles(event) && setDepth(depth - 1));
  // A drop is lost unless the last of these was cancelled, and that is dragenter if the page has just changed.
  for (const type of ["dragenter", "dragover"] as const)
    window.addEventListener(type, (event) => hasFiles(event) && event.preventDefault());
  window.addEventListener("drop", (event) => {
    const { dataTransfer } = event;
    if (!dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    setDepth(0);
    take((onFile) => entriesOfDrop(dataTransfer, onFile));
  });
}
