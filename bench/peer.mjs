// usage: peer.mjs (unknot | toposort) MODEL
// Runs one JavaScript library, and prints the time of its work as JSON. Imports are left out.
import fs from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** @type {Record<string, () => (model: string) => Promise<string>>} */
const libraries = {
  unknot() {
    const { check } = require("unknot");
    return async (model) => (await check(model)).verdict;
  },
  toposort() {
    /** @type {typeof import("onnx-proto")} */
    const { onnx } = require("onnx-proto");
    const toposort = require("toposort");
    return async (model) => {
      const nodes = onnx.ModelProto.decode(fs.readFileSync(model)).graph?.node ?? [];
      const producers = new Map();
      for (const [index, node] of nodes.entries()) for (const name of node.output ?? []) producers.set(name, index);
      const edges = [];
      for (const [index, node] of nodes.entries())
        for (const name of node.input ?? []) if (producers.has(name)) edges.push([producers.get(name), index]);
      toposort.array([...nodes.keys()], edges);
      return "ok";
    };
  },
};

const [library, model] = process.argv.slice(2);
const work = libraries[library]();
const start = performance.now();
const outcome = await work(model).catch(String);
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, outcome }));
