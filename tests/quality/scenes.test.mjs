// Statistics and splits of the real labelled frames.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import {
  assertNear,
  assertSchema,
  data,
  needsData,
  readCsv,
  readText,
  run,
  runJson,
  scratch,
} from "../support/harness.mjs";

test("counts and sizes are those that the data's notes state", needsData, () => {
  const stats = runJson("depthcrowd", ["stats", data("scenes"), "--split", "official"]);
  assertSchema("stats", stats);
  const stated = [...readText(data("scenes/SOURCE.md")).matchAll(/^\| ([a-z]+) \| (\d.*) \|$/gm)];
  assert.equal(stated.length, 8);
  for (const [, name, cells] of stated) {
    const [boxes, , , , difficult, , , mean, sd] = cells.split(" | ").map(Number);
    const ours = stats.classes[name];
    assert.deepEqual([ours.boxes, ours.difficult], [boxes, difficult], name);
    assertNear(ours.size_m.mean, mean, 0.00051, `${name} size`);
    assertNear(ours.size_m.sd, sd, 0.00051, `${name} deviation`);
  }
  assert.equal(Object.keys(stats.scenes).length, 338);
});

test("B3DO's depth scale is a setting", needsData, () => {
  const median = (...options) =>
    runJson("depthcrowd", ["stats", data("b3do-sample/VOCB3DO"), ...options]).depth.median_m;
  assertNear(median("--depth-scale", 6.5535) / median("--depth-scale", 10), 10 / 6.5535, 0.005, "ratio");
  assert.ok(median() > 0.5 && median() < 4);
});

test("six different splits halve each class and share no scene; copies are found", needsData, () => {
  const copies = "copy_a,elsewhere_a,640,480\ncopy_b,elsewhere_b,640,480\n";
  const folder = scratch({
    "images.csv": readText(data("scenes/images.csv")) + copies,
    "boxes.csv": readText(data("scenes/boxes.csv")),
    "color/.keep": "",
  });
  for (const name of fs.readdirSync(data("scenes/color")))
    fs.symlinkSync(data("scenes/color", name), path.join(folder, "color", name));
  const original = data("video/desk-turn/color/000000.jpg");
  fs.symlinkSync(original, path.join(folder, "color/copy_a.jpg"));
  const retouch = `import sys; from PIL import Image
Image.open(sys.argv[1]).crop((12, 6, 640, 474)).resize((640, 480)).point(lambda v: v * 0.7).save(sys.argv[2], quality=40)`;
  run("/usr/bin/python3", ["-c", retouch, original, path.join(folder, "color/copy_b.jpg")]);

  const cut = runJson("depthcrowd", ["split", folder]);
  assertSchema("split", cut);
  assert.deepEqual(cut.near_duplicates, [["copy_a", "copy_b"]]);
  assert.deepEqual(cut.cannot_split.sort(), ["cap", "cereal_box", "flashlight", "soda_can"]);
  const sceneOf = new Map(readCsv(folder, "images.csv").map((row) => [row.image, row.scene]));
  const part = (k, name) => readText(folder, `splits/${k}/${name}.txt`).trim().split("\n");
  for (const [k, { train, test: tested }] of Object.entries(cut.splits)) {
    const trained = new Set(part(k, "train").map((image) => sceneOf.get(image)));
    assert.ok(part(k, "test").every((image) => !trained.has(sceneOf.get(image))));
    assert.equal(trained.has("elsewhere_a"), trained.has("elsewhere_b"));
    assert.equal(train.images + tested.images, sceneOf.size);
    for (const [name, count] of Object.entries(train.boxes))
      if (!cut.cannot_split.includes(name)) assertNear(count / (count + tested.boxes[name]), 0.5, 0.03, name);
    const shared = part(k, "test").filter((image) => part(1, "test").includes(image));
    assert.ok(k === "1" || shared.length < 0.75 * tested.images, `split ${k} is nearly split 1`);
  }
});
