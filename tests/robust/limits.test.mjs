// Input past each limit is refused under a cap of 512 MiB, by the native program and by the npm bin.
import assert from "node:assert/strict";
import fs from "node:fs";
import { program, scenario } from "../cli/support.mjs";

const varint = (value) => (value < 0x80 ? [value] : [(value % 0x80) + 0x80, ...varint(Math.floor(value / 0x80))]);
const header = (number, length) => Buffer.from([...varint(number * 8 + 2), ...varint(length)]);
const repeat = (bytes, count) => Buffer.alloc(bytes.length * count, bytes);

function field(number, ...parts) {
  const value = Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
  return Buffer.concat([header(number, value.length), value]);
}

const graph = (...parts) => Buffer.concat([...parts, field(2, "g")]);
const irVersion = Buffer.from([0x08, 8]);
const onnx = (main, ...rest) => Buffer.concat([irVersion, field(7, main), field(8, Buffer.from([0x10, 17])), ...rest]);
const tensorflowNode = (...rest) => field(1, field(1, "n"), field(2, "NoOp"), ...rest);

/** The innermost graph is out of order, so that every level is walked and written again. */
function nestedGraphs(levels) {
  const relu = (input, output) => field(1, field(1, input), field(2, output), field(4, "Relu"));
  let inner = graph(relu("h", "y"), relu("x", "h"));
  for (let level = 0; level < levels; level++)
    inner = graph(field(1, field(4, "If"), field(5, field(1, "then_branch"), field(6, inner))));
  return onnx(Buffer.concat([inner, field(11, field(1, "x"))]));
}

function nestedAttributes(levels) {
  let value = Buffer.alloc(0);
  for (let level = 0; level < levels; level++) value = field(10, field(2, field(1, "f"), field(2, value)));
  return tensorflowNode(field(5, field(1, "f"), field(2, value)));
}

const pastTheLimit = {
  "ONNX nodes": () => onnx(repeat(field(1), 20_000_001)),
  "TensorFlow nodes": () => Buffer.concat([tensorflowNode(), repeat(field(1), 20_000_000)]),
  functions: () => onnx(graph(), repeat(field(25), 1_000_001)),
  subgraphs: () => onnx(graph(field(1, field(5, repeat(field(11), 1_000_001))))),
  "inputs of one node": () => {
    const inputs = repeat(field(1), 200_000_001);
    const node = header(1, inputs.length);
    return [irVersion, header(7, node.length + inputs.length), node, inputs];
  },
  "levels of subgraphs": () => nestedGraphs(3000),
  "levels of attributes": () => nestedAttributes(3000),
  "levels of groups": () => onnx(graph(), repeat(Buffer.from([0x7b]), 5_000_000)),
  "levels of text": () => `node { name: "n" op: "NoOp" ${"attr { value { func { ".repeat(1_000_000)}`,
  "bytes of an ONNX name": () => onnx(graph(field(1, field(3, "n".repeat(2 ** 20 + 1))))),
  "bytes of a name in text": () => `node { op: "NoOp" name: "${"n".repeat(2 ** 20 + 1)}" }`,
};

// Node.js reserves more address space than the cap, so there it is on the memory that can be written.
const cap = program.endsWith(".cjs") ? "ulimit -d 524288" : "ulimit -v 524288";

/** Runs a command under the cap. The limit on CPU time stops one that does the whole job instead. */
function capped(box, command) {
  const { status, stdout, stderr } = box.shell(`${cap} -t 30 && unknot ${command}`);
  return { status, said: stdout + stderr };
}

function assertRefused(box, command) {
  const { status, said } = capped(box, command);
  assert.match(said, /past the limit|limit of|nested too deeply/);
  assert.equal(status, 2, said);
}

for (const [what, make] of Object.entries(pastTheLimit)) {
  scenario(`too many ${what} are refused`, (box) => {
    for (const part of [make()].flat()) fs.appendFileSync(box.path("model"), part);
    assertRefused(box, "check model");
  });
}

scenario("a text of 2 GiB is refused unread", (box) => {
  box.write({ model: 'node { name: "n" op: "NoOp" }\n'.repeat(1000) });
  fs.truncateSync(box.path("model"), 2 ** 31);
  assertRefused(box, "check model");
});

scenario("a length that the file does not have is never allocated", (box) => {
  box.write({ model: Buffer.concat([irVersion, header(7, 2 ** 40), header(1, 2 ** 39), header(3, 2 ** 38)]) });
  const { status, said } = capped(box, "check model");
  assert.match(said, /cut short/);
  assert.equal(status, 2, said);
});

scenario("every command works at the deepest nesting that is allowed", (box) => {
  box.write({ model: nestedGraphs(256), flat: nestedGraphs(0), deeper: nestedGraphs(257) });
  const commands = {
    "check model --target tensorrt": /\[out-of-order\]/,
    "check model --format json": /"out-of-order"/,
    "check model --format dot": /digraph/,
    "fix model -o fixed": /error\[malformed\]/,
    "diff flat model": /If/,
    "blame model fixed --only structure":
      /2 stages, in the order given:\n +model +258 nodes +already has .*out-of-order.*\n +fixed +258 nodes +cures 1 error/,
    "extract model --node '#0' --type x float32 --anonymize -o part":
      /Wrote part: [\d,]+ bytes, anonymous, .* in 258 nodes, 257 graphs/,
  };
  for (const [command, expected] of Object.entries(commands)) {
    const { status, said } = capped(box, command);
    assert.match(said, expected);
    assert.ok(status === 0 || status === 1, said);
  }
  assert.doesNotMatch(box.run("check", "fixed").stdout, /out-of-order/);
  assertRefused(box, "check deeper");
});
