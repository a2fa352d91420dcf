// Small models for the tests of extract, and a way to look inside what it wrote.
import assert from "node:assert/strict";
import proto from "onnx-proto";

const { ModelProto } = proto.onnx;

export const tensor = (name) => ({ name, type: { tensorType: { elemType: 1, shape: { dim: [{ dimValue: 1 }] } } } });

/** A node that makes a value of its own name, in upper case. */
export const node = (name, input, more = {}) => ({ name, input, output: [name.toUpperCase()], opType: "Sum", ...more });

export const weight = (name, floats = 1, fill = 0x55) => ({
  name,
  dims: [floats],
  dataType: 1,
  rawData: Buffer.alloc(4 * floats, fill),
});

export const constant = (name, t = weight("")) =>
  node(name, [], { opType: "Constant", attribute: [{ name: "value", type: 4, t }] });

/** An If whose branches both hold `nodes`, and return the last one's value. */
export function branch(name, condition, nodes) {
  const g = { name: "branch", node: nodes, output: [tensor(nodes.at(-1).output[0])] };
  const attribute = ["then_branch", "else_branch"].map((key) => ({ name: key, type: 5, g }));
  return node(name, [condition], { opType: "If", attribute });
}

/** A model from X to the last node's value, which declares the type of every value. */
export function model(nodes, more = {}) {
  const valueInfo = nodes.flatMap(({ output }) => output.map(tensor));
  const graph = { name: "main", node: nodes, input: [tensor("X")], output: [valueInfo.pop()], valueInfo, ...more };
  return Buffer.from(ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish());
}

export const graphOf = (bytes) => ModelProto.decode(bytes).graph;
export const names = (items) => items.map(({ name }) => name);
export const each = (flag, values) => values.flatMap((value) => [flag, value]);

/** Writes `part` from a file, and gives its bytes with the report. */
export function extract(box, file, ...options) {
  const { status, stderr, report } = box.json("extract", file, ...options, "-o", "part");
  assert.equal(status, 0, stderr || JSON.stringify(report?.findings));
  return { ...report, bytes: box.read("part"), report };
}
