// Gets results out of the page: as downloads, and through the clipboard.
import type { Notice } from "../../../npm/src/generated/reports.js";
import type { Client } from "../client.js";
import { h } from "../dom.js";
import type { Rendered } from "../worker/service.js";
import { showDialog, toast } from "./overlays.js";
import { button } from "./parts.js";

/** How long the browser has to begin a download. */
const URL_LIFETIME_MS = 60_000;

export function download(content: Blob, fileName: string): void {
  // Without a type, a browser guesses one from the bytes and may change the extension to match.
  const url = URL.createObjectURL(content.slice(0, content.size, content.type || "application/octet-stream"));
  h("a", { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFETIME_MS);
}

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied the report as Markdown.");
  } catch {
    // A page that is served over plain HTTP has no clipboard, and a user may deny it.
    const box = h("textarea", { rows: 16, readonly: true, "aria-label": "The report as Markdown" }, text);
    showDialog(
      "Copy the report",
      h("p", {}, "This browser keeps the page from the clipboard, so copy it from here."),
      box,
    );
    box.select();
  }
}

/** `remarks` go into the Markdown. */
export function reportButtons(client: Client, report: Rendered, stem: string, remarks: Notice[] = []): HTMLElement[] {
  const saveJson = async () => {
    const json = await client.call("render", report, "json");
    download(new Blob([json], { type: "application/json" }), `${stem}.json`);
  };
  return [
    button("Copy Markdown", async () => copy(await client.call("render", report, "markdown", remarks)), "copy"),
    button("Save JSON", saveJson, "download"),
  ];
}
