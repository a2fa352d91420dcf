// A model's side files: there, missing, out of sight, and dropped later.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fixture, sound, withExternalData } from "../cli/support.mjs";
import { visit } from "./support.mjs";

const WEIGHT = "1234";

/** Once the model has been fixed, only its side files can be at fault. */
function writeModel(user, name) {
  const file = user.write(name, withExternalData("w.bin", "data/v.pb"));
  const sides = ["w.bin", "data/v.pb"].map((side) => user.write(path.join(path.dirname(name), side), WEIGHT));
  assert.equal(user.unknot("fix", name, "--in-place").status, 0);
  for (const side of sides) fs.rmSync(side);
  return file;
}

visit("a folder that lacks a side file is invalid, until that file is dropped", async (user) => {
  const folder = path.dirname(writeModel(user, "export/m.onnx"));
  user.write("export/w.bin", WEIGHT);
  await user.drop(folder);
  await user.getsVerdict("invalid");
  await user.sees(".finding.error", /data\/v\.pb.* is missing/);
  await user.drop(user.write("elsewhere/v.pb", WEIGHT));
  await user.getsVerdict("ok");
  await user.sees(".banner.ok .facts", "export/m.onnx");
});

visit("the banner says so while a side file could not be looked at", async (user) => {
  await user.drop(writeModel(user, "m.onnx"));
  await user.sees(".banner.doubtful", "2 side files, such as w.bin, could not be looked at");
  await user.pick("Add side files", user.write("w.bin", WEIGHT));
  await user.sees(".banner.doubtful", "The side file v.pb could not be looked at");
  user.write("data/.DS_Store", "");
  await user.drop(path.dirname(user.write("data/v.pb", WEIGHT)));
  await user.sees(".banner.ok .facts", "m.onnx");
  assert.equal(await user.page.locator(".finding").count(), 0);
});

visit("a side file counts without its subfolder, and a right one replaces a wrong one", async (user) => {
  await user.drop(writeModel(user, "m.onnx"), user.write("w.bin", WEIGHT), user.write("short/v.pb", "1"));
  await user.sees('[data-verdict="invalid"] .finding', "too short");
  await user.drop(user.write("whole/v.pb", WEIGHT));
  await user.sees('[data-verdict="ok"] .banner.ok', "m.onnx");
});

visit("another model's folder replaces the open one, though its side file has the same name", async (user) => {
  await user.drop(writeModel(user, "m.onnx"));
  await user.sees(".banner.doubtful");
  user.write("other/w.bin", WEIGHT);
  await user.drop(path.dirname(user.write("other/n.onnx", sound)));
  await user.sees(".facts", "other/n.onnx");
});

/** Gives the path of a file in a copy of a sound SavedModel. */
function copySavedModel(user, name = "saved_model_valid") {
  fs.cpSync(fixture(`tensorflow/${name}`), path.join(user.folder, "sm"), { recursive: true });
  return (...parts) => path.join(user.folder, "sm", ...parts);
}

const SHARD = "variables/variables.data-00000-of-00001";
const INDEX = "variables/variables.index";

visit("a SavedModel whose variables folder is empty is invalid", async (user) => {
  const at = copySavedModel(user);
  for (const file of [SHARD, INDEX]) fs.rmSync(at(file));
  assert.equal(user.unknot("check", "sm").status, 1);
  await user.drop(at());
  await user.sees('[data-verdict="invalid"] .finding', "variables.index");
});

visit("a SavedModel's variables join it as a folder, loose, or one by one", async (user) => {
  const at = copySavedModel(user);
  for (const drops of [[["variables"]], [[INDEX, SHARD]], [[SHARD], [INDEX]], [[INDEX], [SHARD]]]) {
    await user.drop(at("saved_model.pb"));
    for (const files of drops) {
      await user.sees(".banner.doubtful");
      await user.drop(...files.map((file) => at(file)));
    }
    await user.sees(".banner.ok .facts", "saved_model.pb");
  }
  fs.rmSync(at(SHARD));
  await user.drop(at("saved_model.pb"));
  await user.drop(at("variables"));
  await user.sees('[data-verdict="invalid"] .finding', /data-00000.* is missing/);
});

visit("one side file of a subfolder leaves the other unseen, and what comes with it is passed over", async (user) => {
  await user.drop(user.write("m.onnx", withExternalData("data/w.bin", "data/v.bin")));
  await user.drop(user.write("w.bin", WEIGHT), user.write("config.json", "{}"));
  await user.sees('[data-verdict="unsorted"] .banner', "The side file v.bin could not be looked at");
  await user.button("Copy Markdown").click();
  await user.sees(".toast");
  assert.match(await user.page.evaluate(() => navigator.clipboard.readText()), /not be looked at, such as data.v\.bin/);
  await user.download("Download fixed model");
  await user.sees("dialog .banner.doubtful", "may still fail");
});

visit("a repair leaves a model invalid while its folder lacks a side file", async (user) => {
  await user.drop(path.dirname(user.write("export/m.onnx", withExternalData("w.bin", "v.bin"))));
  await user.download("Download fixed model");
  await user.sees("dialog .banner.invalid ~ .notices", "is missing");
});

visit("a side file that comes while the check runs joins its model", async (user) => {
  const file = writeModel(user, "m.onnx");
  await user.page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      if (message.method === "survey") window.goOn = () => postMessage.call(this, message);
      else postMessage.call(this, message);
      if (message.method === "holdsModel") window.resume = () => Object.assign(Worker.prototype, { postMessage });
    };
  });
  await user.drop(file);
  await user.page.waitForFunction(() => window.goOn);
  await user.release(user.write("w.bin", WEIGHT));
  await user.page.waitForFunction(() => window.resume);
  await user.page.evaluate(() => window.resume() && window.goOn());
  await user.sees(".banner.doubtful", "The side file v.pb could not be looked at");
});

visit("a folder that is slow to list shows that, and gives way to a newer drop", async (user) => {
  await user.page.evaluate(() => {
    const { getFile } = FileSystemFileHandle.prototype;
    const held = new Promise((resolve) => Object.assign(window, { goOn: resolve }));
    FileSystemFileHandle.prototype.getFile = function () {
      window.listed = held.then(() => getFile.call(this));
      return window.listed;
    };
  });
  await user.drop(path.dirname(user.write("slow/old.onnx", sound)));
  await user.page.getByText("Listing the files").waitFor();
  await user.drop(user.write("new.onnx", sound));
  await user.sees(".facts", "new.onnx");
  await user.page.evaluate(() => window.goOn() ?? window.listed.then(() => new Promise(requestAnimationFrame)));
  await user.page.locator("#work").waitFor({ state: "hidden" });
  assert.match((await user.texts(".facts"))[0], /^new\.onnx/);
});

visit("a folder of links is not called empty, and a link that is dropped itself is read", async (user) => {
  const link = path.join(user.folder, "models--a--b/snapshots/1/model.onnx");
  fs.mkdirSync(path.dirname(link), { recursive: true });
  fs.symlinkSync(user.write("models--a--b/blobs/0f", sound), link);
  await user.drop(path.dirname(link));
  await user.sees(".banner", "does not follow the links");
  await user.drop(link);
  await user.sees(".banner.ok", "model.onnx");
});
