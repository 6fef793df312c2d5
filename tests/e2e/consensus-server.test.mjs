import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { BOWL, CUP, makeGold, settled, shifted, startProject, TRUE_BOX, work } from "../support/crowd.mjs";
import { assertNear, readCsv, run, schemas, scratch, until } from "../support/harness.mjs";
import { box, startServer, tinyDataset } from "../support/server.mjs";

const boxesOf = async ({ maintainer }, image) => (await maintainer.get(`images/${image}`)).image.boxes;
const hitOf = async ({ maintainer }, image) => (await maintainer.get(`images/${image}`)).hits[0];

function assertFits(part, value) {
  const fits = schemas().validate(`consensus.schema.json#/$defs/${part}`, value);
  assert.ok(fits, schemas().errorsText());
}

/** An export's boxes must be those that the command makes from its votes. */
function assertSameAsCommand(server, method, tolerance) {
  const [exported, folder] = [server.export(), scratch()];
  run("depthcrowd", ["consensus", exported, "--method", method, "-o", path.join(folder, "boxes.csv")]);
  const [served, made] = [exported, folder].map((from) =>
    readCsv(from, "boxes.csv").sort((a, b) => a.image.localeCompare(b.image)),
  );
  assert.deepEqual(
    served.map((row) => row.image + row.class),
    made.map((row) => row.image + row.class),
  );
  for (const [i, row] of made.entries())
    for (const edge of ["x_min", "y_min", "x_max", "y_max"])
      assertNear(served[i][edge], row[edge], tolerance, edge);
  assert.ok(made.length > 0);
}

test("changing the method merges again, and gold teaches the offset", async (t) => {
  const server = await startProject(t, 12, { workers_per_hit: 3 });
  const workers = await server.workers(3);
  await work(workers, (w, n) => [shifted([5, 6, 6.5 + (n % 3)][w], w === 2 && n < 4 ? BOWL : CUP)]);
  assertSameAsCommand(server, "agreement", 0);
  const byRule = await boxesOf(server, 12);
  assert.deepEqual((await server.maintainer.get("consensus/comparison")).methods, []);

  await server.set({ consensus_method: "learned" });
  assert.equal((await settled(server)).fitted_hits, 12);
  assert.notDeepEqual(await boxesOf(server, 12), byRule);
  assertSameAsCommand(server, "learned", 0.11);

  const [explained] = (await server.maintainer.get("images/1/explanation")).hits;
  assert.deepEqual(
    explained.boxes[0].supporters,
    workers.map((worker) => worker.id),
  );
  assert.match(explained.boxes[0].reason, /^Kept: all 3 workers drew it, 1 of them with another class/);
  const agreement = await server.maintainer.get("consensus/agreement");
  assertFits("agreement", agreement);
  assert.equal(agreement.workers[0].worker, workers[2].id);
  assert.deepEqual(agreement.classes[1].confused_with, { class: BOWL, boxes: 4 });

  const revision = async () => (await server.maintainer.get("images/12")).image.revision;
  const before = await revision();
  for (let image = 1; image <= 8; image++) await makeGold(server, image, [box(TRUE_BOX)]);
  assert.ok((await settled(server)).offset[0] < -4);
  assertNear((await boxesOf(server, 12))[0].x_min, 10, 1);
  assert.equal(await revision(), before, "edges that shift make no edit stale");
  const comparison = await server.maintainer.get("consensus/comparison");
  assertFits("comparison", comparison);
  assert.deepEqual(
    comparison.methods.map((method) => method.iou_75.f1),
    [0, 0, 1],
  );

  // The change back is finished after a crash too.
  await server.set({ consensus_method: "agreement" });
  await server.stop("SIGKILL");
  await server.start();
  await settled(server);
  assert.deepEqual(await boxesOf(server, 12), byRule);
  assert.equal((await boxesOf(server, 1))[0].x_min, 10, "a correction outlives it all");
});

test("only HITs in doubt get more workers, up to the cap", async (t) => {
  const server = await startProject(t, 4, { stop_when_sure: true, workers_per_hit: 3 });
  const [ann, bob, cy, di] = await server.workers(4);
  await work([ann, bob], (w, n) => (n < 2 || w === 0 ? [TRUE_BOX] : []));
  const hits = await Promise.all([1, 2, 3, 4].map((image) => hitOf(server, image)));
  assert.deepEqual(
    hits.map((hit) => [hit.state, hit.quota]),
    [
      ["done", 2],
      ["done", 2],
      ["open", 3],
      ["open", 3],
    ],
  );

  await server.maintainer.post("hits/close", { hits: [hits[3].id] });
  assert.deepEqual(await work([cy, di], () => [[BOWL, 45, 5, 60, 20]]), [1, 0]);
  assert.equal((await settled(server)).workers_per_hit, 2.25);
  assert.equal((await server.maintainer.get("progress")).hits.open, 0);
});

test("a HIT in progress gets all its workers when stopping is turned off", async (t) => {
  const server = await startProject(t, 1, { stop_when_sure: true });
  const [first, ...others] = await server.workers(6);
  await work([first], () => [TRUE_BOX]);
  await server.set({ stop_when_sure: false });
  assert.deepEqual(await work(others, () => [TRUE_BOX]), [1, 1, 1, 1, 0]);
});

test("HITs that spammers finished go out again once they are known", async (t) => {
  const server = await startProject(t, 30, { stop_when_sure: true });
  const [spam, eggs, ...honest] = await server.workers(5);
  for (const worker of [spam, eggs]) await worker.answer(await worker.claim(), []);
  assert.equal((await hitOf(server, 1)).state, "done");
  // Beside honest workers, their empty answers give them away. The last images stay open.
  for (let image = 2; image <= 21; image++) {
    const spammer = image % 2 ? spam : eggs;
    await spammer.answer(await spammer.claim(), []);
    for (const worker of honest.slice(0, 2)) await worker.answer(await worker.claim(), [TRUE_BOX]);
  }
  await until(async () => (await hitOf(server, 1)).quota > 2, "the first HIT to be reopened");
});

test("a flood of boxes from one worker changes nothing", async (t) => {
  const server = await startProject(t, 1, { consensus_method: "learned", workers_per_hit: 3 });
  const flood = Array.from({ length: 1000 }, (_, i) => shifted(i / 200));
  await work(await server.workers(3), (w) => (w ? [TRUE_BOX] : flood));
  await settled(server);
  assert.deepEqual(
    (await boxesOf(server, 1)).map((kept) => Math.round(kept.x_min)),
    [10],
  );
});

test("votes imported while no server runs are all used, and fitted at once", async (t) => {
  const server = await startServer(t, { classes: ["cup", "bowl"], settings: { stop_when_sure: true } });
  await server.stop();
  const votes = Array.from({ length: 40 }, (_, i) => {
    const worker = i % 5;
    return `a${Math.floor(i / 5)},w${worker},cup,${10 + (worker === 4 ? (i * 7) % 11 : worker / 4)},10,40,40\n`;
  });
  server.command(
    "import",
    tinyDataset(8, { "votes.csv": `image,worker,class,x_min,y_min,x_max,y_max\n${votes.join("")}` }),
  );
  assertSameAsCommand(server, "learned", 0.11);
  await server.start();
  assert.equal((await hitOf(server, 1)).counted, 5);
});
