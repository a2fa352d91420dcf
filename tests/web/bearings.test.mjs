// What keeps a user's bearings: settings stay with their model, and the lists, the picture and the focus agree.
import assert from "node:assert/strict";
import { cyclic, fixture, sound } from "../cli/support.mjs";
import { choice, FLOAT, FLOAT16, model, node, typed, weight } from "./models.mjs";
import { range, ring, textGraph, visit } from "./support.mjs";

/** It runs only if its input has one or two elements. */
const adding = (x) =>
  model([node("Add", "add", [x, "w"], "y")], { input: [typed(x, FLOAT, ["n"])], initializer: [weight("w")] });
const vertex = (user, text) => user.page.locator(".vertex", { has: user.page.locator(`text="${text}"`) }).first();

visit("a shape stays with its model, and the timeline says when a stage cannot take it", async (user) => {
  await user.drop(...["x", "x", "z"].map((input, i) => user.write(`${i}.onnx`, adding(input))));
  await user.button("Input shapes").click();
  await user.page.getByLabel("x", { exact: true }).fill("3");
  await user.getsVerdict("invalid");
  assert.deepEqual(await user.verdicts(), ["invalid", "ok", "ok"]);
  await user.tab("Timeline").click();
  await user.sees(".banner.doubtful", "checked without x = 3");
  assert.equal(await user.page.locator(".timeline .icon-ok").count(), 0);
});

visit("a model with warnings is not green in the list or the tally", async (user) => {
  await user.drop(user.write("a.onnx", sound), fixture("refusals/reshape_with_baked_batch_size.onnx"));
  await user.sees(".files .chip[aria-current]:has(.icon-warning)", "reshape");
  assert.deepEqual(await user.texts(".tally .chip"), ["1 ok", "1 with warnings"]);
});

visit("the diff follows the stage that was chosen, and added files go in the order they came", async (user) => {
  const pair = () => user.page.locator(".choices option:checked").allTextContents();
  await user.button(/optimizer/).click();
  await user.tab("Diff").click();
  await user.sees(".graph-title");
  await user.tab("Timeline").click();
  await user.page.locator(".timeline .row").last().click();
  await user.tab("Diff").click();
  await user.sees(".choices option:checked", "03_");
  assert.deepEqual(await pair(), ["02_dependency_optimizer.pb", "03_placement.pb"]);

  const later = user.write("a.onnx", cyclic);
  await user.drop(user.write("z.onnx", sound));
  await user.pick("Add files", later);
  await user.tab("Diff").click();
  await user.sees(".graph-title");
  assert.match((await pair()).join("\n"), /^z\.onnx, saved .*\na\.onnx, saved /);
});

visit("a finding that is reached from a node's details opens its card", async (user) => {
  await user.drop(user.write("m.onnx", model([node("Add", "add", ["ghost", "phantom"], "y")])));
  await vertex(user, "add").click();
  await user.page.locator(".inspector .findings button", { hasText: "phantom" }).click();
  await user.sees(".surface .missing", "phantom");
  assert.match((await user.texts('.headline[aria-expanded="true"]')).join(), /^2\..*phantom/);
});

visit(
  "the first view holds the origin of a clash, and a stack opens in place",
  async (user) => {
    const cast = node("Cast", "to_half", ["x"], "v0", [{ name: "to", type: 2, i: FLOAT16 }]);
    const way = range(20).map((i) => node("Relu", `relu_${i}`, [`v${i}`], `v${i + 1}`));
    await user.drop(user.write("m.onnx", model([cast, ...way, node("Add", "add", ["v20", "x"], "y")])));
    const place = (text) => vertex(user, text).boundingBox();
    const boxes = [await place("to_half"), await place("add")];
    const surface = await user.page.locator(".surface").boundingBox();
    for (const { y, height } of boxes) assert.ok(y >= surface.y && y + height <= surface.y + surface.height);
    await vertex(user, "to_half").click();
    await user.sees(".inspector .attributes", "tofloat16 (10)");

    await user.drop(user.write("ring.pbtxt", textGraph(ring(200))));
    await user.drawn(".fold");
    await user.button("Fit").click();
    const places = () =>
      user.page
        .locator(".vertex.node")
        .evaluateAll((all) =>
          all.map((it) => it.textContent + ["x", "y"].map((axis) => Math.round(it.getBoundingClientRect()[axis]))),
        );
    const before = await places();
    await user.page.locator(".fold").first().click();
    await user.page.locator(".vertex.node").nth(before.length).waitFor();
    assert.ok((await places()).some((it) => before.includes(it)));
  },
  { viewport: { width: 1280, height: 900 } },
);

