// Where a model runs: in which packages and providers, and with the chosen one, which nodes leave the GPU.
import type { Fallback, ModelInfo, Placement, Runtime } from "../../../npm/src/generated/reports.js";
import { type Child, h } from "../dom.js";
import type { Input } from "../protocol.js";
import { copies, counted, number } from "../wording.js";
import { deviceNeeds } from "./adapter.js";
import type { Context } from "./context.js";
import type { Show } from "./finding-card.js";
import { type IconName, icon } from "./icons.js";
import { longList, withArrowKeys } from "./lists.js";
import { linkButton, name } from "./parts.js";
import { heading } from "./sections.js";
import { titleOf, titleOfProvider } from "./target-menu.js";

const LINKED_NODES = 5;

function stateOf({ oldest, newest, hindrance, copies: copied, is_all_on_cpu }: Runtime): [IconName, string] {
  if (!oldest) return ["error", hindrance ?? "no release"];
  if (newest) return ["warning", `${oldest} to ${newest}, then ${hindrance}`];
  if (is_all_on_cpu) return ["warning", `from ${oldest}, with every node on the CPU`];
  if (copied === undefined) return ["ok", `from ${oldest}`];
  return [copied > 0 ? "warning" : "ok", `from ${oldest}, with ${copies(copied)} in the newest`];
}

/** Choosing it checks the model for it, which leads to the node that stops it or falls back. */
function runtimeRow(context: Context, runtime: Runtime): HTMLElement {
  const [iconName, words] = stateOf(runtime);
  const { target, hindrance } = runtime;
  const provider = runtime.provider === "cpu" ? undefined : runtime.provider;
  const isChosen = context.tool.target?.split("@")[0] === target && context.tool.provider === provider;
  const onclick = () => {
    context.place.fileTab = hindrance ? "findings" : "info";
    context.configure({ target, provider });
  };
  return h(
    "button",
    { type: "button", class: "row", "aria-current": isChosen && "true", onclick },
    icon(iconName),
    h("span", { class: "hidden-label" }, titleOf(target)),
    h("span", { class: "provider" }, titleOfProvider(runtime.provider)),
    h("bdi", { class: "aside" }, words),
  );
}

function runtimeTable(context: Context, { runtimes = [], verdict }: ModelInfo): Child {
  const packages = [...new Set(runtimes.map(({ target }) => target))].map((target) => [
    h("h4", {}, titleOf(target)),
    runtimes.filter((runtime) => runtime.target === target).map((runtime) => runtimeRow(context, runtime)),
  ]);
  const scope = verdict === "invalid" ? "Its errors must be cured first." : "Choose one to check the model for it.";
  return (
    packages.length > 0 && [
      heading("Where it runs"),
      h("p", { class: "aside remark" }, `By its versions, operators and types. ${scope}`),
      withArrowKeys(h("div", { class: "runtimes" }, packages)),
    ]
  );
}

function fallbackRow({ client }: Context, input: Input, fallback: Fallback, show: Show): Child {
  const { op, count, reason, nodes } = fallback;
  const draw = (label: string) => async (click: Event) => {
    const { rows } = await client.call("search", input, label, 0);
    const node = rows.find((row) => row.op === op);
    if (node) show({ item: node.item }, click);
  };
  const links = nodes.slice(0, LINKED_NODES).map((label) => linkButton(name(label), draw(label)));
  return [
    h("p", {}, h("bdi", {}, `${counted(count, `${op} node`)}, ${copies(fallback.copies)}: ${reason}`)),
    h("p", { class: "actions" }, links, count > links.length && `and ${number(count - links.length)} more`),
  ];
}

function placementOf(context: Context, input: Input, placement: Placement, show: Show): Child {
  const { provider, nodes, on_cpu, fallbacks, device } = placement;
  const total = `Once optimized it has ${counted(nodes, "node")}, ${number(on_cpu)} of them on the CPU, and makes ${copies(placement.copies)} in each run.`;
  return [
    heading(`On ${titleOfProvider(provider)}`),
    h("p", { class: "remark" }, total),
    longList("fallbacks", fallbacks, (fallback) => fallbackRow(context, input, fallback, show)),
    device && deviceNeeds(device),
  ];
}

export function deployment(context: Context, input: Input, info: ModelInfo, show: Show): Child {
  return [info.placement && placementOf(context, input, info.placement, show), runtimeTable(context, info)];
}
