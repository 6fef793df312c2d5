// The server is killed again and again under load. Clients send again whatever got no reply.
import assert from "node:assert/strict";
import test from "node:test";
import { readCsv, scratch, seededRandom } from "../support/harness.mjs";
import { colorPng, startServer } from "../support/server.mjs";

const ROUNDS = 200;
const IMAGES = 1500;

test(`${ROUNDS} rounds of kill -9 lose no acknowledged answer or upload, and count none twice`, async (t) => {
  const ids = Array.from({ length: IMAGES }, (_, i) => `a${i}`);
  const picture = colorPng(0, { width: 16, height: 16 });
  const dataset = scratch({
    "images.csv": `image\n${ids.join("\n")}\n`,
    ...Object.fromEntries(ids.map((id) => [`color/${id}.png`, picture])),
  });
  const server = await startServer(t, { dataset, settings: { task_cents: 1 } });
  const [volunteer, workers] = [await server.volunteer(), await server.workers(8)];
  const random = seededRandom(1);
  const answered = new Map(workers.map((worker) => [worker, []]));
  const uploaded = [];
  let acknowledged,
    cut = 0;

  // Each step keeps what it was sending, and so sends the same again after a crash.
  const steps = workers.map((worker) => {
    let task;
    return async () => {
      task ??= await worker.claim();
      await worker.answer(task, [[1, 0, 0, 1 + 14 * ((task.id * 0.618) % 1), 16]]);
      answered.get(worker).push(task.id);
      task = undefined;
    };
  });
  steps.push(async () => uploaded.push((await volunteer.upload(uploaded.length + 1)).name));

  async function repeatUntilCut(step) {
    try {
      for (;;) {
        await step();
        acknowledged();
      }
    } catch (error) {
      if (!["ECONNRESET", "ECONNREFUSED", "EPIPE"].includes(error.code)) throw error;
      cut += error.code === "ECONNRESET";
    }
  }

  for (let round = 0; round < ROUNDS; round++) {
    let left = 1 + Math.floor(random() * 12);
    acknowledged = () => --left || server.process.child.kill("SIGKILL");
    await Promise.all(steps.map(repeatUntilCut));
    await server.process.exited;
    await server.start();
  }
  for (const step of steps) await step();

  assert.ok(cut > ROUNDS, "most kills must hit requests under way");
  for (const [worker, tasks] of answered) {
    const stored = (await worker.get("me/data")).tasks;
    assert.deepEqual(
      stored.map((task) => [task.id, task.boxes.length]),
      tasks.map((id) => [id, 1]),
    );
    assert.equal((await worker.get("me")).progress.earned_cents, tasks.length);
  }
  const total = [...answered.values()].flat().length;
  assert.equal(readCsv(server.export("--no-pictures"), "votes.csv").length, total);
  assert.deepEqual(
    (await volunteer.get("uploads")).uploads.map((upload) => upload.name),
    uploaded,
  );
  const { unused_files, problems } = server.command("check");
  assert.deepEqual([unused_files, problems], [0, []]);
  t.diagnostic(`${total} answers, ${uploaded.length} uploads, ${cut} requests cut`);
});
