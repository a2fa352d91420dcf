// Files going in and coming out.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { cyclic, fixture, sound, unsorted, writeLarge } from "../cli/support.mjs";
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
    [/out of order/, ["unsorted"], ".link.faulty"],
    [/float16 missed/, ["invalid"], ".link.faulty"],
    [/batch size/, ["ok"], ".link.faulty"],
    [/mask/, ["invalid"], ".vertex.faulty"],
    [/leaves the GPU/, ["ok"], ".vertex.on-cpu"],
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
  const resume = await user.stallWorker();
  await user.drop(user.write("ring.pbtxt", textGraph(ring(10))));
  await user.page.getByRole("progressbar").waitFor();
  await user.button("Cancel").click();
  await user.sees(".banner", "Cancelled");
  assert.equal(await user.page.getByRole("progressbar").count(), 0);
  await resume();
  await user.button("Try again").click();
  assert.deepEqual(await user.verdicts(), ["invalid"]);
});

visit("a file that has changed on disk is said to, and can be opened again", async (user) => {
  const file = user.write("m.onnx", unsorted);
  await user.drop(file);
  await user.drawn(".vertex");
  user.write("m.onnx", cyclic);
  fs.utimesSync(file, 1, 1);
  await user.button("Download fixed model").click();
  await user.sees(".toast", "The file m.onnx has changed on disk");
  await user.page.getByLabel("Runtime").selectOption("TensorRT");
  await user.sees(".banner h2", "The file m.onnx has changed on disk");
  await user.pick("Open it again", file);
  await user.getsVerdict("invalid");
});

visit("a double click downloads once, and so do clicks during the work", async (user) => {
  const names = [];
  user.page.on("download", (download) => names.push(download.suggestedFilename()));
  await user.drop(user.write("m.onnx", unsorted));
  await user.button("Save SVG").dblclick();
  await user.button("Download fixed model").evaluate((button) => [button.click(), button.click()]);
  await user.button("Close").click();
  await user.download("Save JSON");
  assert.deepEqual(names, ["m.finding-1.svg", "m.fixed.onnx", "m.report.json"]);
});

visit("Back and Forward move among the files that were opened", async (user) => {
  await user.drop(user.write("first.onnx", unsorted));
  await user.getsVerdict("unsorted");
  await user.drop(user.write("second.onnx", cyclic));
  await user.getsVerdict("invalid");
  await user.page.goBack();
  await user.getsVerdict("unsorted");
  await user.page.goBack();
  await user.button("Choose files").waitFor();
  await user.page.goForward();
  await user.sees(".facts", "first.onnx");
});

visit("many files have a tally, which lists those of one verdict", async (user) => {
  const contents = { "a.onnx": sound, "b.onnx": sound, "c.onnx": cyclic, "d.onnx": unsorted, "notes.txt": "" };
  for (const [name, content] of Object.entries(contents)) user.write(name, content);
  await user.drop(user.folder);
  await user.sees(".tally", "2 ok1 unsorted1 invalid1 other file skipped");
  await user.button("1 invalid").click();
  await user.sees(".facts", "c.onnx");
  assert.deepEqual(await user.verdicts(), ["invalid"]);
});
