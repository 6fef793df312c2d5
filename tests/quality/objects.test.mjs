// Segmentation, pose and recognition against their targets.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { assertNear, data, needsData, run, runJson, scratch } from "../support/harness.mjs";
import {
  cutTurn,
  maskPixels,
  mean,
  overlap,
  renderTurn,
  viewMask,
  worstAngle,
} from "../support/turntable.mjs";

test("masks of real frames agree with the authors'", needsData, (t) => {
  const output = scratch();
  const { turns } = runJson("depthcrowd", ["turntable", data("turntable/full"), "-o", output]);
  const overlaps = [];
  for (const { instance, plate, frames, turned } of turns) {
    assertNear(plate.diameter, 0.27, 0.01, `${instance}'s plate`);
    assertNear(Math.abs(turned), 1.94 * (frames.length - 1), 1, `${instance}'s turn`);
    for (const { frame } of frames) {
      const stem = path.join(instance.replace(/_\d+$/, ""), instance, `${instance}_1_${frame}`);
      const theirs = data("turntable/full", `${stem}_mask.png`);
      if (fs.existsSync(theirs))
        overlaps.push(overlap(viewMask(path.join(output, stem)), maskPixels(theirs)));
    }
  }
  t.diagnostic(`mean IoU ${mean(overlaps)} over ${overlaps.length} frames`);
  assert.ok(mean(overlaps) >= 0.85);
});

for (const kind of ["dark", "clear"])
  test(`both cues beat either on a rendered ${kind} object`, (t) => {
    const turn = renderTurn("--object", kind, "--width", 320, "--frames", 18);
    const [both, depth, color] = ["both", "depth", "color"].map((cue) => {
      const cut = cutTurn(turn, "thing_1", scratch(), "--cues", cue);
      return mean(
        [2, 7, 12, 17].map((i) =>
          overlap(viewMask(cut.stem(i)), maskPixels(path.join(turn, `masks/${i}.png`))),
        ),
      );
    });
    t.diagnostic(`both ${both}, depth ${depth}, colour ${color}`);
    assert.ok(both > 0.85 && both > Math.max(depth, color) + 0.1);
  });

test("an unsteady turn holds to a degree with a red object that hides the only marker", (t) => {
  const unsteady = ["--turn", -360, "--wobble", 3, "--frames", 30, "--width", 400];
  const turn = renderTurn("--object", "red", "--markers", 1, ...unsteady);
  const cut = cutTurn(turn, "box_1", scratch());
  t.diagnostic(`worst ${worstAngle(turn, cut)} degrees; a marker in ${cut.record.measured} of 30 frames`);
  assert.ok(cut.record.followed >= 10 && worstAngle(turn, cut) < 1);
});

test("another cup, from another height, takes its category's zero", (t) => {
  const objects = scratch();
  const render = (...args) => renderTurn("--width", 320, "--frames", 24, ...args);
  const first = cutTurn(render(), "cup_1", objects);
  const turn = render("--seed", 5, "--start", 130, "--elevation", 45);
  const following = worstAngle(turn, cutTurn(turn, "cup_2", objects));
  const named = worstAngle(
    turn,
    cutTurn(turn, "cup_2", scratch(), "--reference", `${first.stem(7)}_crop.png`),
    90,
  );
  t.diagnostic(`${following} and ${named} degrees off`);
  assert.ok(Math.max(following, named) < 10);
});

test("categories and instances are recognized", needsData, (t) => {
  const which = ["--protocol", "each-object,sequence", "--classifier", "linear", "--features", "all"];
  const { protocols } = runJson("depthcrowd", ["recognize", data("objects"), ...which]);
  const [category, instance] = [protocols["each-object"], protocols.sequence];
  t.diagnostic(`category ${category.results[0].over_objects}, instance ${instance.results[0].accuracy}`);
  assert.deepEqual([category.trials, category.views, instance.objects, instance.views], [26, 659, 9, 618]);
  assert.ok(category.results[0].over_objects >= 0.9 && instance.results[0].accuracy >= 0.95);
});

test("a detector from one object's turntable views finds it in real scenes", needsData, (t) => {
  const [model, found] = ["cap.json", "found.csv"].map((name) => path.join(scratch(), name));
  const how = ["--class", "cap_1", "--model", "rigid", "--backgrounds", data("video/kitchen")];
  run("depthcrowd", ["train", data("objects"), ...how, "-o", model]);
  run("depthcrowd", ["detect", data("uw-scenes"), model, "-o", found]);
  const { ap } = runJson("depthcrowd", ["eval", data("uw-scenes"), found, "--level", "instance"]).classes
    .cap_1;
  t.diagnostic(`AP ${ap}`);
  assert.ok(ap > 0.4);
});
