// Findings, their pictures, and a sound model's outline.
import assert from "node:assert/strict";
import { fixture, onnx } from "../cli/support.mjs";
import { range, ring, textGraph, visit } from "./support.mjs";

visit("a cycle through a capture shows the branch as a box, and one suspect edge", async (user) => {
  await user.drop(fixture("onnx/cycle_capture_depth_1.onnx"));
  assert.deepEqual(await user.drawn(".box-tab text"), ["then_branch of choose (If)"]);
  assert.deepEqual((await user.drawn(".vertex.faulty .name")).sort(), ["act", "add", "choose"]);
  assert.deepEqual(await user.drawn(".plate.suspect :is(.tag, .label)"), ["suspect · capture", "h"]);
  await user.drawn(".vertex.context");
});

visit("kinds of edge differ by more than colour", async (user) => {
  const looks = new Set();
  for (const [file, kind] of [
    ["onnx/cycle_two_nodes.onnx", "data"],
    ["tensorflow/control_cycle.pb", "control"],
    ["onnx/cycle_capture_depth_1.onnx", "capture"],
  ]) {
    await user.drop(fixture(file));
    looks.add(
      await user.page
        .locator(`.surface .link.${kind} .line`)
        .first()
        .evaluate((line) => getComputedStyle(line).strokeDasharray),
    );
  }
  assert.equal(looks.size, 3);
});

visit("order faults, missing names and duplicates have pictures", async (user) => {
  await user.drop(
    user.write(
      "late.onnx",
      onnx([
        ["second", ["h"], "y"],
        ["first", ["x"], "h"],
      ]),
    ),
  );
  const top = async (name) => (await user.page.locator(".vertex", { hasText: name }).boundingBox()).y;
  assert.ok((await top("second")) < (await top("first")), "the nodes stand as the file lists them");
  await user.drop(
    user.write(
      "missing.onnx",
      onnx([
        ["first", ["x"], "hidden"],
        ["second", ["hiden"], "y"],
      ]),
    ),
  );
  assert.deepEqual(await user.drawn(".missing .name"), ["hiden"]);
  assert.deepEqual(await user.drawn(".plate.relation"), ["similar: hidden"]);
  await user.drop(
    user.write(
      "twice.onnx",
      onnx([
        ["one", ["x"], "y"],
        ["other", ["x", "x"], "y"],
      ]),
    ),
  );
  assert.deepEqual(await user.drawn(".contested .name"), ["y"]);
  assert.deepEqual(await user.drawn(".node.faulty .name"), ["one", "other"]);
});

visit("a 5,000-node cycle is folded, and a fold opens", async (user) => {
  await user.drop(user.write("ring.pbtxt", textGraph(ring(5000))));
  assert.deepEqual(await user.drawn(".fold text"), ["4,994 more nodes"]);
  assert.equal((await user.drawn(".vertex")).length, 7);
  await user.button(/4,994 more nodes/).click();
  await user.sees(".fold", "4,988 more nodes");
});

visit("a node with 729 inputs is folded, and its details list them", async (user) => {
  const inputs = range(728).map((i) => `in${i}`);
  await user.drop(
    user.write(
      "wide.pbtxt",
      textGraph([...inputs.map((name) => [name]), ["wide", ...inputs, "back"], ["back", "wide"]]),
    ),
  );
  assert.deepEqual(await user.drawn(".fold text"), ["726 more inputs"]);
  await user.page.locator(".vertex", { hasText: "wide" }).click();
  await user.sees(".inspector h4", "Inputs729");
  await user.button(/Show more \(629 left\)/).click();
  await user.sees(".inspector .ports", "in199");
});

visit("a node's details give its source line, and lead to its neighbours", async (user) => {
  await user.button(/Loop body/).click();
  await user.page.locator(".vertex", { hasText: "squash" }).click();
  await user.sees(".inspector h3", "Tanh");
  await user.sees(".inspector .source", "decoder.py:43state = torch.tanh(mixed)");
  await user.page.locator(".inspector").getByRole("button", { name: "mix (Add)" }).click();
  await user.sees(".inspector .ports", "recurrent");
});

