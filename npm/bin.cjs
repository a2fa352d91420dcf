#!/usr/bin/env node
async function run() {
  require("./built.cjs")();
  return require("./dist/cli.cjs").main(process.argv.slice(2));
}

run().then(process.exit, (error) => {
  // An uncaught exception would exit 1, which means that the model has errors.
  console.error(`unknot: ${error.message}`);
  process.exitCode = 2;
});
