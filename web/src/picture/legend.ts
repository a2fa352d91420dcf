// Says what the kinds of line in a drawing mean.
import { h, svg } from "../dom.js";
import type { Drawing, LinkKind } from "../protocol.js";
import { drawLink } from "./draw.js";

const MEANINGS: [LinkKind, string][] = [
  ["data", "data"],
  ["control", "control"],
  ["capture", "read from an outer graph"],
  ["inside", "runs inside"],
  ["loop-back", "legal loop-back"],
  ["call", "call"],
];

function item(
  meaning: string,
  kind: LinkKind,
  marks: { faulty?: true; suspect?: true; added?: true } = {},
): HTMLElement {
  const points = [
    { x: 4, y: 7 },
    { x: 35, y: 7 },
  ];
  return h(
    "li",
    {},
    svg(
      "svg",
      { class: "drawing", width: 38, height: 14, "aria-hidden": "true" },
      drawLink({ kind, points, ...marks }),
    ),
    meaning,
  );
}

export function legendItems({ links }: Drawing, changeWord = ""): HTMLElement[] {
  const items = MEANINGS.filter(([kind]) => links.some((link) => link.kind === kind)).map(([kind, meaning]) =>
    item(meaning, kind),
  );
  const suspect = links.find((link) => link.suspect && !link.added);
  if (suspect) items.push(item("most likely at fault", suspect.kind, { faulty: true, suspect: true }));
  const added = links.find((link) => link.added);
  if (added) items.push(item(changeWord, added.kind, { added: true }));
  return items;
}
