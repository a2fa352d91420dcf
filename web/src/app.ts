// The state of the page: which files are open, and for which tool.
import type { Target } from "../../npm/src/engine/engine.js";
import { Client } from "./client.js";
import { byId } from "./dom.js";
import { baseName } from "./paths.js";
import type { Entry } from "./protocol.js";
import { present } from "./ui/banner.js";
import type { Context } from "./ui/context.js";
import { progressListener } from "./ui/overlays.js";
import { type Place, results } from "./ui/results.js";

const TITLE = document.title;

export class App implements Context {
  readonly client = new Client(progressListener());
  #entries: Entry[] = [];
  #absentSideFiles: string[] = [];
  #place: Place = { tab: 0 };

  get target(): Target | undefined {
    return (byId<HTMLSelectElement>("target").value as Target) || undefined;
  }

  set target(target: Target | undefined) {
    byId<HTMLSelectElement>("target").value = target ?? "";
    this.refresh();
  }

  /** Replaces the open files, unless these are only the side files that they lack. None goes back to the start. */
  open(entries: Entry[], tab = 0): void {
    const wanted = entries.map(({ path }) =>
      this.#absentSideFiles.filter((absent) => baseName(absent) === baseName(path)),
    );
    if (entries.length > 0 && wanted.every((paths) => paths.length === 1)) {
      this.add(entries.map(({ file }, i) => ({ path: wanted[i][0], file })));
    } else {
      this.#place = { tab };
      this.#entries = [];
      this.add(entries);
    }
  }

  add(entries: Entry[]): void {
    this.#entries = [...this.#entries, ...entries];
    document.querySelector("dialog")?.close();
    this.refresh();
    byId("main").focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }

  refresh(): void {
    const isEmpty = this.#entries.length === 0;
    this.#absentSideFiles = [];
    this.client.load({ entries: this.#entries, target: this.target });
    byId("start").hidden = !isEmpty;
    for (const id of ["results", "add"]) byId(id).hidden = isEmpty;
    document.title = TITLE;
    present(byId("results"), async () => {
      if (isEmpty) return undefined;
      const survey = await this.client.call("survey");
      this.#absentSideFiles = survey.absentSideFiles;
      if (survey.inputs.length === 1) document.title = `${baseName(survey.inputs[0].name)} · unknot`;
      return results(this, survey, this.#place);
    });
  }
}
