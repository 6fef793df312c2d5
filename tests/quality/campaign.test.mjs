// `make bench B=campaign` measures the same on all the frames and over several crowds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, needsData } from "../support/harness.mjs";
import { prepareTrials, trial } from "../support/trial.mjs";

test("with a third of the simulated workers spamming, F1 stays within 0.01", needsData, async () => {
  const project = prepareTrials({ gold: 25, most: 150 });
  const clean = await trial(project, {}, ["--workers", 12, "--spammers", 1 / 3, "--absent"]);
  const spammed = await trial(project, {}, ["--workers", 12, "--spammers", 1 / 3, "--sly"]);
  assert.deepEqual([spammed.spammersStopped, spammed.unfinished], [4, 0]);
  assert.ok(clean.f1 > 0.9);
  assertNear(spammed.f1, clean.f1, 0.01, "F1 with spammers");
});