visit("the picture pans, zooms and fits, by mouse and by keyboard", async (user) => {
  const { mouse, keyboard } = user.page;
  await user.drop(fixture("onnx/cycle_two_nodes.onnx"));
  await user.button("Fit").click();
  const place = () => user.page.locator(".vertex.faulty rect").first().boundingBox();
  const start = await place();
  await mouse.move(start.x + 9, start.y + 9);
  await mouse.down();
  await mouse.move(start.x + 109, start.y + 9, { steps: 2 });
  await mouse.up();
  assert.equal(Math.round((await place()).x - start.x), 100);
  assert.ok(await user.page.locator(".inspector").isHidden(), "a drag is no click");
  await user.button("Zoom in").click();
  assert.equal(((await place()).width / start.width).toFixed(2), "1.25");
  await user.page.locator(".surface").focus();
  await keyboard.press("0");
  assert.deepEqual(await place(), start);
  await keyboard.press("ArrowRight");
  assert.ok((await place()).x < start.x);
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await user.page.locator(".inspector").waitFor();
  await keyboard.press("Escape");
  await user.page.locator(".inspector").waitFor({ state: "hidden" });
});

visit("findings are grouped, paged, and filtered by severity and by node", async (user) => {
  const readers = range(30).map((i) => [`reader_${i}`, `gone_${i}`]);
  await user.drop(user.write("many.pbtxt", textGraph([...readers, ...ring(2), ["late", "early"], ["early"]])));
  await user.sees(".group", "undefined-input30");
  assert.equal(await user.page.locator(".finding.error").count(), 1 + 25);
  await user.button(/Show more \(5 left\)/).click();
  await user.sees(".finding", "gone_29");
  await user.page.getByRole("searchbox").fill("READER_17");
  await user.sees(".surface .missing", "gone_17");
  assert.equal(await user.page.locator(".finding").count(), 1);
  await user.button(/31 errors/).click();
  await user.sees(".findings", "No finding matches.");
});

visit("a sound model shows its counts, its scopes and its order, with search", async (user) => {
  const file = fixture("tensorflow/const_after_consumer.pb");
  await user.drop(file);
  await user.tab("Graph").click();
  await user.sees(".rows .row");
  assert.deepEqual(
    await user.page.locator(".row:has(.place) .name").allTextContents(),
    user.unknot("sort", file).stdout.trim().split("\n"),
  );

  await user.button("unknot").click();
  await user.button(/Loop body/).click();
  await user.sees(".facts", "7 nodes");
  await user.tab("Graph").click();
  await user.button(/main\/decode\/body/).click();
  await user.sees(".list-title", "5 nodes, as listed");
  await user.page.getByRole("searchbox").fill("matmul");
  await user.sees(".list-title", "2 found");
  await user.page.locator(".row", { hasText: "recur" }).click();
  await user.sees(".inspector", "w_state");
});

visit("names stay text in the page, the SVG and the Markdown", async (user) => {
  const names = [
    '<img src=x onerror="alert(1)">',
    "</text><script>alert(1)</script>",
    "````\n# [a](b) @all\u202e\x1b\uffff",
  ];
  const made = user.write(
    "<b>`.onnx",
    onnx(names.map((name, i) => [name, [i ? names[i - 1] : "y"], i < 2 ? name : "y"])),
  );
  for (const file of [fixture("onnx/cycle_odd_names.onnx"), made]) {
    await user.drop(file);
    await user.page.locator(".vertex.faulty").first().click();
    await user.sees(".inspector dl");
    assert.equal(await user.page.locator("main :is(img, script, b, a)").count(), 0);
    const tags = await user.page.evaluate(
      (text) =>
        [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("*")].map(({ tagName }) => tagName),
      (await user.download("Save SVG")).bytes.toString(),
    );
    assert.deepEqual(new Set(tags), new Set(["svg", "title", "rect", "g", "path", "text", "tspan"]));
  }
  assert.ok((await user.drawn(".vertex .name")).includes(names[0]));

  await user.button("Copy Markdown").click();
  await user.sees(".toast", "Copied");
  const [title, ...rest] = (await user.page.evaluate(() => navigator.clipboard.readText())).split("\n");
  assert.equal(title, "### unknot report on `` <b>`.onnx ``");
  const [before, fenced, after, ...more] = rest.join("\n").split(/^`{5}(?:text)?$/m);
  assert.deepEqual(more, []);
  assert.ok(fenced.includes(names[0]) && !fenced.includes("\u202e") && !fenced.includes("\x1b"));
  assert.doesNotMatch(before + after, /[<@`]/);
});
