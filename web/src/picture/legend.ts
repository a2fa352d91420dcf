// Says what the kinds of line in a drawing mean.
import { h, svg } from "../dom.js";
import type { Drawing, LinkKind } from "../protocol.js";
import { drawLink, type Stroke } from "./draw.js";

const MEANINGS: [LinkKind, string][] = [
  ["data", "data"],
  ["control", "control"],
  ["capture", "read from an outer graph"],
  ["inside", "runs inside"],
  ["loop-back", "legal loop-back"],
  ["call", "call"],
];

const SAMPLE = [
  { x: 4, y: 7 },
  { x: 35, y: 7 },
];

function item(meaning: string, stroke: Omit<Stroke, "points">): HTMLElement {
  const sample = drawLink({ ...stroke, points: SAMPLE });
  return h("li", {}, svg("svg", { class: "drawing", width: 38, height: 14, "aria-hidden": "true" }, sample), meaning);
}

export function legendItems({ links }: Drawing, changeWord = ""): HTMLElement[] {
  const items = MEANINGS.filter(([kind]) => links.some((link) => link.kind === kind)).map(([kind, meaning]) =>
    item(meaning, { kind }),
  );
  const add = (meaning: string, example: Stroke | undefined, marks: Partial<Stroke>) =>
    example && items.push(item(meaning, { kind: example.kind, ...marks }));
  const plain = links.filter((link) => !link.added);
  const faulty = plain.find((link) => link.faulty && !link.suspect && link.kind !== "relation");
  add("part of a finding", faulty, { faulty: true, warned: faulty?.warned });
  add(
    "most likely at fault",
    plain.find(({ suspect }) => suspect),
    { faulty: true, suspect: true },
  );
  add(
    "on another cycle",
    plain.find(({ tangled }) => tangled),
    { tangled: true },
  );
  add(
    changeWord,
    links.find(({ added }) => added),
    { added: true },
  );
  return items;
}
