// DEPTHCROWD_ACTS makes it longer, as tests/races does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ACTS, startMixedLoad } from "../support/mixed-load.mjs";

const CLIENTS = 8;

test("every kind of request at once leaves a sound project", async (t) => {
  const load = await startMixedLoad(t, { images: 10 });
  let left = Number(process.env.DEPTHCROWD_ACTS ?? 100);
  const client = async () => {
    while (left-- > 0) await load.step();
  };
  await Promise.all([...ACTS.map((name) => load.act(name)), ...Array.from({ length: CLIENTS }, client)]);
  assert.ok((await load.boss.get("progress")).answers > 10);
  assert.deepEqual(load.server.command("check").problems, []);
});
