// Handing out HITs and taking answers.
import assert from "node:assert/strict";
import test from "node:test";
import { readCsv, seededRandom, until } from "../support/harness.mjs";
import { assertSamePixels, box, colorPng, startServer, tinyDataset } from "../support/server.mjs";

const [CHAIR, MONITOR, CUP] = [1, 2, 3];
const NINE_CLASSES = "abcdefghi".split("");
const hitsOf = async (server, image) => (await server.maintainer.get(`images/${image}`)).hits;
const corners = ({ x_min, y_min, x_max, y_max }) => [x_min, y_min, x_max, y_max];

async function setPaused({ maintainer }, worker, paused) {
  await worker.claim();
  const { revision } = await maintainer.get(`workers/${worker.id}`);
  return maintainer.put(`workers/${worker.id}/standing`, { revision, paused });
}

async function answerAll(worker, draw = () => []) {
  const tasks = [];
  for (let task = await worker.claim(); task; task = await worker.claim()) {
    await worker.answer(task, draw(task));
    tasks.push(task);
  }
  return tasks;
}

test("the fifth answer brings the agreement rule's boxes, and a correction outlives it", async (t) => {
  const server = await startServer(t, { dataset: tinyDataset(1) });
  const { maintainer } = server;
  const workers = await server.workers(6);
  const drawn = [
    [
      [CHAIR, 10, 10, 30, 30],
      [CUP, 40, 5, 50, 15],
    ],
    [[CHAIR, 11, 10, 31, 30]],
    [
      [CHAIR, 12, 10, 32, 30],
      [MONITOR, 40, 5, 50, 15],
    ],
    [],
    [],
  ];
  for (const [i, boxes] of drawn.entries()) {
    assert.deepEqual((await maintainer.get("images/1")).image.boxes, []);
    assert.equal((await maintainer.get("progress")).answers_left, 5 - i);
    await workers[i].answer(await workers[i].claim(), boxes);
  }
  assert.equal((await workers[5].post("tasks/claim")).reason, "no_tasks");
  const { image, answers } = await maintainer.get("images/1");
  assert.deepEqual(
    image.boxes.map((b) => [b.class, ...corners(b), b.support]),
    [[CHAIR, 11, 10, 31, 30, 3]],
  );
  assert.deepEqual(
    answers.map((answer) => answer.boxes),
    drawn.map((boxes) => boxes.map(box)),
  );
  assert.equal((await maintainer.get(`images?class=${CHAIR}`)).images.length, 1);
  assert.equal((await maintainer.get(`images?class=${CUP}&sort=disagreement`)).images.length, 0);

  const correction = { revision: image.revision, classes: [CHAIR], boxes: [box([CHAIR, 1, 2, 3, 4])] };
  await maintainer.put("images/1/correction", correction);
  await maintainer.refused("PUT", "images/1/correction", correction, 409, /changed since/);
  await setPaused(server, workers[0], true);
  await workers[5].answer(await workers[5].claim(), [[CHAIR, 13, 10, 33, 30]]);
  const corrected = await maintainer.get("images/1");
  assert.deepEqual(corrected.image.boxes.map(corners), [[1, 2, 3, 4]]);
  assert.equal(corrected.answers.length, 6);
  const reverted = await maintainer.delete(`images/1/correction?revision=${corrected.image.revision}`);
  assert.deepEqual(reverted.image.boxes.map(corners), [[12, 10, 32, 30]]);
});

test("however many ask at once, a HIT goes to five different workers, and started images come first", async (t) => {
  const server = await startServer(t, { classes: NINE_CLASSES, dataset: tinyDataset(4) });
  const workers = await server.workers(23);
  const claims = await Promise.all([...workers, ...workers].map((worker) => worker.claim()));
  assert.equal(new Set(claims.map((task) => task.id)).size, 23);
  const leased = [];
  for (const image of [1, 2, 3, 4]) leased.push(...(await hitsOf(server, image)).map((hit) => hit.leased));
  assert.deepEqual(leased, [5, 5, 5, 5, 3, 0, 0, 0]);

  await Promise.all(workers.map((worker) => answerAll(worker)));
  for (const image of [1, 2, 3, 4]) {
    const { hits, answers } = await server.maintainer.get(`images/${image}`);
    assert.deepEqual(
      hits.map((hit) => [hit.classes.length, hit.state]),
      [
        [8, "done"],
        [1, "done"],
      ],
    );
    assert.equal(answers.length, 10);
    assert.equal(new Set(answers.map((answer) => `${answer.hit} ${answer.worker}`)).size, 10);
  }
});

