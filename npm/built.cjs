const fs = require("node:fs");
const path = require("node:path");

/** Throws unless the package was built. A git install with --ignore-scripts succeeds without building it. */
module.exports = function expectBuilt() {
  if (fs.existsSync(path.join(__dirname, "dist", "unknot.wasm"))) return;
  throw new Error(
    "unknot's WebAssembly has not been built. An install from git builds it in the `prepare` script, which " +
      "--ignore-scripts turns off: install again without that, or install the tarball that `npm pack` makes. " +
      "In a checkout, run `npm run build`.",
  );
};
