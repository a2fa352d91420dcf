// Holds what a model needs of a WebGPU device against this browser's own adapter.
import type { Device } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import { byteSize } from "../wording.js";
import { noticeList, present, type ShownNotice } from "./banner.js";
import { button } from "./parts.js";

async function comparison({ features, largest_buffer: largest }: Device): Promise<Child> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return noticeList([{ severity: "error", message: "This browser gives the page no WebGPU adapter." }]);
  const limit = Math.min(adapter.limits.maxStorageBufferBindingSize, adapter.limits.maxBufferSize);
  const lacks = features.filter((feature) => !adapter.features.has(feature)).map((feature) => `It lacks ${feature}.`);
  if (largest > limit) lacks.push(`It binds at most ${byteSize(limit)}.`);
  if (lacks.length > 0) return noticeList(lacks.map((message): ShownNotice => ({ severity: "error", message })));
  return h("p", {}, `This browser's adapter meets these needs. It binds up to ${byteSize(limit)}.`);
}

export function deviceNeeds(device: Device): HTMLElement {
  const { features, largest_buffer: largest, default_limit: usual } = device;
  const fit = `${largest > usual ? "more than" : "within"} the ${byteSize(usual)} that every device binds`;
  const answer = h("div", { "aria-live": "polite" });
  return h(
    "div",
    { class: "device remark" },
    h(
      "p",
      {},
      features.length > 0 ? `The device needs ${features.join(" and ")}.` : "The device needs no optional feature.",
      largest > 0 && ` The largest buffer of a known size has ${byteSize(largest)}, ${fit}.`,
    ),
    button("Compare with this browser's GPU", () => present(answer, () => comparison(device)), undefined, "small"),
    answer,
  );
}
