// The menus for the tool that is to load the model, and for its version.
import { TARGETS as targets } from "../../../npm/src/generated/targets.js";
import { byId, fill, h } from "../dom.js";

export { targets };

const menus = () => [byId<HTMLSelectElement>("target"), byId<HTMLSelectElement>("version")];

/** "ONNX Runtime 1.24" for "onnxruntime@1.24". */
export function titleOf(target: string): string | undefined {
  const [tool, version = ""] = target.split("@");
  const title = targets.find(({ name }) => name === tool)?.title;
  return title && `${title} ${version}`.trim();
}

export function showTarget(target = ""): void {
  const [toolMenu, versionMenu] = menus();
  const [tool, version] = target.split("@");
  const known = targets.find(({ name }) => name === tool)?.versions ?? [];
  const versions = version && !known.includes(version) ? [...known, version] : known;
  toolMenu.value = tool;
  versionMenu.hidden = versions.length === 0;
  fill(
    versionMenu,
    h("option", { value: "" }, "newest"),
    versions.map((text) => h("option", { selected: text === version }, text)),
  );
}

export function connectTargetMenus(onChoose: (target: string | undefined) => void): void {
  const [toolMenu, versionMenu] = menus();
  toolMenu.append(...targets.map(({ name, title }) => h("option", { value: name }, title)));
  toolMenu.addEventListener("change", () => onChoose(toolMenu.value || undefined));
  versionMenu.addEventListener("change", () => onChoose([toolMenu.value, versionMenu.value].filter(Boolean).join("@")));
  showTarget();
}
