// A model's side files: there, missing, out of sight, and dropped later.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { sound, withExternalData } from "../cli/support.mjs";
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
