// Shortens the long names of one picture so that they still differ.

const CONTEXT = { head: 6, tail: 12, before: 6, after: 4 };

/** Cuts from the middle, since the names in one model often differ only at their ends. */
export function cutMiddle(text: string, most: number): string {
  const characters = [...text];
  if (characters.length <= most) return text;
  const head = Math.floor(most * 0.4);
  return `${characters.slice(0, head).join("")}…${characters.slice(head + 1 - most).join("")}`;
}

/** Keeps both ends, and what surrounds each place where the name first parts from one of its rivals. */
function cutAround(name: string, rivals: readonly string[]): string {
  const characters = [...name];
  const partings = rivals.map((rival) => {
    const others = [...rival];
    const place = characters.findIndex((character, i) => character !== others[i]);
    return place < 0 ? characters.length : place;
  });
  const isKept = (i: number) =>
    i < CONTEXT.head ||
    i >= characters.length - CONTEXT.tail ||
    partings.some((place) => i >= place - CONTEXT.before && i <= place + CONTEXT.after);
  return characters.map((character, i) => (isKept(i) ? character : isKept(i - 1) ? "…" : "")).join("");
}

/** Shortens a name so that it shows where it differs from its near misses. */
export function cutApart(name: string, misses: readonly string[], most: number): string {
  return [...name].length <= most ? name : cutAround(name, misses);
}

/** Gives the function that shortens any of `names` to about `most` characters. */
export function shortener(names: readonly (string | undefined)[], most: number): (name?: string) => string {
  const alike = new Map<string, Set<string>>();
  for (const name of names) {
    if (name) alike.set(cutMiddle(name, most), (alike.get(cutMiddle(name, most)) ?? new Set()).add(name));
  }
  return (name = "") => {
    const short = cutMiddle(name, most);
    const rivals = [...(alike.get(short) ?? [])].filter((other) => other !== name);
    return rivals.length > 0 ? cutAround(name, rivals) : short;
  };
}
