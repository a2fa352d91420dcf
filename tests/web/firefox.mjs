// Drives Firefox, which is $FIREFOX or the firefox-esr on the PATH. Playwright cannot drive that build, and Debian has no
// geckodriver, so this sends the WebDriver commands to Firefox's own server, Marionette, as geckodriver would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

/** The first truthy thing that `look` gives. */
export async function until(what, look) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`waited in vain for ${what}`);
}

/** Each message is its length, a colon, and JSON. */
async function* messagesOf(socket) {
  let pending = Buffer.alloc(0);
  for await (const chunk of socket) {
    pending = Buffer.concat([pending, chunk]);
    for (let start = pending.indexOf(":") + 1; start > 0; start = pending.indexOf(":") + 1) {
      const end = start + Number(pending.subarray(0, start - 1));
      if (end > pending.length) break;
      yield JSON.parse(pending.subarray(start, end));
      pending = pending.subarray(end);
    }
  }
}

/** Starts it with its profile and its downloads in `folder`. Gives `send` for one command at a time, and `close`. */
export async function startFirefox(folder) {
  const preferences = {
    "marionette.port": 0,
    "browser.download.folderList": 2,
    "browser.download.dir": folder,
    "browser.download.alwaysOpenPanel": false,
  };
  const line = (pair) => `user_pref(${pair.map((part) => JSON.stringify(part)).join(", ")});\n`;
  fs.writeFileSync(path.join(folder, "user.js"), Object.entries(preferences).map(line).join(""));
  const args = ["--headless", "--marionette", "--no-remote", "--profile", folder];
  const env = { ...process.env, HOME: folder };
  const browser = spawn(process.env.FIREFOX || "firefox-esr", args, { env, stdio: "ignore" });
  await once(browser, "spawn");
  const ended = once(browser, "exit");
  const close = () => browser.kill() && ended;
  try {
    const portFile = path.join(folder, "MarionetteActivePort");
    const port = await until("Firefox", () => fs.existsSync(portFile) && Number(fs.readFileSync(portFile)));
    const socket = net.connect(port, "127.0.0.1");
    const messages = messagesOf(socket);
    await messages.next();
    let id = 0;
    const send = async (command, parameters = {}) => {
      const json = JSON.stringify([0, ++id, `WebDriver:${command}`, parameters]);
      socket.write(`${Buffer.byteLength(json)}:${json}`);
      const [, , error, result] = (await messages.next()).value;
      if (error) throw new Error(`${command}: ${error.message}`);
      return result?.value;
    };
    await send("NewSession");
    return { send, close: () => socket.destroy() && close() };
  } catch (error) {
    await close();
    throw error;
  }
}
