// usage: page.mjs MODEL
// Gives the built page a model in Chromium. Prints, as JSON, the time to its verdict and the page's longest stall.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const executablePath = process.env.CHROMIUM || execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(new URL("../web/dist/index.html", import.meta.url).href);

const watch = await page.evaluateHandle(() => ({
  result: new Promise((resolve) => {
    const onChosen = () => {
      const start = performance.now();
      let [latest, stall] = [start, 0];
      setInterval(() => {
        const now = performance.now();
        [latest, stall] = [now, Math.max(stall, now - latest)];
        const outcome = document.querySelector("[data-verdict]")?.getAttribute("data-verdict");
        if (outcome) resolve({ seconds: (now - start) / 1000, stall_seconds: stall / 1000, outcome });
      }, 4);
    };
    addEventListener("change", onChosen, { capture: true, once: true });
  }),
}));
await page.setInputFiles("#picker", process.argv[2]);
await page.waitForSelector("[data-verdict]", { timeout: 120_000 });
console.log(JSON.stringify(await watch.evaluate(({ result }) => result)));
await browser.close();
