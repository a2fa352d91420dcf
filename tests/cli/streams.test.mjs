// Pipes, terminals, and files that change under the reader.
import assert from "node:assert/strict";
import fs from "node:fs";
import { cyclic, scenario, sound, unsorted, writeLarge } from "./support.mjs";

scenario("a FIFO is read whole, however slowly it is filled", (box) => {
  writeLarge(box, "m.onnx", unsorted, 3_000_000);
  const { status, stdout } = box.shell(`mkfifo pipe
    (head -c 10 m.onnx; sleep 0.2; tail -c +11 m.onnx) >pipe &
    unknot check pipe --format json`);
  assert.deepEqual([status, JSON.parse(stdout).verdict], [1, "unsorted"]);
  assert.equal(box.shell("unknot diff <(cat m.onnx) <(cat m.onnx)").status, 0);
});

scenario("empty input is no model", (box) => {
  assert.equal(JSON.parse(box.pipe("", "check", "-", "--format", "json").stdout).verdict, "unreadable");
});

scenario("a model goes to standard output, and then its report to standard error", (box) => {
  box.write({ "m.onnx": unsorted });
  for (const line of ["cat m.onnx | unknot fix - -o -", "unknot sort m.onnx -o /dev/stdout"]) {
    const { status, stderr } = box.shell(`${line} --format json >out`);
    assert.deepEqual([status, box.read("out"), JSON.parse(stderr).output], [0, sound, "-"]);
  }
  assert.match(box.shell("unknot fix m.onnx -o - >>m.onnx").stderr, /is the input/);
  assert.deepEqual(box.read("m.onnx"), unsorted);
  assert.match(box.terminal('"$UNKNOT" fix m.onnx -o -').stdout, /not written to a terminal/);
});

scenario("-o writes into a FIFO, and does not replace it", (box) => {
  box.write({ "m.onnx": unsorted });
  assert.equal(box.shell("mkfifo pipe; cat pipe >out & unknot fix m.onnx -o pipe && wait && test -p pipe").status, 0);
  assert.deepEqual(box.read("out"), sound);
});

scenario("a reader that stops early ends a listing quietly, but fails a model or an unfinished check", (box) => {
  box.write({ edges: Array.from({ length: 100_000 }, (_, i) => `n${i} n${i + 1}\n`).join(""), m: sound });
  box.write({ list: "m\n".repeat(10_000) });
  writeLarge(box, "large", unsorted, 3_000_000);
  const intoHead = (line) => box.shell(`set -o pipefail; unknot ${line} | head -c 2`);
  assert.deepEqual(intoHead("sort --edges edges"), { status: 0, stdout: "n0", stderr: "" });
  assert.deepEqual(intoHead("check --files-from list --format json"), { status: 2, stdout: '{"', stderr: "" });
  const model = intoHead("fix large -o -");
  assert.deepEqual([model.status, model.stderr], [2, "unknot: cannot write standard output: Broken pipe\n"]);
});

scenario("a report that cannot be stored is a failed write", (box, context) => {
  if (!fs.existsSync("/dev/full")) return context.skip("this system has no /dev/full");
  box.write({ m: cyclic });
  const { status, stderr } = box.shell("unknot check m >/dev/full");
  assert.match(stderr, /cannot write standard output: No space left/);
  assert.equal(status, 2);
});

// The FIFO holds the writer back until the change has been made.
const changes = [
  ["shrinks", "truncate -s 1000 m.onnx", /cannot read m\.onnx: it became shorter/],
  ["grows", "echo more >>m.onnx", /m\.onnx changed while it was being read/],
];
for (const [what, change, reason] of changes) {
  scenario(`a model that ${what} while it is written is an error`, (box) => {
    writeLarge(box, "m.onnx", unsorted, 8_000_000);
    const { status, stderr } = box.shell(`mkfifo pipe
      (head -c 1; ${change}; cat) <pipe >/dev/null &
      unknot fix m.onnx -o pipe`);
    assert.match(stderr, reason);
    assert.equal(status, 2);
  });
}

scenario("long work shows progress, and only on a terminal", (box) => {
  writeLarge(box, "m.onnx", unsorted, 8_000_000);
  box.shell("mkfifo pipe");
  const write = '(sleep 0.5; cat) <pipe >/dev/null & "$UNKNOT" fix m.onnx -o pipe';
  assert.match(box.terminal(write).stdout, /Written \d of 8 MB/);
  assert.equal(box.shell(write).stderr, "");
  const check = '(sleep 0.5; cat m.onnx) >pipe & "$UNKNOT" check pipe m.onnx';
  assert.match(box.terminal(check).stdout, /Read 1 of 2 files/);
  assert.equal(box.shell(check).stderr, "");
});

scenario("a text that never ends is refused at its limit", (box) => {
  assert.match(box.shell("yes | unknot explain").stderr, /standard input is past the limit of 256 MiB/);
  assert.match(box.shell("unknot check m --config <(yes)").stderr, /limit of 100 MB/);
});