visit("of two weights whose sizes clash, the one of the failing node is marked", async (user) => {
  await user.drop(fixture("refusals/conv_channels_do_not_match.onnx"));
  assert.deepEqual(await user.drawn(".vertex.faulty .name"), ["second_conv", "second_w"]);
  await user.sees(".surface .vertex:not(.faulty)", "first_w");
});

visit("a search finds a node by each name that the page prints, and lists it first", async (user) => {
  const values = `tensor { dtype: DT_INT32 tensor_shape { dim { size: 2 } } int_val: 7 int_val: 9 }`;
  const constant = `node { name: "split" op: "Const" attr { key: "dtype" value { type: DT_INT32 } }
    attr { key: "value" value { ${values} } } attr { key: "_many" value { list { i: [${range(20)}] } } } }`;
  await user.drop(user.write("m.pbtxt", textGraph([["split_more"], ["other"]]) + constant));
  await user.tab("Graph").click();
  const first = ".sidebar .rows li:first-child .row:visible .name";
  for (const search of ["split", "split:0", "^split", "#2", "split (Const)"]) {
    await user.page.getByRole("searchbox").fill("other");
    await user.sees(first, /^other$/);
    await user.page.getByRole("searchbox").fill(search);
    await user.sees(first, /^split$/);
  }
  await user.page.locator(first).click();
  await user.sees(".inspector .attributes", "int32[2] = [7, 9]");
  await user.sees(".inspector .attributes", "18, 19]");
});

visit("a near miss shows where it differs, and an input with a default has its readers", async (user) => {
  const long = (layer) => `/model/encoder/layers.${layer}/self_attention/output_projection/MatMul_output_0`;
  const more = { input: [typed("x"), typed("w")], initializer: [weight("w")] };
  await user.drop(
    user.write("m.onnx", model([node("Add", "add", ["x", "w"], long(1)), node("Relu", "last", [long(7)], "y")], more)),
  );
  await user.sees(".surface .missing .name", ".7/");
  await user.sees(".surface .plate.relation .label", ".1/");
  await user.tab("Graph").click();
  await user.page.getByRole("searchbox").fill("w");
  for (const kind of ["input", "initializer"]) {
    await user.page.locator("button.row", { hasText: `w${kind}` }).click();
    await user.sees(".inspector", new RegExp(`^${kind}.*to add`));
  }
});

visit(
  "on a phone the details can be closed, and the tabs of an If's branches stay apart",
  async (user) => {
    const branch = (name) => [node("Relu", name, ["x"], name)];
    await user.drop(
      user.write("m.onnx", model([choice("choose_between_the_two_ways", "y", branch("a"), branch("b"))])),
    );
    await user.drawn(".box-tab");
    const tabs = await user.page
      .locator(".box-tab rect")
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    const [left, right] = tabs.sort((a, b) => a.x - b.x);
    assert.ok(left.right <= right.left || Math.abs(left.y - right.y) >= left.height);
    await user.tab("Graph").tap();
    await user.page
      .locator("button.row", { hasText: /choose.*If$/ })
      .last()
      .tap();
    await user.sees(".inspector dl");
    await user.page.evaluate(() => window.scrollTo(0, 0));
    await user.button("Close the details").tap();
    await user.page.locator(".inspector").waitFor({ state: "hidden" });
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);
