// extract --node, --from and --to.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, savedModel, scenario } from "../cli/support.mjs";
import { branch, constant, each, extract, graphOf, model, names, node, tensor, weight } from "./support.mjs";

const diamond = [node("a", ["X"]), node("b", ["A"]), node("c", ["B"]), node("d", ["A", "C"])];
const refuses = (box, reason, ...args) => box.refuses(reason, "extract", ...args, "-o", "refused");

scenario("a segment is sorted, with each constant once and ahead of its readers", (box) => {
  const nodes = [
    node("c", ["B", "K"]),
    node("b", ["A", "K", "w"]),
    constant("k"),
    node("a", ["X", "v"]),
    node("d", ["C"]),
  ];
  nodes.splice(3, 0, { ...constant("k"), name: "again" });
  box.write({ m: model(nodes, { initializer: [weight("v"), weight("w"), weight("w")] }) });
  const { bytes, report } = extract(box, "m", "--node", "c", "--node", "b");
  const graph = graphOf(bytes);
  assert.deepEqual([graph.node, graph.initializer, graph.input, graph.output].map(names), [
    ["k", "b", "c"],
    ["w"],
    ["A"],
    ["C"],
  ]);
  assert.deepEqual([report.inputs, report.outputs, report.bytes], [[{ name: "A", value: "A" }], ["C"], bytes.length]);
  assert.deepEqual(extract(box, "m", "--node", "#1", "--node", "#0", "--node", "b").bytes, bytes);
  assert.deepEqual(extract(box, "m", "--from", "A", "--to", "C").bytes, bytes);
});

scenario("a dead node is an output only for want of any other", (box) => {
  box.write({ m: model([node("dead", ["X"]), node("a", ["X"])]) });
  assert.deepEqual(extract(box, "m", "--node", "dead", "--node", "a").outputs, ["A"]);
  assert.deepEqual(extract(box, "m", "--node", "dead").outputs, ["DEAD"]);
});

scenario("a value with two different definitions is not chosen between", (box) => {
  box.write({ m: model([node("a", ["X", "w"])], { initializer: [weight("w", 1, 1), weight("w", 1, 2)] }) });
  refuses(box, /"w", which the model defines in two different ways/, "m", "--node", "a");
});

scenario("what a subgraph reads from outside is cut or copied too", (box) => {
  const inner = [node("late", ["EARLY", "w"]), node("early", ["A", "K"]), node("out", ["LATE"])];
  box.write({ m: model([node("a", ["X"]), constant("k"), branch("if", "X", inner)], { initializer: [weight("w")] }) });
  const graph = graphOf(extract(box, "m", "--node", "if").bytes);
  assert.deepEqual([graph.node, graph.initializer, graph.input].map(names), [["k", "if"], ["w"], ["X", "A"]]);
  assert.deepEqual(names(graph.node[1].attribute[1].g.node), ["early", "late", "out"]);
});

scenario("--from and --to default to the model's inputs and outputs", (box) => {
  box.write({ m: model(diamond) });
  assert.deepEqual(names(graphOf(extract(box, "m", "--to", "B").bytes).node), ["a", "b"]);
  assert.deepEqual(names(graphOf(extract(box, "m", "--from", "A").bytes).node), ["b", "c", "d"]);
  assert.match(extract(box, "m", "--from", "C", "--to", "B").notices[0].message, /No node .* reads the input "C"/);
  refuses(box, /no value "b": that is a node, which makes "B"/, "m", "--to", "b");
  refuses(box, /no output of the model depends/, "m", "--from", "D");
  refuses(box, /has no node "e"/, "m", "--node", "e");
});

scenario("a given type that does not fit its readers draws a warning", (box) => {
  box.write({ m: model(diamond) });
  const noticesWith = (type) => extract(box, "m", "--node", "d", "--type", "A", type).notices ?? [];
  assert.deepEqual(noticesWith("float32[1]"), []);
  assert.match(
    noticesWith("float64[1]")[0].message,
    /With the types of --type, the extract has a new error: d \(Sum\)/,
  );
});

