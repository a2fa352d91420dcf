// Connects index.html to the app.
import { App } from "./app.js";
import { Cancelled } from "./client.js";
import { byId, fill, h } from "./dom.js";
import { acceptDrops, entriesOfPicker } from "./intake.js";
import { exampleList } from "./ui/examples.js";
import { errorBox } from "./ui/explain.js";
import { showDialog, toast } from "./ui/overlays.js";

/** The licences of the libraries in the page. */
declare const NOTICES: string;

const TIMELINE_TAB = 1;
const app = new App();

acceptDrops((entries) => (entries.length > 0 ? app.open(entries) : toast("There is no file in what was dropped.")));

const picker = byId<HTMLInputElement>("picker");
let isAdding = false;
picker.addEventListener("change", () => {
  const entries = entriesOfPicker(picker.files ?? []);
  picker.value = "";
  if (entries.length === 0) return;
  if (isAdding) app.add(entries);
  else app.open(entries);
  isAdding = false;
});
for (const opener of document.querySelectorAll("[data-pick]")) {
  opener.addEventListener("click", () => {
    picker.webkitdirectory = opener.getAttribute("data-pick") === "folder";
    isAdding = opener.getAttribute("data-pick") === "more";
    picker.click();
  });
}

byId("home").addEventListener("click", () => app.open([]));
byId("target").addEventListener("change", () => app.refresh());
byId("cancel").addEventListener("click", () => app.client.cancel());
byId("explain").addEventListener("click", () =>
  showDialog("Explain an error", errorBox(app)).querySelector("textarea")?.focus(),
);
byId("notices").addEventListener("click", () => showDialog("Third-party licences", h("pre", {}, NOTICES)));
fill(
  byId("examples"),
  exampleList((entries) => app.open(entries, entries.length > 1 ? TIMELINE_TAB : 0)),
);
byId("error-section").append(errorBox(app));

window.addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Cancelled) event.preventDefault();
  else toast(event.reason.message);
});
