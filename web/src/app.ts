// The state of the page: which files are open, for which tool and shapes, and where the user is among the results.
import type { BlameReport } from "../../npm/src/generated/reports.js";
import { Client } from "./client.js";
import { byId } from "./dom.js";
import { baseName } from "./paths.js";
import type { Dropped, Entry, Input, Settings, Survey } from "./protocol.js";
import { adoptSideFiles, withSideFiles } from "./side-files.js";
import { present } from "./ui/banner.js";
import { type Context, newPlace, type Place } from "./ui/context.js";
import { progressListener, toast } from "./ui/overlays.js";
import { results } from "./ui/results.js";
import { ShapeBar } from "./ui/shape-bar.js";
import { showTarget } from "./ui/target-menu.js";

const TITLE = document.title;

/** One set of open files, which is one step of the browser's history. */
interface Visit {
  entries: Entry[];
  inputs: Settings["inputs"];
  place: Place;
  survey?: Survey;
  /** The models of the last survey, which still want their side files while they are checked again. */
  models: Input[];
}

const newVisit = (entries: Entry[] = []): Visit => ({ entries, inputs: {}, place: newPlace(), models: [] });

export class App implements Context {
  readonly client = new Client(progressListener());
  readonly shapes = new ShapeBar(this);
  log = "";
  /** By the state of their step. A step from before the page was loaded again has none, and shows the start. */
  readonly #visits = new Map<number, Visit>();
  #visit = newVisit();
  #target: string | undefined;
  #blames = new Map<string, BlameReport>();

  constructor() {
    window.addEventListener("popstate", ({ state }) => {
      this.#visit = this.#visits.get(state) ?? newVisit();
      this.#load();
    });
  }

  get settings(): Settings {
    return { target: this.#target, inputs: this.#visit.inputs };
  }

  get place(): Place {
    return this.#visit.place;
  }

  configure(change: Partial<Settings>): void {
    ({ target: this.#target, inputs: this.#visit.inputs } = { ...this.settings, ...change });
    showTarget(this.#target);
    this.client.configure(this.settings);
    this.#check();
  }

  go(change: Partial<Place>): void {
    Object.assign(this.place, change);
    this.#show();
  }

  async blame(stages: readonly Input[], isUnordered: boolean): Promise<BlameReport> {
    const entries = stages.map(({ entry }) => entry);
    const { target, inputs } = this.settings;
    const isShared = (name: string) =>
      stages.every(({ verdict, fed }) => verdict === "unreadable" || fed.includes(name));
    const shared = Object.fromEntries(Object.entries(inputs).filter(([name]) => isShared(name)));
    const [key, blames] = [`${isUnordered} ${entries}`, this.#blames];
    const report =
      blames.get(key) ?? (await this.client.call("blame", entries, isUnordered, { target, inputs: shared }));
    blames.set(key, report);
    return report;
  }

  /** Replaces the open files. None goes back to the start. */
  open(dropped: Dropped[], tab?: Place["tab"]): void {
    if (dropped.length === 0 && this.#visit.entries.length === 0) return;
    this.#visit = newVisit(dropped.map((file) => ({ ...file, batch: 0 })));
    if (tab) this.place.tab = tab;
    const step = performance.timeOrigin + this.#visits.size;
    this.#visits.set(step, this.#visit);
    history.pushState(step, "");
    this.#load();
  }

  /** Side files of the open models join them. Other files replace them, or with `isAdding`, are put beside them. */
  async take(dropped: Dropped[], isAdding = false): Promise<void> {
    const { entries, models, place } = this.#visit;
    const { adopted, ambiguous, others } = adoptSideFiles(dropped, entries, models, place.entry);
    if (others.length < dropped.length && !(await this.client.call("holdsModel", others))) {
      if (ambiguous.length > 0) toast(`Several side files are called ${ambiguous[0].file.name}. Drop its folder.`);
      this.#visit.entries = withSideFiles(entries, adopted);
    } else if (isAdding) {
      this.#visit.entries = [...entries, ...dropped.map((file) => ({ ...file, batch: entries.length }))];
    } else {
      return this.open(dropped);
    }
    this.#load();
  }

  #load(): void {
    const { entries } = this.#visit;
    document.querySelector("dialog")?.close();
    this.client.load({ entries, settings: this.settings });
    this.shapes.show();
    byId("start").hidden = entries.length > 0;
    for (const id of ["results", "add"]) byId(id).hidden = entries.length === 0;
    document.title = TITLE;
    this.#check();
    byId("main").focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }

  #check(): void {
    this.#visit.survey = undefined;
    this.#blames = new Map();
    this.#show();
  }

  #show(): void {
    const visit = this.#visit;
    present(byId("results"), async () => {
      if (visit.entries.length === 0) return undefined;
      visit.survey ??= await this.client.call("survey");
      const { inputs } = visit.survey;
      visit.models = inputs;
      if (inputs.length === 1) document.title = `${baseName(inputs[0].name)} · unknot`;
      return results(this, visit.survey);
    });
  }
}
