// Connects index.html to the app.
import { App } from "./app.js";
import { Cancelled, Failed } from "./client.js";
import { byId, fill, h } from "./dom.js";
import { Drops } from "./drops.js";
import { acceptDrops, entriesOfPicker } from "./intake.js";
import type { Dropped } from "./protocol.js";
import type { Preset } from "./ui/context.js";
import { exampleList } from "./ui/examples.js";
import { askForError, errorBox } from "./ui/explain.js";
import { showDialog, toast } from "./ui/overlays.js";
import { connectTargetMenus } from "./ui/target-menu.js";

/** The licences of the libraries in the page. */
declare const NOTICES: string;

const app = new App();
const drops = new Drops(app);

function open(dropped: Dropped[], preset?: Preset): void {
  drops.cancel();
  app.open(dropped, preset);
}

acceptDrops((listing) => drops.take(listing));
window.addEventListener("popstate", () => drops.cancel());

const picker = byId<HTMLInputElement>("picker");
let isAdding = false;
picker.addEventListener("change", () => {
  const entries = entriesOfPicker(picker.files ?? []);
  picker.value = "";
  if (entries.length > 0) drops.take(async () => entries, isAdding);
  isAdding = false;
});
for (const opener of document.querySelectorAll("[data-pick]")) {
  opener.addEventListener("click", () => {
    picker.webkitdirectory = opener.getAttribute("data-pick") === "folder";
    isAdding = opener.getAttribute("data-pick") === "more";
    picker.click();
  });
}

byId("home").addEventListener("click", () => open([]));
connectTargetMenus((change) => app.configure(change));
byId("cancel").addEventListener("click", () => {
  drops.cancel();
  app.client.cancel();
});
byId("explain").addEventListener("click", () => askForError(app));
byId("notices").addEventListener("click", () => showDialog("Third-party licences", h("pre", {}, NOTICES)));
fill(byId("examples"), exampleList(open));
const showErrorBox = () => byId("start").hidden || fill(byId("error-box"), errorBox(app));
new MutationObserver(showErrorBox).observe(byId("start"), { attributeFilter: ["hidden"] });
showErrorBox();

window.addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Cancelled || event.reason instanceof Failed) event.preventDefault();
  if (!(event.reason instanceof Cancelled)) toast(event.reason.message);
});
