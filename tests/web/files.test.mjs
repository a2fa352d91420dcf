// Files going in and coming out.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { cyclic, fixture, sound, unsorted, withExternalData, writeLarge } from "../cli/support.mjs";
import { ring, textGraph, visit } from "./support.mjs";

visit("each drop gets the verdict and the words of the command line, also after a bad file", async (user) => {
  const cases = [
    ["files/lfs_pointer.onnx", "unreadable"],
    ["onnx/ok_functions.onnx", "ok"],
    ["files/empty.onnx", "unreadable"],
    ["onnx/unsorted_reversed.onnx", "unsorted"],
    ["tensorflow/text_cycle.pbtxt", "invalid"],
    ["files/MODÈLE v2 (1).ONNX", "ok"],
    ["files/fingerprint.pb", "unreadable"],
  ];
  for (const [file, verdict] of cases) {
    await user.drop(fixture(file));
    assert.deepEqual(await user.verdicts(), [verdict], file);
    const report = JSON.parse(user.unknot("check", fixture(file), "--format", "json").stdout);
    const summary = verdict === "unreadable" ? report.findings[0].message : report.summary;
    assert.ok((await user.page.locator(".banner h2").textContent()).includes(summary.slice(1)), file);
  }
});

visit("each example has its verdict", async (user) => {
  const examples = [
    [/Loop body/, ["invalid"], ".box-tab"],
    [/float16/, ["unsorted"], ".link.faulty"],
    [/control cycle/, ["invalid"], ".link.control.faulty"],
    [/while loop/, ["ok"], ".link.loop-back"],
  ];
  for (const [title, verdicts, part] of examples) {
    await user.button(title).click();
    assert.deepEqual(await user.verdicts(), verdicts);
    await user.drawn(part);
    await user.button("unknot").click();
  }
});

visit("the picker takes several files, and the first that has a fault is shown", async (user) => {
  await user.page
    .locator("input[type=file]")
    .setInputFiles([user.write("m10.onnx", cyclic), user.write("m9", unsorted), user.write("a.onnx", sound)]);
  assert.deepEqual(await user.verdicts(), ["ok", "unsorted", "invalid"]);
  await user.sees(".banner .facts", "m9");
  await user.button(/m10/).click();
  await user.sees(".finding", "wait for each other");
});

visit("a SavedModel folder is one model, and a folder without one says so", async (user) => {
  await user.drop(fixture("tensorflow/saved_model_function_cycle"));
  assert.deepEqual(await user.verdicts(), ["invalid"]);
  await user.sees(".banner .facts", /^saved_model_function_cycleTensorFlow SavedModel/);
  await user.drop(path.dirname(user.write("notes/readme.txt", "hello")));
  await user.sees(".banner", "There is no model here.");
});

visit("side files are checked if they are dropped, with the model or later, and are no error if not", async (user) => {
  const model = user.write("m.onnx", withExternalData("w.bin", "data/v.pb"));
  const [whole, short] = [user.write("w.bin", "1234"), user.write("data/v.pb", "1")];
  await user.drop(model, whole);
  assert.deepEqual(await user.verdicts(), ["unsorted"]);
  await user.sees(".finding.note", /not checked/);
  await user.drop(short);
  assert.deepEqual(await user.verdicts(), ["invalid"]);
  await user.drop(user.folder);
  assert.deepEqual(await user.verdicts(), ["invalid"]);
});

visit("the download is what `unknot fix` writes, and its changes are listed", async (user) => {
  const weighty = user.write("weighty.onnx", "");
  writeLarge(
    { write: (files) => user.write("weighty.onnx", files["weighty.onnx"]), path: () => weighty },
    "weighty.onnx",
    unsorted,
    3 << 20,
  );
  const files = ["onnx/unsorted_loop_body.onnx", "onnx/shadow_node_output.onnx", "tensorflow/const_inserted_twice.pb"];
  for (const file of [...files.map(fixture), weighty]) {
    await user.drop(file);
    const { name, bytes } = await user.download("Download fixed model");
    const { changes } = JSON.parse(user.unknot("fix", file, "-o", name, "--format", "json").stdout);
    assert.equal(name, path.basename(file).replace(".", ".fixed."));
    assert.ok(bytes.equals(fs.readFileSync(path.join(user.folder, name))), file);
    assert.ok(!bytes.equals(fs.readFileSync(file)), file);
    await user.sees("dialog .changes", changes[0].message);
    await user.button("Close").click();
  }
});

visit("a model that cannot be repaired has no download", async (user) => {
  await user.drop(user.write("m.onnx", cyclic));
  await user.button("Save JSON").waitFor();
  assert.equal(await user.button("Download fixed model").count(), 0);
});

visit("the saved JSON is the command line's, and the copied Markdown holds the finding", async (user) => {
  await user.drop(user.write("m.onnx", fs.readFileSync(fixture("onnx/cycle_with_source_lines.onnx"))));
  const expected = JSON.parse(user.unknot("check", "m.onnx", "--format", "json").stdout);
  assert.deepEqual(JSON.parse((await user.download("Save JSON")).bytes), expected);
  await user.button("Copy Markdown").click();
  await user.sees(".toast", "Copied");
  const markdown = await user.page.evaluate(() => navigator.clipboard.readText());
  assert.ok(markdown.startsWith("### unknot report on `m.onnx`\n"));
  assert.ok(markdown.includes(expected.findings[0].message));
});

visit("an anonymized extract keeps the finding and none of the names, and comes with its mapping", async (user) => {
  await user.drop(
    user.write(
      "secret.pbtxt",
      textGraph([
        ["secret_a", "secret_b"],
        ["secret_b", "secret_a"],
      ]),
    ),
  );
  await user.button("Anonymized extract").click();
  const { name, bytes } = await user.download("Download extract");
  assert.doesNotMatch(name + bytes, /secret/);
  assert.equal(
    JSON.parse(user.unknot("check", user.write(name, bytes), "--format", "json").stdout).findings[0].code,
    "cycle",
  );
  const mapping = JSON.parse((await user.download("Save mapping")).bytes);
  assert.ok(bytes.includes(mapping.find(({ original }) => original === "secret_a").name));
  await user.sees("dialog .mapping", "secret_b");
});

visit("long work shows its progress, and can be cancelled and tried again", async (user) => {
  // A Worker that holds back its answers stands for a slow file, however fast this machine is.
  await user.page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = () => {};
    window.resume = () => Object.assign(Worker.prototype, { postMessage });
  });
  await user.drop(user.write("ring.pbtxt", textGraph(ring(10))));
  await user.page.getByRole("progressbar").waitFor();
  await user.button("Cancel").click();
  await user.sees(".banner", "Cancelled");
  assert.equal(await user.page.getByRole("progressbar").count(), 0);
  await user.page.evaluate(() => void window.resume());
  await user.button("Try again").click();
  assert.deepEqual(await user.verdicts(), ["invalid"]);
});
