import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { build, root, run, scratch, start } from "../support/harness.mjs";
import { Client } from "../support/server.mjs";

const script = path.join(root, "setup/run-sample");

async function runSample(t, env) {
  const running = start(null, script, [build], { env });
  t.after(() => running.stop());
  await running.waitFor(/Ctrl-C/);
  const links = [...running.output.matchAll(/(http:\S+\/)\w+#token=(\w+)/g)];
  const [worker, maintainer, volunteer] = links.map(([, url, token]) => new Client({ url }, { token }));
  return { running, worker, maintainer, volunteer };
}

test("one answer completes an image of the sample, which avoids a busy port and can be run again", async (t) => {
  const busy = net.createServer().listen(0, "127.0.0.1");
  await once(busy, "listening");
  t.after(() => busy.close());
  const env = { DEPTHCROWD_PORT: busy.address().port, DEPTHCROWD_SAMPLE: scratch() };
  run("depthcrowd-sim", [
    "rooms",
    "--quick",
    "--rooms",
    1,
    "--width",
    160,
    "-o",
    path.join(env.DEPTHCROWD_SAMPLE, "rooms"),
  ]);

  const { running, worker, maintainer, volunteer } = await runSample(t, env);
  assert.equal((await volunteer.get("me")).account.role, "volunteer");
  assert.equal((await maintainer.get("progress")).boxes, 0);
  await worker.consent();
  await worker.answer(await worker.claim());
  const { hits, boxes } = await maintainer.get("progress");
  assert.deepEqual([hits.done, hits.open, boxes > 3], [1, 2, true]);
  await running.stop();

  const second = await runSample(t, env);
  assert.equal((await second.worker.get("me/progress")).earned_cents, 10);
  await second.running.stop();
});
