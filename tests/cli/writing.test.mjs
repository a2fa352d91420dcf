// Nothing is lost: what sort, fix and extract write, what they refuse to, and what is left after a failure.
import assert from "node:assert/strict";
import fs from "node:fs";
import { setImmediate as pause } from "node:timers/promises";
import { onnx, scenario, sound, undefinedInput, unsorted, withExternalData, writeLarge } from "./support.mjs";

const writers = [["fix"], ["sort"], ["extract", "--node", "first", "--node", "second"]];

for (const writer of writers) {
  scenario(`${writer[0]} -o refuses the input, its side files, links and a folder in use`, (box) => {
    box.write({ "m.onnx": withExternalData("a.bin", "sub/b.bin"), "a.bin": "aaaa", "sub/b.bin": "bbbb", other: "" });
    box.link("alias", "m.onnx");
    box.link("weights", "sub/b.bin");
    box.link("link", "other");
    box.link("broken", "gone");
    fs.linkSync(box.path("m.onnx"), box.path("hard"));
    const refuses = (reason, ...outputs) => {
      for (const output of outputs) box.refuses(reason, ...writer, "m.onnx", "-o", output);
    };
    refuses(/is the input/, "m.onnx", "sub/../m.onnx", box.path("m.onnx"), "alias", "hard");
    refuses(/is a side file/, "a.bin", "./sub/b.bin", "weights", "sub/a.bin");
    refuses(/is a symbolic link/, "link", "broken");
    refuses(/not empty/, "sub", "sub/", ".");
    refuses(/there is no folder gone\//, "gone/m.onnx");
    refuses(/is empty/, "");
  });
}

scenario("-o writes only the output, with the mode of what it replaces or else of the input", (box) => {
  box.write({ "m.onnx": unsorted, old: "old" });
  fs.chmodSync(box.path("m.onnx"), 0o640);
  fs.chmodSync(box.path("old"), 0o666);
  assert.equal(box.json("fix", "m.onnx", "-o", "new").report.output, "new");
  assert.equal(box.run("sort", "m.onnx", "-o", "old").status, 0);
  assert.deepEqual(box.list(), ["m.onnx", "new", "old"]);
  assert.deepEqual(
    ["m.onnx", "new", "old"].map((name) => box.read(name)),
    [unsorted, sound, sound],
  );
  assert.deepEqual([box.mode("new"), box.mode("old")], [0o640, 0o666]);
});

scenario("an empty folder takes the file under its own name", (box) => {
  box.write({ "m.onnx": unsorted });
  fs.mkdirSync(box.path("out"));
  assert.equal(box.run("fix", "m.onnx", "-o", "out").status, 0);
  assert.deepEqual(box.read("out/m.onnx"), sound);
});

scenario("--in-place keeps the mode and owner, and does not touch a sound model", (box) => {
  box.write({ "m.onnx": unsorted });
  fs.chmodSync(box.path("m.onnx"), 0o404);
  if (process.getuid() === 0) fs.chownSync(box.path("m.onnx"), 1234, 5678);
  const stats = () => fs.statSync(box.path("m.onnx"));
  const before = stats();
  assert.equal(box.run("fix", "m.onnx", "--in-place").status, 0);
  const after = stats();
  assert.deepEqual([box.list(), box.read("m.onnx")], [["m.onnx"], sound]);
  assert.deepEqual([after.mode, after.uid, after.gid], [before.mode, before.uid, before.gid]);
  assert.equal(box.run("fix", "m.onnx", "--in-place").status, 0);
  assert.deepEqual([stats().ino, stats().mtimeMs], [after.ino, after.mtimeMs]);
});

scenario("--in-place refuses a link and a pipe", (box) => {
  box.write({ "m.onnx": unsorted });
  box.link("link.onnx", "m.onnx");
  box.refuses(/link\.onnx is a symbolic link/, "fix", "link.onnx", "--in-place");
  assert.match(box.pipe(unsorted, "fix", "-", "--in-place").stderr, /no file that could be replaced/);
});

scenario("an error of any level that is left holds up --in-place", (box) => {
  const [first, second] = [
    ["first", ["x", "x", "x"], "h"],
    ["second", ["h"], "y"],
  ];
  box.write({ "m.onnx": onnx([second, first]) });
  const { status, stdout } = box.run("fix", "m.onnx", "--in-place");
  assert.match(stdout, /error\[input-count\].*m\.onnx was not changed/s);
  assert.deepEqual([status, box.read("m.onnx")], [1, onnx([second, first])]);
  assert.equal(box.run("fix", "m.onnx", "--in-place", "--only", "structure").status, 0);
  assert.deepEqual(box.read("m.onnx"), onnx([first, second]));
});

scenario("with errors left, -o gets the partial repair, and --in-place and --dry-run change nothing", (box) => {
  box.write({ "m.onnx": undefinedInput, "n.onnx": unsorted });
  const before = box.snapshot();
  const inPlace = box.run("fix", "m.onnx", "--in-place");
  assert.match(inPlace.stdout, /m\.onnx was not changed/);
  assert.equal(inPlace.status, 1);
  assert.equal(box.run("fix", "n.onnx", "--dry-run").status, 0);
  assert.deepEqual(box.snapshot(), before);
  assert.equal(box.run("fix", "m.onnx", "-o", "out").status, 1);
  assert.deepEqual(
    box.json("check", "out").report.findings.map(({ code }) => code),
    ["undefined-input"],
  );
});

scenario("a long range is copied whole, whatever its offset", (box) => {
  writeLarge(box, "want", sound, 40_000_001);
  writeLarge(box, "m.onnx", unsorted, 40_000_001);
  for (const name of ["want", "m.onnx"]) {
    const file = fs.openSync(box.path(name), "r+");
    for (let offset = 1000; offset < 40_000_000; offset += 999_983) fs.writeSync(file, `at ${offset}`, offset);
    fs.closeSync(file);
  }
  assert.equal(box.shell("unknot fix m.onnx -o out && cmp out want").status, 0);
  assert.equal(box.shell("unknot fix m.onnx -o - | cmp - want").status, 0);
});

scenario("a limit on file size leaves the original whole", (box) => {
  writeLarge(box, "m.onnx", unsorted, 3_000_000);
  box.write({ old: "old" });
  const before = box.snapshot();
  for (const destination of ["--in-place", "-o old", "-o new"]) {
    const { status, stdout, stderr } = box.shell(`ulimit -f 1000; unknot fix m.onnx ${destination}`);
    assert.match(stderr, /cannot write .*too large/);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.deepEqual(box.snapshot(), before);
  }
});

scenario("a full disk leaves the original whole", (box, context) => {
  writeLarge(box, "m.onnx", unsorted, 3_000_000);
  fs.mkdirSync(box.path("disk"));
  const onSmallDisk = (line) => box.shell(`unshare -rm sh -c 'mount -t tmpfs -o size=4m tmpfs disk && ${line}'`);
  if (onSmallDisk("true").status !== 0) return context.skip("this user may not mount a file system");
  const { stdout, stderr } = onSmallDisk(`cp --sparse=never m.onnx disk
    "$UNKNOT" fix disk/m.onnx --in-place; echo $?; cmp m.onnx disk/m.onnx && ls -A disk`);
  assert.match(stderr, /cannot write disk\/m\.onnx: No space left/);
  assert.equal(stdout, "2\nm.onnx\n");
});

/** Signals a repair in place once its temporary file is there, and says how it ended. */
async function interrupt(box, signal) {
  writeLarge(box, "m.onnx", unsorted, 1 << 30);
  const before = fs.statSync(box.path("m.onnx"));
  const { child, ended } = box.start("fix", "m.onnx", "--in-place");
  while (box.list().length === 1 && child.exitCode === null && child.signalCode === null) await pause();
  child.kill(signal);
  const ending = await ended;
  const after = fs.statSync(box.path("m.onnx"));
  assert.equal(after.size, before.size);
  assert.equal(box.json("check", "m.onnx").report.verdict, after.ino === before.ino ? "unsorted" : "ok");
  return { signal: ending.signal, finished: after.ino !== before.ino };
}

scenario("a kill half way leaves the original whole, and the next run works", async (box, context) => {
  const { signal, finished } = await interrupt(box, "SIGKILL");
  if (finished) return context.skip("this file system copied the model before the signal came");
  assert.equal(signal, "SIGKILL");
  box.write({ "n.onnx": unsorted });
  assert.equal(box.run("fix", "n.onnx", "--in-place").status, 0);
});

scenario("Ctrl-C removes the temporary file too", async (box, context) => {
  const { signal, finished } = await interrupt(box, "SIGINT");
  if (finished) return context.skip("this file system copied the model before the signal came");
  assert.deepEqual([signal, box.list()], ["SIGINT", ["m.onnx"]]);
});

scenario("--in-place keeps a newer file that was renamed over its input", async (box, context) => {
  writeLarge(box, "m.onnx", unsorted, 1 << 28);
  box.write({ newer: sound });
  const { child, ended } = box.start("fix", "m.onnx", "--in-place");
  while (box.list().length === 2 && child.exitCode === null) await pause();
  child.kill("SIGSTOP");
  const wasWriting = box.list().length === 3;
  fs.renameSync(box.path("newer"), box.path("m.onnx"));
  child.kill("SIGCONT");
  const { status, stderr } = await ended;
  if (!wasWriting) return context.skip("this file system copied the model before the newer one came");
  assert.match(stderr, /m\.onnx was replaced or moved/);
  assert.deepEqual([status, box.list(), box.read("m.onnx")], [2, ["m.onnx"], sound]);
});
