// Decides what becomes of files that come in: they join the open models, are put beside them, or replace them.
import type { App } from "./app.js";
import { Cancelled, Client } from "./client.js";
import type { Listing } from "./intake.js";
import type { Dropped, Input } from "./protocol.js";
import { adoptSideFiles, withSideFiles } from "./side-files.js";
import { progressListener, toast } from "./ui/overlays.js";
import { counted } from "./wording.js";

/** Asks a Worker of its own, since the page's may be busy for long with the files that are to be replaced. */
async function holdsModel(dropped: Dropped[], evidence: "content" | "content or name"): Promise<boolean> {
  if (dropped.length === 0) return false;
  const client = new Client(progressListener());
  return client.call("holdsModel", dropped, evidence === "content or name").finally(() => client.cancel());
}

export class Drops {
  readonly #app: App;
  /** Those that are still being looked at, oldest first. */
  #pending: AbortController[] = [];

  constructor(app: App) {
    this.#app = app;
  }

  /** Gives up the drops that are still being looked at: all of them, or those before one. */
  cancel(before?: AbortController): void {
    for (const drop of this.#pending) {
      if (drop === before) return;
      drop.abort(new Cancelled());
    }
  }

  /** Side files of the open models join them. Other files replace them, or with `isAdding`, are put beside them. */
  async take(listing: Listing, isAdding = false): Promise<void> {
    const [app, drop] = [this.#app, new AbortController()];
    this.#pending.push(drop);
    try {
      const dropped = await this.#list(listing, drop.signal);
      if (dropped.length === 0) return toast("There is no file in what was dropped.");
      if (await this.#join(dropped, drop.signal)) return;
      drop.signal.throwIfAborted();
      const batch = app.entries.length;
      if (isAdding) return app.extend([...app.entries, ...dropped.map((file) => ({ ...file, batch }))]);
      this.cancel(drop);
      app.open(dropped);
    } finally {
      this.#pending = this.#pending.filter((other) => other !== drop);
    }
  }

  async #list(listing: Listing, signal: AbortSignal): Promise<Dropped[]> {
    const progress = progressListener();
    signal.addEventListener("abort", () => progress.onBusy(false));
    progress.onBusy(true);
    progress.say("Listing the files");
    let count = 0;
    try {
      return await listing(() => {
        signal.throwIfAborted();
        progress.say(`Found ${counted(++count, "file")}`);
      });
    } finally {
      progress.onBusy(false);
    }
  }

  /** The open models, once they are checked: only then is it known which side files they want. */
  async #openModels(signal: AbortSignal): Promise<Input[]> {
    for (;;) {
      signal.throwIfAborted();
      const survey = await this.#app.survey().catch((error: Error) => error);
      if (!(survey instanceof Cancelled)) return survey instanceof Error ? [] : survey.inputs;
    }
  }

  /** Whether they were side files. Whatever came with them and is no model is passed over. */
  async #join(dropped: Dropped[], signal: AbortSignal): Promise<boolean> {
    const app = this.#app;
    if (app.entries.length === 0) return false;
    if (!app.isChecked && (await holdsModel(dropped, "content"))) return false;
    const { adopted, ambiguous, others } = adoptSideFiles(dropped, await this.#openModels(signal), app.place.entry);
    if (others.length === dropped.length || (await holdsModel(others, "content or name"))) return false;
    signal.throwIfAborted();
    if (ambiguous.length > 0) toast(`Several side files are called ${ambiguous[0].file.name}. Drop its folder.`);
    app.extend(withSideFiles(app.entries, adopted));
    return true;
  }
}
