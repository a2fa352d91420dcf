// What the picture and the details tell of a node, and that nothing in them is a dead end.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, onnx, unsorted } from "../cli/support.mjs";
import { choice, model, node, weight } from "./models.mjs";
import { range, ring, textGraph, visit } from "./support.mjs";

async function search(user, text, rowText = text) {
  await user.tab("Graph").click();
  await user.page.getByRole("searchbox").fill(text);
  await user.sees(".list-title", /^\d+ found/);
  await user.page.locator(".row", { hasText: rowText }).first().click();
}

visit("a TensorFlow node lists each of its outputs, with its own readers", async (user) => {
  const attribute = (key, value) => `attr { key: "${key}" value { ${value} } }`;
  const parts = `node { name: "parts" op: "Unpack" input: "x" ${attribute("num", "i: 3")} ${attribute("T", "type: DT_FLOAT")} }`;
  const readers = textGraph([["x"], ["first", "parts"], ["third", "parts:2"], ["waits", "^parts"]]);
  await user.drop(user.write("m.pbtxt", parts + readers));
  await search(user, "Unpack");
  await user.sees(".inspector h4", "Outputs3");
  await user.sees(".outputs", "waits");
  const rows = await user.texts(".outputs > li");
  assert.deepEqual(
    rows.map((row) => /to (\w+)/.exec(row)?.[1]),
    ["first", undefined, "third", "waits"],
  );
  assert.match(rows[2], /^parts:2float32/);
});

visit("an If shows the outer values that its branches read, at any depth", async (user) => {
  const inner = choice("inner", "i", [node("Add", "add", ["h", "w"], "a")], [node("Neg", "neg", ["x"], "b")]);
  const outer = choice(
    "outer",
    "y",
    [inner],
    range(40).map((i) => node("Relu", `r${i}`, ["h"], `r${i}`)),
  );
  await user.drop(
    user.write("m.onnx", model([node("Relu", "make", ["x"], "h"), outer], { initializer: [weight("w")] })),
  );
  await search(user, "outer", /^outermain/);
  await user.sees(".outer_reads", "make");
  assert.deepEqual((await user.texts(".outer_reads > li > .name")).sort(), ["flag", "h", "w", "x"]);
  // Those four lead to the If, and two more to the first readers of h in its branch.
  assert.equal((await user.drawn(".link.capture")).length, 6);
});

visit("every member of a tangled cycle is drawn as one, and listed", async (user) => {
  await user.drop(
    user.write("m.pbtxt", textGraph([["in"], ["a", "in", "b", "d"], ["b", "a"], ["c", "b"], ["d", "c"], ["out", "d"]])),
  );
  assert.deepEqual((await user.drawn(".vertex.faulty .name")).sort(), ["a", "b", "c", "d"]);
  assert.deepEqual((await user.drawn(".vertex.context .name")).sort(), ["in", "out"]);
  assert.equal((await user.drawn(".link.tangled")).length, 3);
  await user.button("List all 4 nodes").click();
  await user.sees(".places", "d (AddN) is on another cycle");
});

visit("every place of a finding and every reader of a value can be reached", async (user) => {
  const readers = (input) => range(150).map((i) => [`${input}_reader_${i}`, input]);
  await user.drop(user.write("m.pbtxt", textGraph([["x"], ...readers("x"), ...readers("ghost")])));
  await user.sees(".caption", "The first 6 of 150 places");
  await user.button("Draw more").click();
  await user.sees(".caption", "The first 12 of 150 places");
  for (const left of [144, 44]) await user.button(`Show more (${left} left)`).click();
  await user.button(/^ghost_reader_149/).click();
  await user.sees(".inspector dl", "ghost_reader_149");

  await search(user, "Placeholder");
  for (const left of [140, 40]) await user.page.locator(".inspector").getByText(`Show more (${left} left)`).click();
  await user.button("x_reader_149 (AddN)").click();
  await user.sees(".inspector dl", "x_reader_149");
});

visit("a search finds inputs, initializers and the names of values", async (user) => {
  const nodes = [node("Add", "first", ["x", "gamma"], "hidden"), node("Relu", "second", ["hidden"], "y")];
  await user.drop(user.write("m.onnx", model(nodes, { initializer: [weight("gamma")] })));
  await search(user, "GAMMA");
  await user.sees(".inspector", /initializer.*float32\[2\].*to first \(Add\)/);
  await user.sees(".surface .value[aria-current]", "gamma");
  await search(user, "flag");
  await user.sees(".inspector h3", "input");
  await search(user, "hidden", "makes hidden");
  await user.sees(".inspector dl", "first");
});

