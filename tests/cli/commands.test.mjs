// That each command's arguments reach the library, and its result the right stream.
import assert from "node:assert/strict";
import fs from "node:fs";
import { cyclic, onnx, savedModel, scenario, sound, soundGraph, undefinedInput, unsorted } from "./support.mjs";

const diamond = onnx([
  ["a", ["x"], "p"],
  ["b", ["p"], "q"],
  ["c", ["x"], "r"],
  ["d", ["q", "r"], "y"],
]);

scenario("sort prints only names", (box) => {
  box.write({ unsorted, diamond });
  assert.deepEqual(box.run("sort", "unsorted"), { status: 0, stdout: "first\nsecond\n", stderr: "" });
  assert.equal(box.run("sort", "diamond", "--order", "levels").stdout, "a\nc\nb\nd\n");
  assert.equal(box.run("sort", "diamond", "--after", "a", "#2").stdout, "c\na\nb\nd\n");
  assert.equal(box.pipe("b c\na b\n", "sort", "--edges", "-").stdout, "a\nb\nc\n");
});

scenario("sort tells of other errors on stderr", (box) => {
  box.write({ m: undefinedInput });
  const { status, stdout, stderr } = box.run("sort", "m");
  assert.deepEqual([status, stdout], [1, "first\nsecond\n"]);
  assert.match(stderr, /1 error .*unknot check/);
});

scenario("sort diagnoses a cycle and writes nothing", (box) => {
  box.write({ m: cyclic });
  for (const args of [[], ["-o", "out"]]) {
    const { status, stdout, stderr } = box.run("sort", "m", ...args);
    assert.match(stdout, /error\[cycle\]/);
    assert.deepEqual([status, stderr, box.list()], [1, "", ["m"]]);
  }
});

scenario("a file that cannot be opened is an error, and a report too for JSON", (box) => {
  box.write({ m: sound, "folder/m.onnx": sound });
  box.refuses(/cannot open gone: No such file/, "sort", "gone");
  box.refuses(/cannot open gone: No such file/, "diff", "m", "gone");
  box.refuses(/cannot open gone: No such file/, "blame", "m", "gone");
  box.refuses(/folder without a saved_model\.pb/, "fix", "folder", "-o", "out");
  const { status, report } = box.json("fix", "gone", "-o", "out");
  assert.deepEqual([status, report.verdict], [2, "unreadable"]);
});

scenario("diff exits 1 only on a difference", (box) => {
  box.write({ sound, unsorted, cyclic });
  assert.equal(box.run("diff", "sound", "unsorted").status, 0);
  assert.equal(box.run("diff", "sound", "cyclic").status, 1);
  assert.equal(box.pipe(sound, "diff", "-", "sound").status, 0);
});

scenario("blame takes stages as files, or from a folder by number or by time", (box) => {
  box.write({ "named/9_a.onnx": sound, "named/10_b.onnx": cyclic, "named/log.txt": "" });
  box.write({ "timed/z.onnx": sound, "timed/m.onnx": cyclic, "timed/a.onnx": cyclic });
  for (const [time, name] of ["z", "m", "a"].entries()) fs.utimesSync(box.path(`timed/${name}.onnx`), 1, 1000 + time);
  box.write({ ...savedModel("saved/1", soundGraph), ...savedModel("saved/2"), "empty/log.txt": "" });
  const firstBad = (...stages) => box.json("blame", ...stages).report.first_bad;
  assert.equal(firstBad("named"), "named/10_b.onnx");
  assert.equal(firstBad("timed"), "timed/m.onnx");
  assert.equal(firstBad("saved"), "saved/2");
  assert.equal(firstBad("timed/z.onnx", "timed/a.onnx"), "timed/a.onnx");
  box.refuses(/empty holds no/, "blame", "empty");
});

scenario("extract takes nodes, values and findings", (box) => {
  box.write({ diamond, cyclic });
  const type = (value) => ["--type", value, "float32[1]"];
  assert.equal(box.run("extract", "diamond", "--node", "a", "--node", "b", ...type("q"), "-o", "nodes").status, 0);
  assert.equal(box.run("sort", "nodes").stdout, "a\nb\n");
  assert.equal(
    box.run("extract", "diamond", "--from", "p", "--to", "q", ...type("p"), ...type("q"), "-o", "cut").status,
    0,
  );
  assert.equal(box.run("sort", "cut").stdout, "b\n");
  box.run("extract", "cyclic", "--finding", "1", "--anonymize", "-o", "finding");
  assert.equal(box.json("check", "finding").report.findings[0].code, "cycle");
  assert.ok(!box.read("finding").includes("second"));
});

scenario("explain takes a code, words, or a log on stdin", (box) => {
  const message = "Nodes in a graph must be topologically sorted";
  const explained = box.run("explain", message);
  assert.match(explained.stdout, /unknot (check|fix)/);
  assert.deepEqual(box.run("explain", ...message.split(" ")), explained);
  box.write({ log: message });
  assert.deepEqual(box.pipe(message, "explain"), explained);
  assert.deepEqual(box.shell("unknot explain - <log"), explained);
  assert.match(box.run("explain", "cycle").stdout, /cycle/);
  assert.match(box.terminal('"$UNKNOT" explain').stdout, /out-of-order/);
});

scenario("an edge list may be a table", (box) => {
  const sorted = (text) => box.pipe(text, "sort", "--edges", "-").stdout;
  for (const text of ["b,c\na,b", "b; c\r\n;\r\na; b\r\n", '\ufeffSource,Target,\r"b","c",\ra , b,\r', "b|c\na|b\n"])
    assert.equal(sorted(text), "a\nb\nc\n", text);
  assert.equal(sorted('"x, ""y""",my node\n'), 'x, "y"\nmy node\n');
  assert.equal(sorted("target\tsource\nc\tb b\nb b\ta\n"), "a\nb b\nc\n");
  assert.equal(sorted("f(a,b) g\n"), "f(a,b)\ng\n");
  assert.match(sorted("a,b\r\nb,c,0.5\r\n"), /"," between its names, and line 2 has 3 names/);
  assert.match(sorted("Edges\na,b\n"), /line 1 has 1 name/);
});
