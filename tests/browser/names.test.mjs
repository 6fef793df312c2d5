// Hostile class, scene, volunteer, worker and link names, through the maintainer's pages and the server's files.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { look, openPage } from "../support/browser.mjs";
import { press } from "../support/drawing.mjs";
import { readCsv, scratch } from "../support/harness.mjs";
import { startServer } from "../support/server.mjs";

const hostile = (what) => `=../<img src=x>"é椅, ${what}`;

test("hostile names stay text in the maintainer's pages and in the server's files", async (t) => {
  const server = await startServer(t, {
    classes: ["cup"],
    settings: { name: hostile("project"), workers_per_hit: 2, task_cents: 5, upload_cents: 5 },
  });
  const { maintainer } = server;
  const page = await openPage(t, maintainer.link);
  await page.getByRole("link", { name: "Classes" }).click();
  await press(page, "Add classes");
  const offer = async (buffer) => {
    await page.getByLabel("CSV file").setInputFiles({ name: "classes.csv", mimeType: "text/csv", buffer });
    await press(page, "Show the cost");
  };
  await offer(Buffer.from("class\nthéière\n", "latin1"));
  await page.getByText("is not UTF-8").waitFor();
  await offer(Buffer.from(`\ufeffClass;Notes\r\n"${hostile("class").replace('"', '""')}";\r\njar;\r\n`));
  await page.getByRole("dialog").getByText(hostile("class")).waitFor();
  await look(page, "classes-from-a-file");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await page.getByRole("heading", { name: hostile("class") }).waitFor();

  await (await server.volunteer(hostile("volunteer"))).upload(1, { meta: { scene: hostile("scene") } });
  await server.accept(1);
  const workers = [await server.worker(hostile("worker")), await server.worker()];
  for (const worker of workers) await worker.answer(await worker.claim(), [[2, 5, 5, 30, 30]]);
  await maintainer.post("links", { kind: "prolific", name: hostile("link") });
  const payout = await maintainer.post("payouts");

  for (const [view, names] of Object.entries({
    overview: ["project", "class"],
    gallery: ["class", "volunteer", "scene"],
    "image/1": ["class", "volunteer", "scene", "worker"],
    scenes: ["volunteer", "scene"],
    workers: ["worker"],
    [`workers/${workers[0].id}`]: ["worker"],
    links: ["link"],
    agreement: ["class", "worker"],
    people: ["volunteer"],
    log: ["class", "link"],
  })) {
    const before = await page.locator("main h1").elementHandle();
    await page.goto(`${server.url}maintain#/${view}`);
    await before.waitForElementState("hidden");
    const text = await page.locator("main").textContent();
    for (const name of names) assert.ok(text.includes(hostile(name)), `${view} lacks the ${name}'s name`);
    assert.equal(await page.locator("img[src=x]").count(), 0, view);
  }

  const exported = server.export();
  const paid = scratch({
    "balances.csv": await maintainer.get("balances.csv"),
    "pay.csv": await maintainer.get(`payouts/${payout.id}/files/pay.csv`),
  });
  const cells = [exported, paid].flatMap((folder) =>
    fs
      .readdirSync(folder)
      .filter((name) => name.endsWith(".csv"))
      .flatMap((name) => readCsv(folder, name).flatMap(Object.values)),
  );
  for (const cell of cells) assert.doesNotMatch(cell, /^=/);
  for (const name of ["class", "worker", "volunteer"]) assert.ok(cells.includes(`'${hostile(name)}`), name);
  assert.ok(!cells.some((cell) => cell.includes(hostile("scene"))));
  for (const folder of [exported, path.join(exported, "color"), path.join(server.folder, "media")])
    for (const name of fs.readdirSync(folder)) assert.match(name, /^[\w.-]+$/);
});
