// extract --finding and --anonymize.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import Ajv from "ajv/dist/2020.js";
import proto from "onnx-proto";
import { fixture, root, scenario } from "../cli/support.mjs";
import { branch, extract, graphOf, model, names, node, weight } from "./support.mjs";

const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts)));
const aboutOtherFiles = ["variables", "assets"];
const kindOf = ({ code, severity }) => `${severity} ${code}`;
const chain = (name, length, first) =>
  Array.from({ length }, (_, i) => node(`${name}${i}`, [i ? `${name.toUpperCase()}${i - 1}` : first]));

for (const folder of ["onnx", "tensorflow", "targets", "files"]) {
  scenario(`every finding in fixtures/${folder} is shown by its extract`, (box) => {
    const files = readJson(fixture(folder), "cases.json").map(({ file }) => fixture(`${folder}/${file}`));
    let tried = 0;
    for (const target of folder === "targets"
      ? [
          ["--target", "tensorrt"],
          ["--target", "tensorflow"],
        ]
      : [[]]) {
      for (const { file, findings, verdict } of box.json("check", ...files, ...target).reports) {
        for (const finding of verdict === "unreadable" ? [] : findings) {
          const choice = [file, "--finding", String(finding.number)];
          if (aboutOtherFiles.includes(finding.code)) {
            box.refuses(/rests on the files beside the model/, "extract", ...choice, "-o", "refused");
            continue;
          }
          const shows = (...options) => {
            const report = extract(box, ...choice, ...options);
            const shown = report.findings[report.finding.shown_as - 1];
            assert.equal(kindOf(shown), kindOf(finding), `${file} ${options}`);
            if (finding.code === "cycle") assert.equal(shown.nodes.length, finding.nodes.length, file);
            if (!finding.code.startsWith("grappler")) assert.ok(report.stats.nodes <= 32, file);
            return shown;
          };
          assert.equal(shows().value, finding.value, file);
          tried++;
          if (finding.code === "external-data") {
            box.refuses(/rests on data that --no-weights/, "extract", ...choice, "--no-weights", "-o", "refused");
          } else {
            const { code } = shows("--anonymize");
            assert.ok(
              box.json("check", "part", ...target).report.findings.some((found) => found.code === code),
              file,
            );
          }
        }
      }
    }
    assert.ok(tried > 0);
  });
}

scenario("every refusal is shown by its extract, anonymous too", (box) => {
  for (const { file, flags } of readJson(fixture("refusals"), "refusals.json")) {
    const choice = [fixture(`refusals/${file}`), ...flags];
    const [finding] = box.json("check", ...choice).report.findings;
    if (aboutOtherFiles.includes(finding.code)) continue;
    for (const options of [[], ["--anonymize"]]) {
      const { bytes } = extract(box, ...choice, "--finding", "1", ...options);
      const target = flags.slice(0, flags.includes("--target") ? 2 : 0);
      const shown = box.json("check", "part", ...target).report.findings.map(kindOf);
      const wanted = finding.code === "input-shape" ? { ...finding, code: "shape-mismatch" } : finding;
      assert.ok(shown.includes(kindOf(wanted)), `${file} ${options}: ${shown}`);
      if (options.length > 0 && finding.nodes[0]?.length > 6) assert.ok(!bytes.includes(finding.nodes[0]), file);
    }
  }
});

scenario("a name that looks like a TensorFlow type is not kept in an anonymous extract", (box) => {
  const attribute = 'attr { key: "frame_name" value { s: "DT_SECRET" } }';
  box.write({ m: `node { name: "DT_PRIVATE" op: "Enter" input: "DT_HIDDEN" ${attribute} }` });
  const { bytes } = extract(box, "m", "--finding", "1", "--anonymize");
  assert.doesNotMatch(bytes.toString(), /SECRET|PRIVATE|HIDDEN/);
});

scenario("a cycle through a large subgraph keeps only its nodes, and no large weight", (box) => {
  const inner = [...chain("p", 200, "X"), node("reader", ["P199", "ACT"]), ...chain("q", 200, "READER")];
  const nodes = [...chain("u", 200, "X"), branch("if", "U199", inner), node("act", ["IF", "big", "small"])];
  const initializer = [weight("big", 100_000), weight("small", 4), weight("unread")];
  box.write({ m: model([...nodes, ...chain("d", 200, "ACT")], { initializer, valueInfo: [] }) });
  const { bytes, findings } = extract(box, "m", "--finding", "1");
  const graph = graphOf(bytes);
  assert.deepEqual([graph.node, graph.initializer, graph.input].map(names), [
    ["if", "act"],
    ["small"],
    ["big", "U199"],
  ]);
  assert.deepEqual(names(graph.node[0].attribute[0].g.node), ["reader"]);
  assert.deepEqual(
    findings.map(({ code, nodes }) => [code, nodes]),
    [["cycle", ["if", "act"]]],
  );
  assert.ok(bytes.length < 1000);
});