test("a worker must consent, may hold the next task too, and gets both back after a restart", async (t) => {
  const server = await startServer(t, { dataset: tinyDataset(3) });
  const worker = await server.invite("worker");
  assert.deepEqual(await worker.post("tasks/claim"), { tasks: [], reason: "consent" });
  await worker.consent();
  const { tasks } = await worker.post("tasks/claim", { count: 2 });
  assertSamePixels(await worker.get(`tasks/${tasks[1].id}/color`), colorPng(1));
  await server.stop("SIGKILL");
  await server.start();
  assert.deepEqual((await worker.post("tasks/claim", { count: 2 })).tasks, tasks);

  await server.set({ worker_terms: "New terms." });
  await worker.answer(tasks[0]);
  assert.equal((await worker.post("tasks/claim")).reason, "consent");
  await worker.refused("PUT", "me/consent", worker.terms, 409, /terms have changed/);
});

test("an answer can be sent again but not changed, and a bad one is refused with its cause", async (t) => {
  const server = await startServer(t, { classes: NINE_CLASSES, dataset: tinyDataset(1) });
  const [worker, other] = await server.workers(2);
  const task = await worker.claim();
  const target = `tasks/${task.id}/answer`;
  for (const [body, message] of [
    [{}, /either some boxes or "none"/],
    [{ none: true, boxes: [box([1, 1, 1, 2, 2])] }, /either some boxes/],
    [{ boxes: [box([1, 1, 1, 65, 2])] }, /box 1 reaches outside the image, which is 64 by 48/],
    [{ boxes: [box([1, -1, 1, 5, 2])] }, /outside/],
    [{ boxes: [box([1, 1, 1, 1e308, 2])] }, /outside/],
    [{ boxes: [box([1, 1, 1, 1.001, 2])] }, /no area/],
    [{ boxes: [box([9, 1, 1, 2, 2])] }, /class that was not asked for/],
    [{ boxes: [box([2 ** 32 + 1, 1, 1, 2, 2])] }, /class that was not asked for/],
    [{ boxes: [box([1, "1", 1, 2, 2])] }, /item 1 of boxes: x_min must be a number/],
    [{ boxes: [{ class: 1 }] }, /lacks "x_min"/],
    [{ boxes: Array(1001).fill(box([1, 1, 1, 2, 2])) }, /at most 1000 items/],
    ['{"boxes": [', /the request/],
    ["[".repeat(100000), /the request/],
  ])
    await worker.refused("PUT", target, body, 400, message);
  await other.refused("PUT", target, { none: true }, 404);

  const boxes = [[1, 0, 0.333, 64, 48]];
  await Promise.all([worker.answer(task, boxes), worker.answer(task, boxes)]);
  await worker.refused("PUT", target, { none: true }, 409, /another answer/);
  await worker.refused("GET", `tasks/${task.id}/color`, undefined, 403);
  assert.equal((await hitsOf(server, 1))[0].counted, 1);
  assert.equal((await worker.get("me")).account.answers, 1);
});

test("an expired lease frees its place; the late answer is kept, paid, and counted once there is room", async (t) => {
  const settings = { workers_per_hit: 2, lease_seconds: 1, task_cents: 3 };
  const server = await startServer(t, { settings, dataset: tinyDataset(1) });
  const [slow, returning, idle] = await server.workers(3);
  const [slowTask, firstTask] = [await slow.claim(), await returning.claim()];
  assert.equal(await idle.claim(), undefined);
  await server.set({ lease_seconds: 600 });
  await until(async () => (await hitsOf(server, 1))[0].leased === 0, "the leases to expire");
  await slow.refused("GET", `tasks/${slowTask.id}/color`, undefined, 403, /no longer hold/);

  assert.equal((await returning.claim()).id, firstTask.id);
  assert.ok(await idle.claim());
  assert.equal((await slow.answer(slowTask, [[CUP, 1, 1, 9, 9]])).progress.earned_cents, 3);
  await returning.answer(firstTask, [[CUP, 1, 1, 9, 10]]);
  const states = async () => (await server.maintainer.get("images/1")).answers.map((answer) => answer.state);
  assert.deepEqual(await states(), ["spare", "counted"]);
  await server.maintainer.delete(`accounts/${idle.id}/token`);
  assert.deepEqual(await states(), ["counted", "counted"]);
  assert.equal((await server.maintainer.get("images/1")).image.boxes.length, 1);
});