scenario("a type is declared, inferred or given, and never guessed", (box) => {
  box.write({ m: model(diamond, { valueInfo: [] }) });
  const [inferred] = graphOf(extract(box, "m", "--node", "d").bytes).input;
  assert.deepEqual([inferred.type.tensorType.elemType, inferred.type.tensorType.shape.dim.length], [1, 1]);
  const custom = diamond.map((each) => ({ ...each, opType: "Plugin" }));
  box.write({ m: model(custom, { valueInfo: [{ name: "A" }] }) });
  refuses(box, /that of "A", "C" is neither declared nor can it be inferred\. .*--type/, "m", "--node", "d");
  const typeOf = (text) => {
    const { tensorType } = graphOf(extract(box, "m", "--node", "b", "--type", "A", text).bytes).input[0].type;
    return [tensorType.elemType, tensorType.shape?.dim.map((dim) => dim.value && String(dim[dim.value]))];
  };
  assert.deepEqual(typeOf("float16[1, batch,?,-1]"), [10, ["1", "batch", undefined, undefined]]);
  assert.deepEqual(typeOf("bool[]"), [9, []]);
  assert.deepEqual(typeOf("int64"), [7, undefined]);
  assert.match(extract(box, "m", "--node", "a").notices[0].message, /onnx.checker .* "A"/);
  for (const text of ["", "real[1]", "qint8", "int8[", "int8[1,]", "int8[1]x", "int8[-2]", "int8,1]", "int8[1 2]"])
    refuses(box, /is no type/, "m", "--node", "b", "--type", "A", text);
  refuses(box, /no value "Z"/, "m", "--node", "a", "--type", "Z", "int8");
  refuses(box, /more than one type/, "m", "--node", "b", "--type", "A", "int8", "--type", "A", "bool");
});

scenario("a path that leaves the segment and re-enters it is shown", (box) => {
  box.write({ m: model(diamond) });
  const { reentry } = extract(box, "m", "--node", "a", "--node", "d");
  const steps = reentry.path.map(({ from, to, value, kind }) => [from, value, to, kind].join(" "));
  assert.deepEqual(steps, ["a A b data", "b B c data", "c C d data"]);
  const { stdout } = box.run("extract", "m", "--from", "C", "--to", "D", "-o", "part");
  assert.match(stdout, /^warning: a path leaves the segment at a and re-enters it at d\n/);
  assert.match(stdout, /a {2}in the segment\n.*│ A\n {3}b {2}outside\n.*│ B\n {3}c {2}outside\n.*│ C\n {3}d {2}in the/);
  assert.equal(extract(box, "m", ...each("--node", ["b", "c", "d"])).reentry, undefined);
});

scenario("a path may re-enter through a subgraph, but not from a copied constant", (box) => {
  const nodes = [constant("k"), node("a", ["X"]), node("b", ["A", "K"]), branch("if", "X", [node("in", ["B", "K"])])];
  box.write({ m: model(nodes) });
  assert.equal(extract(box, "m", "--node", "a", "--node", "if").reentry.path.at(-1).kind, "capture");
  assert.equal(extract(box, "m", "--node", "if").reentry, undefined);
});

scenario("--no-weights keeps shapes and types, at any depth", (box) => {
  const floats = { name: "coefficients", type: 6, floats: [1234.5] };
  const nodes = [constant("k", weight("", 3)), node("a", ["X", "K", "w"], { attribute: [floats] })];
  nodes.push(branch("if", "A", [constant("deep", weight("", 5))]));
  box.write({ m: model(nodes, { initializer: [weight("w", 2)], valueInfo: [] }) });
  const marker = Buffer.from(Float32Array.of(1234.5).buffer);
  const holds = (bytes) => [bytes.includes("UUUU"), bytes.includes(marker)];
  assert.deepEqual(holds(extract(box, "m", "--to", "IF").bytes), [true, true]);
  const { bytes } = extract(box, "m", "--to", "IF", "--no-weights");
  assert.deepEqual(holds(bytes), [false, false]);
  const graph = graphOf(bytes);
  const shapes = graph.input.map(({ name, type }) => `${name} ${type.tensorType.shape.dim[0].dimValue}`);
  assert.deepEqual(shapes, ["X 1", "w 2", "K 3"]);
  assert.equal(String(graph.node[1].attribute[0].g.node[0].attribute[0].t.dims), "5");
});

scenario("an initializer that is an input's default stays one", (box) => {
  box.write({ m: model([node("a", ["X", "w"])], { input: [tensor("X"), tensor("w")], initializer: [weight("w")] }) });
  const parts = (...options) => {
    const graph = graphOf(extract(box, "m", ...options).bytes);
    return [names(graph.input), names(graph.initializer)];
  };
  assert.deepEqual(parts("--node", "a"), [["X", "w"], ["w"]]);
  assert.deepEqual(parts("--node", "a", "--no-weights"), [["X", "w"], []]);
  assert.deepEqual(parts("--from", "w", "--to", "A"), [["w", "X"], []]);
});

scenario("a segment of a broken model reports what is left, and exits 1", (box) => {
  box.write({ m: model([node("a", ["B"]), node("b", ["A"])]) });
  const { status, report } = box.json("extract", "m", "--node", "a", "--node", "b", "-o", "part");
  assert.deepEqual([status, report.findings[0].code, report.output], [1, "cycle", "part"]);
  assert.equal(extract(box, "m", "--from", "A", "--to", "B").verdict, "ok");
  box.write({ junk: "junk" });
  assert.equal(box.json("extract", "junk", "--node", "a", "-o", "none").report.verdict, "unreadable");
  assert.ok(!box.list().includes("none"));
});