scenario("a finding with many nodes keeps a few, and a large component its shortest cycle", (box) => {
  const readers = Array.from({ length: 500 }, (_, i) => node(`r${i}`, ["ghost"]));
  const tangle = chain("t", 500, "T499");
  tangle[10].input.push("T11");
  box.write({ missing: model(readers), reversed: model(chain("n", 500, "X").reverse()), tangle: model(tangle) });
  for (const file of ["missing", "reversed"]) assert.ok(extract(box, file, "--finding", "1").stats.nodes <= 5);
  const { path: steps } = box.json("check", "tangle").report.findings[0];
  assert.equal(extract(box, "tangle", "--finding", "1").stats.nodes, steps.length);
  box.refuses(/there is no finding 2: the model has 1 finding/, "extract", "tangle", "--finding", "2", "-o", "none");
});

scenario("a shadowed name keeps the path that makes it an error", (box) => {
  const nodes = [
    branch("if", "P49", [node("inner", ["X"], { output: ["H"] })]),
    node("h", ["X"]),
    ...chain("p", 50, "H"),
  ];
  box.write({ m: model([...nodes, ...chain("rest", 200, "IF")]) });
  const { number } = box.json("check", "m").report.findings.find(({ code }) => code === "shadowed-name");
  const { findings, finding, stats } = extract(box, "m", "--finding", String(number), "--anonymize");
  assert.equal(kindOf(findings[finding.shown_as - 1]), "error shadowed-name");
  assert.ok(stats.nodes <= 54);
});

scenario("functions that differ only in their data still differ without it", (box) => {
  const copy = (number) => `function { signature { name: "f" }
    node_def { name: "k" op: "Const" attr { key: "value" value { tensor { int_val: ${number} } } } } }`;
  box.write({ m: `library { ${copy(7001)} ${copy(7002)} }` });
  const { bytes, findings } = extract(box, "m", "--finding", "1", "--anonymize");
  assert.deepEqual(findings.map(kindOf), ["error duplicate-definition"]);
  assert.doesNotMatch(bytes.toString(), /700/);
});

scenario("a frame mismatch keeps its loop whole, and so gains no other", (box) => {
  const nodes = [
    ["x", "Placeholder"],
    ["enter", "Enter", "x"],
    ["merge", "Merge", "enter", "next"],
    ["step", "Neg", "merge"],
    ["next", "NextIteration", "step"],
    ["bad", "Add", "merge", "x"],
    ["exit", "Exit", "merge"],
    ["after", "Neg", "exit"],
  ];
  const frame = 'attr { key: "frame_name" value { s: "private" } }';
  const text = nodes.map(
    ([name, op, ...inputs]) =>
      `node { name: "${name}" op: "${op}" input: ${JSON.stringify(inputs)} ${op === "Enter" ? frame : ""} }`,
  );
  box.write({ m: text.join("\n") });
  const { findings, stats, bytes } = extract(box, "m", "--finding", "1", "--anonymize");
  assert.deepEqual([findings.map(kindOf), stats.nodes, stats.loops], [["error frame-mismatch"], 6, 1]);
  assert.match(bytes.toString(), /s: "frame1"/);
});

