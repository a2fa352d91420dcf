// Describes what would be passed to a session's `run`, in the text that the core takes for an input.
import { integer, listOf, object, type Parser, refuse, text } from "./arguments.js";
import type { Tensor } from "./options.js";

/** A short tensor may be a shape or a length, whose elements decide the sizes of others. */
const MOST_LISTED = 16;

function elementsOf(tensor: Tensor): string {
  // Asking for the data of a tensor on the GPU throws.
  const { type, location = "cpu" } = tensor;
  if (!/^(u?int(8|16|32|64)|bool)$/.test(type) || !location.startsWith("cpu")) return "";
  const data = tensor.data as readonly (number | bigint)[] | undefined;
  if (!data?.length) return "";
  let [least, most] = [data[0], data[0]];
  for (const element of data) {
    if (element < least) least = element;
    if (element > most) most = element;
  }
  if (least <= -(2n ** 63n) || most >= 2n ** 63n) return "";
  return data.length <= MOST_LISTED ? ` = [${data.join(",")}]` : ` = ${least}..${most}`;
}

const tensor: Parser<string> = (value, what) => {
  const given = (value ?? {}) as Tensor;
  if (typeof given.type !== "string") refuse(what, "a tensor, with a type and dims", value);
  const dims = listOf(integer(0, Number.MAX_SAFE_INTEGER))(given.dims, `${what}.dims`);
  return `${text(given.type, `${what}.type`)}[${dims.join(",")}]${elementsOf(given)}`;
};

export const feed: Parser<[string, string][]> = (value, what) =>
  Object.entries(object(value, what)).map(([name, entry]) => [
    text(name, `a key of ${what}`),
    tensor(entry, `${what}[${JSON.stringify(name)}]`),
  ]);
