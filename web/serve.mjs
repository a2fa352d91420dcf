// Serves the built page to this computer alone: node web/serve.mjs [PORT]. Port 0 takes any that is free.
import fs from "node:fs";
import http from "node:http";

const DEFAULT_PORT = 8000;
const page = new URL("dist/index.html", import.meta.url);
const [wanted] = process.argv.slice(2);

/** @param {string} message */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

if (wanted !== undefined && !(/^\d+$/.test(wanted) && Number(wanted) < 65536)) fail(`"${wanted}" is not a port number`);
if (!fs.existsSync(page)) fail("the page is not built; run `npm run build`");

const server = http.createServer(({ url = "" }, response) => {
  if (!/^\/(index\.html)?(\?|$)/.test(url)) return void response.writeHead(404).end("Not found\n");
  response.writeHead(200, { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-cache" });
  response.end(fs.readFileSync(page));
});
server.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code === "EADDRINUSE" && wanted === undefined) server.listen(0, "127.0.0.1");
  else fail(error.message);
});
server.on("listening", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`The page is at http://127.0.0.1:${port}/ (Ctrl-C stops it)`);
});
server.listen(Number(wanted ?? DEFAULT_PORT), "127.0.0.1");