visit("long names keep the part that tells them apart", async (user) => {
  const names = [7, 8, 17].map(
    (layer) => `/model/transformer/encoder/layers.${layer}/self_attention/output/dense/MatMul`,
  );
  await user.drop(
    user.write("m.onnx", onnx(names.map((name, i) => [name, [i ? `v${i}` : "x"], i < 2 ? `v${i + 1}` : "y"]))),
  );
  const shown = await user.drawn(".node .name");
  assert.deepEqual(
    shown.map((name) => /\.(\d+)\//.exec(name)?.[1]),
    ["7", "8", "17"],
  );
  assert.ok(shown.every((name) => name.length <= 36));
});

visit("faults stay marked in the picture of a neighbour, whose text can be read", async (user) => {
  const tail = range(25).map((i) => [`t${i}`, i ? `t${i - 1}` : "n0"]);
  await user.drop(user.write("m.pbtxt", textGraph([...ring(3), ...tail])));
  await user.page.locator(".vertex", { hasText: "t0" }).click();
  await user.button("t1 (AddN)").click();
  await user.sees(".surface [aria-current]", "t1");
  assert.deepEqual((await user.drawn(".vertex.faulty .name")).sort(), ["n0", "n1", "n2"]);
  assert.equal((await user.drawn(".link.faulty")).length, 3);
  assert.ok(
    (await user.page
      .locator(".surface .name")
      .first()
      .evaluate((text) => text.getScreenCTM().a * 11.5)) >= 9,
  );
});

visit("a saved picture has its caption and its legend", async (user) => {
  await user.drop(fixture("tensorflow/control_cycle.pb"));
  await user.drawn(".suspect");
  const [message] = await user.texts(".headline .message");
  const [caption, legend] = await user.page.evaluate((text) => {
    const file = new DOMParser().parseFromString(text, "image/svg+xml");
    return [".caption", ".legend"].map((part) =>
      [...file.querySelectorAll(`${part} text`)].map((line) => line.textContent),
    );
  }, (await user.download("Save SVG")).bytes.toString());
  assert.equal(caption.join(" "), `${message} control_cycle.pb`);
  assert.deepEqual(legend, await user.texts(".legend li"));
  assert.ok(legend.includes("most likely at fault"));
});

visit("a finding's actions are buttons", async (user) => {
  await user.drop(user.write("m.onnx", unsorted));
  const { bytes } = await user.download("Download with repairs");
  user.unknot("fix", "m.onnx", "-o", "fixed.onnx");
  assert.ok(bytes.equals(fs.readFileSync(`${user.folder}/fixed.onnx`)));
  assert.doesNotMatch(await user.page.locator("body").innerText(), /unknot (fix|sort|check)/);
});

visit("a picture that was cancelled says so, and can be drawn again", async (user) => {
  await user.drop(user.write("m.onnx", unsorted));
  await user.sees(".places li");
  await user.tab("Graph").click();
  await user.sees(".rows .row");
  const resume = await user.stallWorker();
  await user.page.locator(".row", { hasText: "second" }).click();
  await user.button("Cancel").click();
  await user.sees(".blank", "Cancelled.");
  await resume();
  await user.button("Try again").click();
  await user.sees(".inspector dl", "second");
});

visit("by keyboard a list is one stop, and Enter leads to the details and Escape back", async (user) => {
  const { keyboard } = user.page;
  const focused = () => user.page.evaluate(() => document.activeElement.textContent);
  await user.drop(user.write("m.pbtxt", textGraph(range(200).map((i) => (i ? [`n${i}`, `n${i - 1}`] : ["n0"])))));
  await user.tab("Graph").click();
  await user.sees(".rows .row");
  await user.page.getByRole("searchbox").focus();
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "Enter"]) await keyboard.press(key);
  await user.sees(".inspector:focus dl", "Namen2");
  await keyboard.press("Escape");
  assert.equal(await focused(), "3n2AddN");
  await keyboard.press("Tab");
  assert.match(await focused(), /^Show more/);
});

visit(
  "on a phone the result of a tap is on the screen, and every target is 44 pixels",
  async (user) => {
    const isOnScreen = (selector) =>
      user.page
        .locator(selector)
        .first()
        .evaluate((element) => {
          const { top, bottom } = element.getBoundingClientRect();
          return top >= 0 && bottom <= innerHeight + 1;
        });
    const small = () =>
      user.page
        .locator(":is(button, select, input, summary, textarea):visible")
        .evaluateAll((all) =>
          all
            .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
            .map((target) => target.outerHTML),
        );
    assert.deepEqual(await small(), []);
    await user.button(/float16 missed/).tap();
    await user.sees(".places li");
    assert.ok(await isOnScreen(".banner h2"));
    assert.deepEqual(await small(), []);
    await user.tab("Graph").tap();
    await user.page.locator(".row", { hasText: "relu" }).tap();
    await user.sees(".inspector dl", "relu");
    assert.ok((await isOnScreen(".inspector")) && (await isOnScreen(".surface [aria-current]")));
    assert.deepEqual(await small(), []);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);
