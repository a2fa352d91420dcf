// Checks what callers pass, and says what was expected.

/** Checks a value, which messages call `what`, and gives it in the form that the engine takes. */
export type Parser<T> = (value: unknown, what: string) => T;

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return `an instance of ${value.constructor?.name ?? "Object"}`;
}

export function refuse(what: string, expected: string, value: unknown): never {
  const error = new TypeError(`${what} must be ${expected}, but it is ${describe(value)}`);
  throw Object.assign(error, { code: "UNKNOT_INVALID_ARGUMENT" });
}

/** The kind of a built-in object. Unlike `instanceof` it holds across realms, as in an iframe or under Jest. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export const boolean: Parser<boolean> = (value, what) =>
  typeof value === "boolean" ? value : refuse(what, "true or false", value);

/** C would take a NUL for the end of the string. */
export const text: Parser<string> = (value, what) =>
  typeof value === "string" && !value.includes("\0") ? value : refuse(what, "a string with no NUL in it", value);

export const integer =
  (least: number, most = 2 ** 32 - 1): Parser<number> =>
  (value, what) =>
    typeof value === "number" && Number.isInteger(value) && value >= least && value <= most
      ? value
      : refuse(what, `an integer from ${least} to ${most}`, value);

export const oneOf =
  <T extends string>(choices: readonly (T | undefined)[]): Parser<T> =>
  (value, what) => {
    if (value !== undefined && choices.includes(value as T)) return value as T;
    const names = choices.filter(Boolean).map((choice) => `"${choice}"`);
    return refuse(what, `one of ${names.join(", ")}`, value);
  };

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

export const listOf =
  <T>(item: Parser<T>): Parser<T[]> =>
  (value, what) =>
    isIterable(value)
      ? Array.from(value, (entry, index) => item(entry, `${what}[${index}]`))
      : refuse(what, "an array", value);

export const object: Parser<Record<string, unknown>> = (value, what) =>
  tagOf(value) === "Object" ? (value as Record<string, unknown>) : refuse(what, "a plain object", value);

/** Every option may be left out. A misspelt one is refused, since ignoring it could skip a write. */
export function parseOptions<T>(value: unknown, parsers: { [K in keyof T]: Parser<T[K]> }): Partial<T> {
  const options: Partial<T> = {};
  for (const [name, entry] of Object.entries(value === undefined ? {} : object(value, "options"))) {
    const key = oneOf(Object.keys(parsers))(name, "the name of an option") as keyof T;
    if (entry !== undefined) options[key] = parsers[key](entry, `options.${name}`);
  }
  return options;
}