const typed = 'attr { key: "T" value { type: DT_HALF } }';
const graph = `
  node { name: "y" op: "AddN" input: ["split:1", "k", "^gate"] ${typed}
         attr { key: "_class" value { list { s: ["loc:@gate", "loc:@k"] } } } }
  node { name: "k" op: "Const" input: "^gate" attr { key: "value" value { tensor { dtype: DT_HALF half_val: 7777 } } } }
  node { name: "gate" op: "NoOp" }
  node { name: "split_1" op: "Unknown" ${typed} }
  node { name: "split" op: "Unpack" input: "split_1" ${typed} }`;

scenario("TensorFlow: cut edges become placeholders, and text stays text", (box) => {
  box.write({ m: graph, crlf: graph.replaceAll("\n", "\r\n"), ...savedModel("saved", graph) });
  const { bytes, inputs, text } = extract(box, "m", "--node", "y");
  assert.deepEqual([inputs, text], [[{ name: "split_1_", value: "split:1" }], true]);
  const flat = bytes.toString().replace(/\s+/g, " ");
  assert.match(flat, /node { name: "split_1_" op: "Placeholder" attr { key: "dtype" value { type: DT_HALF } }/);
  assert.match(flat, /half_val: 7777 .* op: "AddN" input: "split_1_" input: "k" attr .* list { s: "loc:@k" }/);
  assert.doesNotMatch(flat, /gate/);
  for (const other of ["crlf", "saved"]) assert.deepEqual(extract(box, other, "--node", "y").bytes, bytes);
  assert.doesNotMatch(extract(box, "m", "--node", "y", "--no-weights").bytes.toString(), /7777/);
  assert.match(extract(box, "m", "--from", "split:1", "--to", "y").bytes.toString(), /input: "\^gate"/);
  refuses(box, /that of "split_1" is neither/, "m", "--node", "split");
  assert.match(
    extract(box, "m", "--node", "split", "--type", "split_1:0", "int32[2,?]").bytes.toString(),
    /size: 2\s+}\s+dim {\s+size: -1/,
  );
});

scenario("TensorFlow: a cut through a loop is refused", (box) => {
  box.write({ m: fs.readFileSync(fixture("tensorflow/while_loop.pb")) });
  const exit = box.run("sort", "m").stdout.match(/.*Exit.*/)[0];
  refuses(box, /cuts through a while loop/, "m", "--node", exit);
  assert.equal(extract(box, "m", "--to", exit).stats.loops > 0, true);
});

scenario("extracting everything twice equals extracting it once", (box) => {
  const everything = (file, options) => {
    const count = box.json("sort", file).report.order.length;
    return extract(
      box,
      file,
      ...each(
        "--node",
        Array.from({ length: count }, (_, i) => `#${i}`),
      ),
      ...options,
    ).bytes;
  };
  const files = ["onnx/ok_functions.onnx", "onnx/ok_initializer_forms.onnx", "onnx/ok_nested_captures.onnx"];
  files.push("onnx/ok_odd_names.onnx", "onnx/unsorted_loop_body.onnx", "onnx/unsorted_unknown_fields.onnx");
  files.push("tensorflow/checkpoint.meta", "tensorflow/function_out_of_order.pb", "tensorflow/saved_model_valid");
  files.push("tensorflow/text_angle_brackets.pbtxt", "tensorflow/while_loop.pb");
  for (const file of files) {
    for (const options of [[], ["--no-weights"], ["--anonymize"]]) {
      const once = everything(fixture(file), options);
      box.write({ once });
      assert.deepEqual(everything("once", options), once, `${file} ${options}`);
    }
  }
});

scenario("a size that --type fixes is fixed in all that follows", (box) => {
  const dim = [{ dimParam: "batch" }, { dimParam: "width" }];
  const free = (name) => ({ name, type: { tensorType: { elemType: 1, shape: { dim } } } });
  const nodes = [node("a", ["X"]), node("b", ["A"]), node("c", ["B"])];
  box.write({ m: model(nodes, { input: [free("X")], valueInfo: [free("A"), free("B")], output: [free("C")] }) });
  const sizes = ({ type }) => type.tensorType.shape.dim.map((size) => size.dimParam || Number(size.dimValue));
  const declared = (...more) => {
    const graph = graphOf(extract(box, "m", "--from", "A", "--type", "A", "float32[4,width]", ...more).bytes);
    return [...graph.input, ...graph.valueInfo, ...graph.output].map(sizes);
  };
  assert.deepEqual(declared(), Array(3).fill([4, "width"]));
  assert.deepEqual(declared("--anonymize"), Array(3).fill([4, "d1"]));
});
