// ONNX models too large or too deep to keep as fixtures.
import fs from "node:fs";

const [FLOAT, INT8] = [1, 3];

function varint(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) | 128);
  return Buffer.from([...bytes, value]);
}

const number = (field, value) => Buffer.concat([varint(field * 8), varint(value)]);
const header = (field, length) => Buffer.concat([varint(field * 8 + 2), varint(length)]);

function message(field, parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([header(field, body.length), body]);
}

const text = (field, value) => message(field, [value]);
const node = (op, inputs, output, ...rest) =>
  message(1, [
    ...inputs.map((input) => text(1, input)),
    text(2, output),
    text(3, `to_${output}`),
    text(4, op),
    ...rest,
  ]);
const vectorOf = (element) => message(2, [message(1, [number(1, element), message(2, [message(1, [])])])]);
const ends = (output, element = FLOAT) => [
  text(2, "main"),
  message(11, [text(1, "x"), vectorOf(element)]),
  message(12, [text(1, output), vectorOf(element)]),
];
const versions = Buffer.concat([number(1, 8), message(8, [number(2, 17)])]);
const model = (graph) => Buffer.concat([versions, message(7, graph)]);

/** A chain of nodes, listed last to first if `reversed`. */
export function chain(length, { reversed = false } = {}) {
  const nodes = Array.from({ length }, (_, i) => node("Relu", [i === 0 ? "x" : `v${i - 1}`], `v${i}`));
  return model([...(reversed ? nodes.reverse() : nodes), ...ends(`v${length - 1}`)]);
}

/** Ifs within Ifs, `depth` subgraphs deep. The innermost graph is out of order, and reads `innermostInput`. */
export function nested(depth, innermostInput = "x") {
  let nodes = [node("Relu", ["early"], `y${depth}`), node("Relu", [innermostInput], "early")];
  for (let level = depth; level > 0; level--) {
    const body = message(6, [...nodes, text(2, `body${level}`), message(12, [text(1, `y${level}`)])]);
    nodes = [node("If", ["x"], `y${level - 1}`, message(5, [text(1, "then_branch"), body, number(20, 5)]))];
  }
  return model([...nodes, ...ends("y0")]);
}

/**
 * Writes a model with `weightBytes` of zeros, which take no room on disk, between two nodes that are out of order.
 * Returns its size.
 */
export function writeHeavyModel(path, weightBytes) {
  const tensor = Buffer.concat([number(1, weightBytes), number(2, INT8), text(8, "w"), header(9, weightBytes)]);
  const before = Buffer.concat([node("Relu", ["sum"], "y"), header(5, tensor.length + weightBytes), tensor]);
  const after = Buffer.concat([node("Add", ["x", "w"], "sum"), ...ends("y", INT8)]);
  const head = Buffer.concat([versions, header(7, before.length + weightBytes + after.length), before]);
  fs.writeFileSync(path, head);
  fs.truncateSync(path, head.length + weightBytes);
  fs.appendFileSync(path, after);
  return head.length + weightBytes + after.length;
}
