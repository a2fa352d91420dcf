// The state of the page: which files are open, for which tool and sizes, and where the user is among the results.
import type { BlameReport } from "../../npm/src/generated/reports.js";
import { Client } from "./client.js";
import { byId } from "./dom.js";
import { baseName } from "./paths.js";
import type { Dropped, Entry, Input, ModelSettings, Settings, Sizes, Survey, Tool } from "./protocol.js";
import { present } from "./ui/banner.js";
import { type Context, newPlace, type Place, type Preset } from "./ui/context.js";
import { progressListener } from "./ui/overlays.js";
import { results } from "./ui/results.js";
import { ShapeBar } from "./ui/shape-bar.js";
import { showProviders, showTarget } from "./ui/target-menu.js";

const TITLE = document.title;

/** One set of open files, which is one step of the browser's history. */
interface Visit {
  entries: Entry[];
  /** That of an example, which does not outlast it. */
  tool?: Tool;
  models: Settings["models"];
  log: string;
  place: Place;
  survey?: Promise<Survey>;
  /** The survey, if it has ended. */
  finished?: Promise<Survey>;
}

function newVisit(entries: Entry[] = []): Visit {
  return { entries, models: new Map(), log: "", place: newPlace() };
}

export class App implements Context {
  readonly client = new Client(progressListener());
  readonly shapes = new ShapeBar(this);
  /** By the state of their step. A step from before the page was loaded again has none, and shows the start. */
  readonly #visits = new Map<number, Visit>();
  #visit = newVisit();
  #tool: Tool = {};
  #blames = new Map<string, BlameReport>();

  constructor() {
    window.addEventListener("popstate", ({ state }) => {
      this.#visit = this.#visits.get(state) ?? newVisit();
      this.#load();
    });
  }

  get entries(): readonly Entry[] {
    return this.#visit.entries;
  }

  get isChecked(): boolean {
    const { survey, finished } = this.#visit;
    return survey !== undefined && survey === finished;
  }

  get tool(): Tool {
    return this.#visit.tool ?? this.#tool;
  }

  get place(): Place {
    return this.#visit.place;
  }

  get log(): string {
    return this.#visit.log;
  }

  set log(text: string) {
    this.#visit.log = text;
  }

  configure(change: Tool): void {
    Object.assign(this.tool, change);
    this.#check();
  }

  settingsOf(entry: number): ModelSettings {
    return this.#visit.models.get(entry) ?? {};
  }

  adjust(entry: number, change: ModelSettings): void {
    this.#visit.models.set(entry, { ...this.settingsOf(entry), ...change });
    this.#check();
  }

  go(change: Partial<Place>): void {
    Object.assign(this.place, change);
    this.#show();
  }

  async blame(stages: readonly Input[], isUnordered: boolean, sizes: Sizes): Promise<BlameReport> {
    const entries = stages.map(({ entry }) => entry);
    const [key, blames] = [`${isUnordered} ${entries}`, this.#blames];
    const report =
      blames.get(key) ?? (await this.client.call("blame", entries, isUnordered, { ...this.tool, ...sizes }));
    blames.set(key, report);
    return report;
  }

  /** Replaces the open files. None goes back to the start. A message that was pasted there goes with the next files. */
  open(dropped: Dropped[], { tab = "files", tool, sizes }: Preset = {}): void {
    if (dropped.length === 0 && this.entries.length === 0) return;
    const log = this.entries.length === 0 ? this.log : "";
    this.#visit = { ...newVisit(dropped.map((file) => ({ ...file, batch: 0 }))), log, tool: tool && { ...tool } };
    if (sizes) this.#visit.models.set(0, sizes);
    this.place.tab = tab;
    const step = performance.timeOrigin + this.#visits.size;
    this.#visits.set(step, this.#visit);
    history.pushState(step, "");
    this.#load();
  }

  /** Changes the open files, each of which must keep its place. */
  extend(entries: Entry[]): void {
    this.#visit.entries = entries;
    this.#load();
  }

  /** The verdicts on the open files. Work that failed or was cancelled is begun again. */
  survey(): Promise<Survey> {
    const visit = this.#visit;
    if (visit.survey) return visit.survey;
    const survey = this.#settleProvider().then(() =>
      this.client.call("survey", { tool: this.tool, models: visit.models }),
    );
    visit.survey = survey;
    const record = (change: Partial<Visit>) => visit.survey === survey && Object.assign(visit, change);
    survey.then(
      () => record({ finished: survey }),
      () => record({ survey: undefined }),
    );
    return survey;
  }

  /** Offers the target's providers, and gives up one that it does not have. */
  async #settleProvider(): Promise<void> {
    const { tool } = this;
    const providers = tool.target ? await this.client.call("providers", tool.target) : [];
    if (!providers.includes(tool.provider ?? "")) tool.provider = undefined;
    showProviders(providers, tool.provider);
  }

  #load(): void {
    const { entries } = this.#visit;
    document.querySelector("dialog")?.close();
    this.client.load(entries);
    this.shapes.show();
    byId("start").hidden = entries.length > 0;
    for (const id of ["results", "add"]) byId(id).hidden = entries.length === 0;
    document.title = TITLE;
    this.#check();
    byId("main").focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }

  #check(): void {
    showTarget(this.tool.target);
    this.client.interrupt();
    this.#visit.survey = undefined;
    this.#blames = new Map();
    this.#show();
  }

  async #show(): Promise<void> {
    await present(byId("results"), async () => {
      if (this.entries.length === 0) return void (await this.#settleProvider());
      const survey = await this.survey();
      if (survey.inputs.length === 1) document.title = `${baseName(survey.inputs[0].name)} · unknot`;
      return results(this, survey);
    });
    // What had the focus was among the old results.
    if (document.activeElement !== document.body) return;
    const tabs = document.querySelectorAll<HTMLElement>('#results [role="tab"][aria-selected="true"]');
    (tabs[tabs.length - 1] ?? byId("main")).focus({ preventScroll: true });
  }
}
