// A small share of the accuracy runs in docs/figures.md, on real frames.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { scenesWith } from "../support/detect.mjs";
import { data, needsData, run, runJson, scratch } from "../support/harness.mjs";

function averagePrecision(dataset, name, ...options) {
  const [model, found] = ["model.json", "found.csv"].map((file) => path.join(scratch(), file));
  run("depthcrowd", ["train", dataset, "--class", name, "--split", "some", "-o", model, ...options]);
  run("depthcrowd", ["detect", dataset, model, "--split", "some", "-o", found]);
  return runJson("depthcrowd", ["eval", dataset, found, "--split", "some"]).classes[name].ap;
}

test("from fifty frames, colour finds some chairs and depth far more", needsData, (t) => {
  const dataset = scenesWith("chair", 6);
  const color = averagePrecision(dataset, "chair", "--features", "hog", "--components", "1");
  const depth = averagePrecision(dataset, "chair", "--components", "1");
  t.diagnostic(`colour ${color}, default ${depth}`);
  assert.ok(color > 0.11, `colour ${color}`);
  assert.ok(depth > 0.3, `default ${depth}`);
});

test("colour alone still learns from all 906 chairs, most of them partly hidden", needsData, (t) => {
  const grid = ["--features", "hog", "--model", "rigid", "--class", "chair", "--split", "official"];
  const { variants } = runJson("depthcrowd", ["experiment", data("scenes"), ...grid, "-o", scratch()]);
  const { ap } = variants[0].mean.off;
  t.diagnostic(`AP ${ap}`);
  assert.ok(ap > 0.09, `AP ${ap}`);
});
