// Drives the Chromium on PATH. A script error, a console error or a breach of the content security policy fails
// the test that opened the page.

import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { closeFirst } from "./harness.mjs";

/** @typedef {import("playwright-core").Page} Page */

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = {
  viewport: { width: 390, height: 780 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};

// The first line halves the CPU time of opening a page. The flag replaces Playwright's own, so the rest repeats that.
const FEATURES_OFF = [
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
  "AcceptCHFrame,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,DialMediaRouteProvider",
  "GlobalMediaControls,HttpsUpgrades,LensOverlay,MediaRouter,PaintHolding,RenderDocument,Translate",
].join();

/** @type {Promise<import("playwright-core").Browser> | undefined} */
let launched;
after(async () => (await launched)?.close());

function launch() {
  const executablePath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH; `make test` installs it");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", `--disable-features=${FEATURES_OFF}`],
  });
}

/**
 * Opens `url` in a profile of its own, which closes when the test ends. The tests of one file share a browser.
 * @param {import("node:test").TestContext} t
 * @param {string | null} url null opens a blank page
 * @param {import("playwright-core").BrowserContextOptions & {allow?: RegExp}} [options] DESKTOP by default. `allow`
 *   matches the console errors that the test provokes, such as /status of 409/ .
 * @returns {Promise<Page>}
 */
export async function openPage(t, url, { allow, ...options } = {}) {
  launched ??= launch();
  const context = await (await launched).newContext({ ...DESKTOP, locale: "en-GB", ...options });
  context.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error().stack ?? error.error().message));
  context.on("console", (message) => {
    const text = `${message.text()} (${message.location().url})`;
    if (message.type() === "error" && !allow?.test(text)) problems.push(text);
  });
  closeFirst(t, () => context.close());
  t.after(() => assert.deepEqual(problems, [], "the page reported errors"));
  const page = await context.newPage();
  if (url) await page.goto(url);
  return page;
}

/**
 * Checks that the page does not scroll sideways and, if DEPTHCROWD_SCREENSHOTS names a folder, saves NAME.png there.
 * @param {Page} page
 * @param {string} name
 */
export async function look(page, name) {
  const folder = process.env.DEPTHCROWD_SCREENSHOTS;
  if (folder) {
    mkdirSync(folder, { recursive: true });
    await page.screenshot({ path: path.join(folder, `${name}.png`), fullPage: true });
  }
  const width = await page.evaluate("document.documentElement.scrollWidth");
  assert.ok(
    Number(width) <= (page.viewportSize()?.width ?? 0),
    `${name} is ${width} px wide and scrolls sideways`,
  );
}