test("a report hides the image from all workers until a maintainer decides", async (t) => {
  const server = await startServer(t, { dataset: tinyDataset(12) });
  const { maintainer } = server;
  const [reporter, other] = await server.workers(2);
  const [task, otherTask] = [await reporter.claim(), await other.claim()];
  for (let i = 0; i < 2; i++)
    await reporter.put(`tasks/${task.id}/report`, { reason: "private", note: "a face" });
  await other.refused("GET", `tasks/${otherTask.id}/color`, undefined, 403);
  const { images } = await maintainer.get("images?state=reported");
  assert.deepEqual(
    images.map(({ id, reports }) => [id, reports.map((report) => report.note)]),
    [[1, ["a face"]]],
  );
  assert.ok(!readCsv(server.export(), "images.csv").some((row) => row.image === "a0"));

  await maintainer.refused(
    "POST",
    "images/decisions",
    { images: [1], decision: "accept" },
    409,
    /now reported/,
  );
  await maintainer.post("images/decisions", { images: [1], decision: "accept", from: "reported" });
  assert.equal((await other.claim()).id, otherTask.id);

  for (let i = 0; i < 10; i++)
    await reporter.put(`tasks/${(await reporter.claim()).id}/report`, { reason: "broken" });
  assert.equal((await reporter.post("tasks/claim")).reason, "too_many_reports");
  await maintainer.post("images/decisions", { images: [2, 3], decision: "refuse" });
  assert.ok(await reporter.claim());
  assert.deepEqual((await maintainer.get("progress")).hits, { held: 0, open: 10, done: 0, cancelled: 2 });
});

test("a new class costs what was shown, and images already answered are asked about it alone", async (t) => {
  const server = await startServer(t, { classes: ["chair", "cup"], dataset: tinyDataset(3) });
  const { maintainer } = server;
  const worker = await server.worker();
  const held = await worker.claim();
  const names = [" lamp", "Lamp", "CHAIR"];
  const { hits, answers } = await maintainer.post("classes/cost", { names });
  assert.deepEqual([hits, answers], [1, 5]);
  for (let i = 0; i < 2; i++) await maintainer.post("classes", { names });
  const { classes } = await worker.get("classes");
  assert.deepEqual(
    classes.map((c) => c.name),
    ["chair", "cup", "lamp"],
  );
  assert.equal((await maintainer.get("progress")).hits.open, 4);

  await maintainer.patch("classes/2", { revision: classes[1].revision, name: "mug", asked: false });
  await maintainer.refused("PATCH", "classes/2", { revision: classes[1].revision, name: "x" }, 409);
  await maintainer.refused(
    "PATCH",
    "classes/1",
    { revision: classes[0].revision, name: "Lamp" },
    409,
    /already/,
  );
  await worker.answer(held, [[2, 1, 1, 5, 5]]);
  assert.deepEqual(
    (await answerAll(worker)).map((task) => task.classes),
    [[3], [1, 3], [1, 3]],
  );
});

test("stalled HITs can be closed with fewer votes, and an object under two class sets is pointed out", async (t) => {
  const server = await startServer(t, { classes: NINE_CLASSES, dataset: tinyDataset(2) });
  const { maintainer } = server;
  const [first, second] = await server.workers(2);
  const draw = (task) => [[task.classes[0], 5, 5, 25, 25]];
  await answerAll(first, draw);
  for (let i = 0; i < 2; i++)
    await second.answer(...(await second.claim().then((task) => [task, draw(task)])));
  assert.deepEqual(
    (await maintainer.get("hits/stalled")).hits.map((hit) => hit.id),
    [1, 2],
  );
  const page = await maintainer.get("hits/stalled?limit=1");
  assert.equal((await maintainer.get(`hits/stalled?after=${page.next}`)).hits[0].id, 2);

  assert.deepEqual(await maintainer.post("hits/close", { hits: [1, 2, 3] }), { closed: 2 });
  const [image] = (await maintainer.get("images?only=doubled")).images;
  assert.deepEqual(
    image.boxes.map((b) => b.class),
    [1, 9],
  );
  await maintainer.put("images/1/correction", { revision: image.revision, classes: [9], boxes: [] });
  assert.equal((await maintainer.get("progress")).doubled, 0);
  assert.deepEqual(
    new Set(readCsv(server.export(), "labelled.csv").map((row) => row.image)),
    new Set(["a0"]),
  );
});

test("a stray box in an empty class set weighs as one box in the image's disagreement", async (t) => {
  const classes = [..."abcdefghi"];
  const server = await startServer(t, { classes, settings: { workers_per_hit: 2 }, dataset: tinyDataset(1) });
  const agreed = [
    [1, 0, 0, 20, 20],
    [2, 30, 0, 50, 20],
  ];
  for (const [index, worker] of (await server.workers(2)).entries())
    for (let task = await worker.claim(); task; task = await worker.claim())
      await worker.answer(task, task.classes.includes(1) ? agreed : index ? [[9, 0, 30, 9, 40]] : []);
  const { image, hits } = await server.maintainer.get("images/1");
  assert.deepEqual(
    hits.map((hit) => hit.disagreement),
    [0, 1],
  );
  assert.equal(image.disagreement, 1 / 5);
});

