// Numbers and messages, in words.

const UNITS = ["kB", "MB", "GB", "TB"];

export const number = (value: number) => value.toLocaleString("en");
export const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const copies = (count: number) => (count > 1 ? `${number(count)} copies` : `${count || "no"} copy`);

export function byteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), UNITS.length);
  return power === 0 ? counted(bytes, "byte") : `${(bytes / 1000 ** power).toFixed(1)} ${UNITS[power - 1]}`;
}

/** A message that begins with no name, as a sentence of its own. */
export function sentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1) + (message.endsWith(".") ? "" : ".");
}
