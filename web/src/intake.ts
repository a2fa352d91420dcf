// Turns a drop, or the choice in a file picker, into entries.
import type { Dropped } from "./protocol.js";

export function entriesOfPicker(files: Iterable<File>): Dropped[] {
  return Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

async function walkEntry(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(walkEntry))));
  }
}

async function walkHandle(handle: FileSystemHandle, folder = ""): Promise<Dropped[]> {
  const path = folder + handle.name;
  if (handle.kind === "file") return [{ path, file: await (handle as FileSystemFileHandle).getFile() }];
  const found: Promise<Dropped[]>[] = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values()) found.push(walkHandle(child, `${path}/`));
  return (await Promise.all(found)).flat();
}

/** Every browser has entries, but Chromium cannot list one on a page from file://. It has handles too. */
function walkFolder(
  item: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> },
  folder: FileSystemEntry,
): Promise<Dropped[]> {
  const handle = location.protocol === "file:" ? item.getAsFileSystemHandle?.() : undefined;
  return handle ? handle.then(walkHandle) : walkEntry(folder);
}

/** Must be called during the event, after which the browser empties `transfer`. */
async function entriesOfDrop(transfer: DataTransfer): Promise<Dropped[]> {
  const found = Array.from(transfer.items, (item) => {
    const folder = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return folder?.isDirectory ? walkFolder(item, folder) : entriesOfPicker(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

/** Takes files that are dropped anywhere. Meanwhile the body has the class "dragging". */
export function acceptDrops(take: (entries: Dropped[]) => void): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") === true;
  let depth = 0;
  const setDepth = (value: number) => {
    depth = Math.max(value, 0);
    document.body.classList.toggle("dragging", depth > 0);
  };
  window.addEventListener("dragenter", (event) => hasFiles(event) && setDepth(depth + 1));
  window.addEventListener("dragleave", (event) => hasFiles(event) && setDepth(depth - 1));
  window.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  window.addEventListener("drop", async (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    setDepth(0);
    take(await entriesOfDrop(event.dataTransfer));
  });
}
