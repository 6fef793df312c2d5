// Requests that share a transaction, and what the writer remembers between them.
import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer, tinyDataset } from "../support/server.mjs";

test("an answer that fails half way is undone, and its neighbours count once", async (t) => {
  const settings = { first_round: true, task_cents: 10, presence_cents: 3 };
  const server = await startServer(t, { dataset: tinyDataset(12), settings });
  const workers = await server.workers(12);
  const tasks = await Promise.all(workers.map((worker) => worker.claim()));
  const answer = (i, body) => workers[i].send("PUT", `tasks/${tasks[i].id}/answer`, body);
  // A set that was not asked for is noticed only after the answer's first rows are written.
  const isBad = (i) => i % 3 === 2;

  server.process.child.kill("SIGSTOP");
  const sent = Promise.all(workers.map((_, i) => answer(i, { present: isBad(i) ? [999999] : [] })));
  await sleep(100);
  server.process.child.kill("SIGCONT");
  for (const [i, { status }] of (await sent).entries()) {
    assert.equal(status, isBad(i) ? 400 : 200);
    assert.equal((await workers[i].get("me")).progress.earned_cents, isBad(i) ? 0 : 3);
    const { progress } = (await answer(i, { present: [] })).body;
    assert.deepEqual([progress.answered, progress.earned_cents], [1, 3]);
  }
  assert.deepEqual(server.command("check").problems, []);
});

test("a worker in mid-task is refused from the moment that their token is revoked", async (t) => {
  const server = await startServer(t, { dataset: tinyDataset(1) });
  const worker = await server.worker();
  const task = await worker.claim();
  await server.maintainer.delete(`accounts/${worker.id}/token`);
  await worker.refused("PUT", `tasks/${task.id}/answer`, { none: true }, 401);
});
