// Changes to many rows, which the writer makes in steps so that workers need not wait for them.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { makeLink, startCampaign } from "../support/campaign.mjs";
import { readCsv, refused, run, scratch } from "../support/harness.mjs";
import { colorPng, startServer, tinyDataset } from "../support/server.mjs";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const sql = (server, text) => run("sqlite3", [path.join(server.folder, "project.sqlite"), text]);

test("an import, a pause and a reinstatement of many answers are whole when they reply", async (t) => {
  const count = 1100;
  const dataset = scratch({
    "images.csv": `image,width,height\n${times(count, (i) => `a${i},64,48\n`).join("")}`,
    "votes.csv": `image,worker,class,x_min,y_min,x_max,y_max\n${times(2 * count, (i) => `a${i >> 1},w${i & 1},cup,1,1,9,9\n`).join("")}`,
  });
  const server = await startServer(t, { classes: ["cup"], dataset });
  const { maintainer } = server;
  const boxes = async () => (await maintainer.get("progress")).boxes;
  assert.equal(await boxes(), count);
  const [{ id }] = (await maintainer.get("workers")).workers;
  const counted = () => Number(sql(server, "SELECT count(*) FROM task WHERE state = 'counted'"));
  const { revision } = await maintainer.put(`workers/${id}/standing`, { revision: 1, paused: true });
  assert.deepEqual([await boxes(), counted()], [0, count]);
  await maintainer.put(`workers/${id}/standing`, { revision, paused: false });
  assert.equal(sql(server, "SELECT count(*) FROM task WHERE state = 'excluded'"), "0\n");
  assert.deepEqual(server.command("check").problems, []);
});

test("a fault in a dataset's last image adds none of the others", async (t) => {
  const server = await startServer(t, { dataset: tinyDataset(1) });
  const names = [...times(60, (i) => `b${i}`), "a0"];
  const other = scratch({
    "images.csv": `image\n${names.join("\n")}\n`,
    ...Object.fromEntries(names.map((name, i) => [`color/${name}.png`, colorPng(i + 1)])),
  });
  refused("depthcrowd-server", ["import", server.folder, other], /a0: the project has another picture/);
  assert.equal((await server.maintainer.get("progress")).images.accepted, 1);
});

test("withdrawing many images is whole when it replies, or else after the next start", async (t) => {
  const server = await startCampaign(t, { images: 40 });
  const states = async () => (await server.maintainer.get("progress")).images;
  await server.uploader.delete("uploads");
  assert.equal((await states()).withdrawn, 40);

  for (const seed of [50, 51]) await server.accept((await server.uploader.upload(seed)).image);
  await server.stop();
  const exported = () => readCsv(server.export("--no-pictures"), "images.csv").length;
  assert.equal(exported(), 2);
  sql(server, `INSERT INTO backlog VALUES (1, 'withdrawal', ${server.uploader.id}, 40)`);
  assert.equal(exported(), 0);
  await server.start();
  assert.equal((await states()).withdrawn, 42);
});

test("piles of boxes are thinned for a merge, and many boxes side by side are not", async (t) => {
  const server = await startCampaign(t, { images: 2, settings: { workers_per_hit: 2 } });
  const piled = times(1000, (i) => [1, 10, 10, 40 + i / 100, 40]);
  const spread = times(192, (i) => [1, 4 * (i % 16), 4 * (i >> 4), 4 * (i % 16) + 4, 4 * (i >> 4) + 4]);
  for (const worker of await server.workers(2))
    for (const boxes of [piled, spread]) await worker.answer(await worker.claim(), boxes);
  const { images } = await server.maintainer.get("images");
  assert.deepEqual(
    images.map(({ boxes }) => boxes.length),
    [100, 192],
  );
  assert.equal(readCsv(server.export("--no-pictures"), "votes.csv").length, 2 * 1192);
});

test("one request may change megabytes of rows", async (t) => {
  const server = await startServer(t, { settings: { task_cents: 5 } });
  const allowed_ids = times(62_000, (i) => String(i).padStart(64, "P")).join("\n");
  const { link } = await makeLink(server, "prolific", { allowed_ids });
  const changed = await server.maintainer.patch(`links/${link.id}`, { revision: 1, allowed_ids: "P1" });
  assert.deepEqual([link.allowed_ids, changed.allowed_ids], [62_000, 1]);
});