scenario("the mapping leads back to the model's names, and is printed as text", (box) => {
  const first = node("first\u001b[31m", ["SECOND"], { opType: "Plugin", output: ["h"] });
  box.write({ m: model([first, node("second", ["h"], { opType: "Relu" })]) });
  const { bytes, mapping } = extract(box, "m", "--finding", "1", "--anonymize");
  const original = (name) => mapping.find((entry) => entry.name === name)?.original ?? name;
  const nodes = graphOf(bytes).node.map(({ name, opType, input }) => [name, opType, ...input]);
  assert.deepEqual(nodes, [
    ["n1", "Op1", "v1"],
    ["n2", "Relu", "v2"],
  ]);
  assert.deepEqual(nodes.flat().map(original), [first.name, "Plugin", "SECOND", "second", "Relu", "h"]);
  const { stdout } = box.run("extract", "m", "--finding", "1", "--anonymize", "-o", "part");
  assert.match(stdout, /node +n1 +first\\x1b\[31m\n.*\n.*value +v1 +SECOND\n/);
  assert.match(
    stdout,
    /Wrote part: \d+ bytes, anonymous, 1 error in 2 nodes, 1 graph\n {2}Its finding 1 is the model's/,
  );
});

scenario("reports follow the schema", (box) => {
  const ajv = new Ajv({ strict: false });
  ajv.addSchema(readJson(root, "docs/schemas/report.schema.json"), "report.schema.json");
  const validate = ajv.compile(readJson(root, "docs/schemas/extract.schema.json"));
  box.write({ m: model([node("a", ["X"]), node("b", ["A"]), node("c", ["A", "B", "C"])]), junk: "junk" });
  const reports = [
    ["m", "--finding", "1", "--anonymize"],
    ["m", "--node", "a", "--node", "c"],
    ["junk", "--node", "a"],
  ];
  for (const options of reports) {
    const { report } = box.json("extract", ...options, "-o", "part");
    assert.ok(validate(report), JSON.stringify(validate.errors));
    assert.ok(report.verdict === "unreadable" || !validate({ ...report, inputs: undefined }));
  }
});

const integers = (name, values) => ({ name, dims: [values.length], dataType: 7, int64Data: values });
const strings = (name, values) => ({ name, type: 8, strings: values.map((text) => Buffer.from(text)) });
const numbers = (list) => list.map(Number);

scenario("an anonymous extract keeps the length of a table, and nothing in it", (box) => {
  const attribute = [
    strings("keys_strings", ["Alice->Bob", "max", "kernel_shape"]),
    { name: "values_int64s", type: 7, ints: [4711, 815, 90210] },
    { name: "default_int64", type: 2, i: 31337 },
  ];
  const encoder = node("e", ["flag"], { opType: "LabelEncoder", domain: "ai.onnx.ml", attribute });
  const input = [{ name: "flag", type: { tensorType: { elemType: 9 } } }];
  const opset = proto.onnx.ModelProto.encode({ opsetImport: [{ domain: "ai.onnx.ml", version: 2 }] }).finish();
  box.write({ m: Buffer.concat([model([encoder], { input }), opset]) });
  const { bytes, finding, mapping } = extract(box, "m", "--finding", "1", "--anonymize");
  const [keys, values, fallback] = graphOf(bytes).node[0].attribute;
  assert.equal(finding.code, "type-not-allowed");
  assert.deepEqual(keys.strings.map(String), ["0", "1", "2"]);
  assert.doesNotMatch(JSON.stringify(mapping), /Alice/);
  assert.deepEqual(numbers([...values.ints, fallback.i]), [0, 1, 2, 0]);
});

scenario("an anonymous extract spells an equation afresh", (box) => {
  const attribute = [{ name: "equation", type: 3, s: Buffer.from("Zoe->oZ") }];
  box.write({ m: model([node("e", ["X"], { opType: "Einsum", attribute })]) });
  const { bytes } = extract(box, "m", "--finding", "1", "--anonymize");
  assert.equal(String(graphOf(bytes).node[0].attribute[0].s), "acb->ca");
});

scenario("an anonymous extract keeps only the small integers that its finding rests on", (box) => {
  const initializer = [integers("ids", [4711, 815, 90210]), integers("target", [2, 2])];
  const output = [{ name: "R", type: { tensorType: { elemType: 7, shape: { dim: [{}, {}] } } } }];
  box.write({ m: model([node("r", ["ids", "target"], { opType: "Reshape" })], { initializer, output }) });
  const graph = graphOf(extract(box, "m", "--finding", "1", "--anonymize").bytes);
  assert.deepEqual(
    graph.initializer.map(({ int64Data }) => numbers(int64Data)),
    [[2, 2]],
  );
});

scenario("the sizes of --dim are declared in the extract", (box) => {
  const free = (name, dimParam) => ({ name, type: { tensorType: { elemType: 1, shape: { dim: [{ dimParam }] } } } });
  const input = [free("X", "left"), free("Y", "right")];
  box.write({ m: model([node("a", ["X", "Y"])], { input, output: [free("A", "left")] }) });
  const { finding, findings } = extract(box, "m", "--finding", "1", "--dim", "left=2", "--dim", "right=3");
  assert.deepEqual([finding.code, findings[0].code], ["input-shape", "shape-mismatch"]);
});

scenario("an anonymous TensorFlow extract keeps the shape that its finding rests on, and no other integers", (box) => {
  const type = (key) => `attr { key: "${key}" value { type: DT_INT32 } }`;
  const constant = (name, values) => `node { name: "${name}" op: "Const" ${type("dtype")} attr { key: "value" value {
    tensor { dtype: DT_INT32 tensor_shape { dim { size: ${values.length} } } int_val: [${values}] } } } }`;
  const reshape = `node { name: "r" op: "Reshape" input: "ids" input: "target" ${type("T")} ${type("Tshape")} }`;
  box.write({ m: [constant("ids", [4711, 815, 90210]), constant("target", [2, 2]), reshape].join("\n") });
  const { bytes } = extract(box, "m", "--finding", "1", "--anonymize");
  assert.deepEqual(String(bytes).match(/int_val: \d+/g), ["int_val: 2", "int_val: 2"]);
});
