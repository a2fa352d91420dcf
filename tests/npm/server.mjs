// A web server on loopback that serves a folder by ranges, and can be told to misbehave.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

/** `fault` gets each request, and gives a status, "ignore ranges", "cut" or nothing. */
export async function serve(t, folder) {
  const state = { fault: () => {}, requests: [] };
  const server = http.createServer((request, response) => {
    const file = path.join(folder, decodeURIComponent(new URL(request.url, state.url).pathname));
    const fault = state.fault(request) ?? (fs.existsSync(file) ? undefined : 404);
    state.requests.push(request);
    for (const name of ["allow-origin", "allow-headers", "expose-headers"])
      response.setHeader(`access-control-${name}`, "*");
    if (typeof fault === "number" || request.method === "OPTIONS") return response.writeHead(fault ?? 204).end();
    const { size, mtimeMs } = fs.statSync(file);
    if (fault === "ignore ranges")
      return fs.createReadStream(file).pipe(response.writeHead(200, { "content-length": size }));
    const [start, last] = request.headers.range.match(/\d+/g).map(Number);
    const end = Math.min(last, size - 1);
    if (start >= size) return response.writeHead(416).end();
    const range = { "content-range": `bytes ${start}-${end}/${size}`, "content-length": end - start + 1 };
    response.writeHead(206, { ...range, etag: `"${mtimeMs}"` });
    if (fault === "cut") response.write("a start", () => response.destroy());
    else fs.createReadStream(file, { start, end }).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${server.address().port}`;
  return state;
}
