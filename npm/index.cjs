require("./built.cjs")();
module.exports = require("./dist/node.cjs");