test("the gallery pages through every image once, in each order", async (t) => {
  const server = await startServer(t, { settings: { workers_per_hit: 2 }, dataset: tinyDataset(5) });
  const [first, second] = await server.workers(2);
  await answerAll(first, () => [[CUP, 0, 0, 20, 20]]);
  const shifts = [0, 6, 0, 3, 9];
  await answerAll(second, () => [[CUP, shifts[0], 0, 20 + shifts.shift(), 20]]);
  for (const [query, expected] of Object.entries({
    "sort=oldest": [1, 2, 3, 4, 5],
    "sort=newest&class=3": [5, 4, 3, 2, 1],
    "sort=disagreement": [5, 2, 4, 3, 1],
    "sort=disagreement&class=3": [5, 2, 4, 3, 1],
    "scene=2&state=accepted": [3, 4],
    "name=a4": [5],
  })) {
    const seen = [];
    for (let after = ""; after !== "&after=null"; ) {
      const { images, next } = await server.maintainer.get(`images?${query}&limit=2${after}`);
      seen.push(...images.map((image) => image.id));
      after = `&after=${next}`;
    }
    assert.deepEqual(seen, expected, query);
  }
});

test("after any mix of events the counts hold, and every HIT can still be finished", async (t) => {
  const server = await startServer(t, {
    classes: ["a", "b"],
    settings: { workers_per_hit: 3 },
    dataset: tinyDataset(6),
  });
  const { maintainer } = server;
  const workers = await server.workers(7);
  const random = seededRandom(5);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const images = [1, 2, 3, 4, 5, 6];
  const held = [];
  const revisionOf = async (image) => (await maintainer.get(`images/${image}`)).image.revision;
  const claim = async (worker) =>
    held.push(...(await worker.post("tasks/claim", { count: 2 })).tasks.map((task) => [worker, task]));
  const answer = () => {
    const [worker, task] = held.splice(Math.floor(random() * held.length), 1)[0] ?? [];
    return worker?.send("PUT", `tasks/${task.id}/answer`, {
      boxes: [box([task.classes[0], 1, 1, 20 + 40 * random(), 30])],
    });
  };
  const events = [
    ...Array(5).fill(claim),
    ...Array(9).fill(answer),
    () => held.length && held.at(-1)[0].send("PUT", `tasks/${held.pop()[1].id}/report`, { reason: "broken" }),
    (_, image) => maintainer.send("POST", "images/decisions", { images: [image], decision: "refuse" }),
    () => maintainer.send("POST", "images/decisions", { images, decision: "accept" }),
    (_, image) =>
      maintainer.send("POST", "images/decisions", { images: [image], decision: "accept", from: "reported" }),
    (worker) => setPaused(server, worker, random() < 0.3),
    (worker) =>
      random() < 0.15 && maintainer.send("POST", `workers/${worker.id}/merge`, { into: pick(workers).id }),
    (_, image) => maintainer.send("POST", "hits/close", { hits: [image] }),
    () => maintainer.send("POST", "classes", { names: [pick("cdefghijk")] }),
    async (_, image) =>
      maintainer.send("PUT", `images/${image}/correction`, {
        revision: await revisionOf(image),
        classes: [1, 2],
        boxes: [],
      }),
    async (_, image) =>
      maintainer.send("DELETE", `images/${image}/correction?revision=${await revisionOf(image)}`),
  ];
  for (let step = 1; step <= 400; step++) {
    const reply = await pick(events)(pick(workers), pick(images));
    assert.ok(!(reply?.status >= 500), reply?.body?.error?.message);
    if (step % 50) continue;
    const open = (await Promise.all(images.map((image) => hitsOf(server, image))))
      .flat()
      .filter((hit) => hit.state === "open");
    const left = open.reduce((sum, hit) => sum + (hit.quota || 3) - hit.counted, 0);
    assert.equal((await maintainer.get("progress")).answers_left, left);
  }
  assert.deepEqual(server.command("check").problems, []);

  for (const worker of workers) await maintainer.delete(`accounts/${worker.id}/token`);
  for (const { id, state } of (await maintainer.get("images")).images)
    await maintainer.post("images/decisions", { images: [id], decision: "accept", from: state });
  for (const worker of await server.workers(3)) await answerAll(worker);
  const { classes } = await maintainer.get("classes");
  assert.equal(readCsv(server.export(), "labelled.csv").length, images.length * classes.length);
});
