// What the pages cost in Chromium: the worker's step to the next picture on a slow line, and each of the
// maintainer's views in a large project.     usage: pages [HITS]
import path from "node:path";
import { test } from "node:test";
import { openPage } from "../support/browser.mjs";
import { drawBox, freshTask } from "../support/drawing.mjs";
import { readText, root, run, scratch } from "../support/harness.mjs";
import { startServer } from "../support/server.mjs";

const HITS = Number(process.argv[2] ?? 100_000);
const PICTURES = 9;
const LATENCY_MS = 300;
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Gives a function that reads the CPU time of the page's main thread, in milliseconds. */
async function cpuClock(page) {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () =>
    1000 *
    (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
}

/** Runs in the page, and notes the time from each Enter until another picture is painted. */
function watchForNextPicture() {
  const { prototype } = CanvasRenderingContext2D;
  const { drawImage } = prototype;
  let pressed = 0;
  let shown;
  addEventListener(
    "keydown",
    () => {
      pressed = performance.now();
    },
    true,
  );
  window.steps = [];
  prototype.drawImage = function (picture, ...place) {
    if (shown && picture !== shown) window.steps.push(performance.now() - pressed);
    shown = picture;
    drawImage.call(this, picture, ...place);
  };
}

test("the worker's next picture", async (t) => {
  const dataset = path.join(scratch(), "rooms");
  run("depthcrowd-sim", ["rooms", "-o", dataset, "--quick", "--rooms", 1, "--views", PICTURES + 1]);
  const server = await startServer(t, { dataset, importArguments: ["--boxes", "ignore"] });
  const page = await openPage(t, null);
  await page.addInitScript(watchForNextPicture);
  await page.goto((await server.worker()).link);
  const tools = await page.context().newCDPSession(page);
  await tools.send("Network.enable");
  await tools.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: LATENCY_MS,
    downloadThroughput: 125_000,
    uploadThroughput: 125_000,
  });
  for (let step = 1; step <= PICTURES; step++) {
    await freshTask(page);
    await drawBox(page, { width: 640, height: 480 }, { x_min: 100, y_min: 100, x_max: 200, y_max: 200 });
    await page.waitForTimeout(3000);
    await page.keyboard.press("Enter");
    await page.waitForFunction((count) => window.steps.length === count, step);
  }
  const steps = await page.evaluate(() => window.steps);
  console.log(
    `Enter to the next picture, at ${LATENCY_MS} ms and 1 Mbit/s: median ${median(steps).toFixed(0)} ms, worst ${Math.max(...steps).toFixed(0)} ms`,
  );
});

test("the maintainer's views", async (t) => {
  const server = await startServer(t);
  await server.stop();
  const input = `.parameter set @hits ${HITS}\n${readText(root, "tests/bench/server_fill.sql")}`;
  run("sqlite3", ["-bail", path.join(server.folder, "project.sqlite")], { input });
  await server.start();
  // The rows are made up, so there are no pictures to send.
  const page = await openPage(t, server.maintainer.link, { allow: /thumbnail/ });
  await page.locator("main h1").waitFor();
  const cpu = await cpuClock(page);
  const addresses = await page.locator(".sidebar a").evaluateAll((links) => links.map((link) => link.hash));
  for (const address of [...addresses.reverse(), "#/gallery?sort=disagreement", "#/gallery?class=3"]) {
    const before = await cpu();
    const elapsed = await page.evaluate(async (hash) => {
      const start = performance.now();
      const shown = new Promise((resolve) =>
        new MutationObserver(resolve).observe(document.querySelector("main"), { childList: true }),
      );
      location.hash = hash;
      await shown;
      return performance.now() - start;
    }, address);
    console.log(
      `${address.padEnd(28)} ${elapsed.toFixed(0).padStart(5)} ms until shown, ${((await cpu()) - before).toFixed(0).padStart(4)} ms of the page's CPU`,
    );
  }
});
