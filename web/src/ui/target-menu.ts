// The menus for the tool that is to load the model, its version and its execution provider.
import { TARGETS as targets } from "../../../npm/src/generated/targets.js";
import { byId, fill, h } from "../dom.js";
import type { Tool } from "../protocol.js";

const PROVIDERS: Record<string, string> = { cpu: "CPU", cuda: "CUDA", webgpu: "WebGPU" };

const menus = () => [byId<HTMLSelectElement>("target"), byId<HTMLSelectElement>("version")];

/** "ONNX Runtime 1.24" for "onnxruntime@1.24". */
export function titleOf(target: string): string | undefined {
  const [tool, version = ""] = target.split("@");
  const title = targets.find(({ name }) => name === tool)?.title;
  return title && `${title} ${version}`.trim();
}

export const titleOfProvider = (provider: string) => PROVIDERS[provider] ?? provider;

/** "ONNX Runtime 1.24 on CUDA". */
export function titleOfTool({ target, provider }: Tool): string | undefined {
  return target && titleOf(target) + (provider ? ` on ${titleOfProvider(provider)}` : "");
}

/** `providers` are those besides the CPU. */
export function showProviders(providers: readonly string[], chosen?: string): void {
  const menu = byId("provider");
  menu.hidden = providers.length === 0;
  const option = (value: string) => h("option", { value, selected: value === chosen }, titleOfProvider(value || "cpu"));
  fill(menu, ["", ...providers].map(option));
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

export function connectTargetMenus(onChoose: (change: Tool) => void): void {
  const [toolMenu, versionMenu] = menus();
  toolMenu.append(...targets.map(({ name, title }) => h("option", { value: name }, title)));
  toolMenu.addEventListener("change", () => onChoose({ target: toolMenu.value || undefined }));
  versionMenu.addEventListener("change", () =>
    onChoose({ target: [toolMenu.value, versionMenu.value].filter(Boolean).join("@") }),
  );
  const providerMenu = byId<HTMLSelectElement>("provider");
  providerMenu.addEventListener("change", () => onChoose({ provider: providerMenu.value || undefined }));
  showTarget();
}
