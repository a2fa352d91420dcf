// Asks the core which tools a model can be checked for, so that the page's menus need no list of their own.

/**
 * @param {Uint8Array<ArrayBuffer>} wasm the page's module
 * @returns {import("./src/ui/target-menu.js").TargetChoice[]}
 */
export function targetsOf(wasm) {
  const module = new WebAssembly.Module(wasm);
  const unused = new Proxy({}, { get: () => () => 0 });
  const { exports } = new WebAssembly.Instance(module, new Proxy({}, { get: () => unused }));
  const targetAt = /** @type {(index: number) => number} */ (exports.uk_js_target);
  const memory = Buffer.from(/** @type {WebAssembly.Memory} */ (exports.memory).buffer);
  /** @param {number} address of a pointer to a C string, or of NULL */
  const textAt = (address) => {
    const start = memory.readUInt32LE(address);
    return start ? memory.toString("utf8", start, memory.indexOf(0, start)) : "";
  };
  const targets = [];
  for (let index = 1; targetAt(index); index++) {
    const [name, title, versions] = [0, 4, 8].map((offset) => textAt(targetAt(index) + offset));
    targets.push({ name, title, versions: versions.split(" ").filter(Boolean).reverse() });
  }
  return targets.sort((a, b) => a.name.localeCompare(b.name));
}
