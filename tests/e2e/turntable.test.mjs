import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import {
  assertNear,
  assertSchema,
  readCsv,
  readJson,
  readText,
  refused,
  scratch,
} from "../support/harness.mjs";
import {
  cutTurn,
  degreesApart,
  maskPixels,
  overlap,
  renderTurn,
  viewMask,
  worstAngle,
} from "../support/turntable.mjs";

const small = ["--width", 320, "--elevation", 45];
const turn = renderTurn(...small, "--frames", 4, "--turn", 60, "--second", 1);
const second = [
  "--second",
  path.join(turn, "second"),
  "--second-calibration",
  path.join(turn, "second.json"),
];
const objects = scratch();
const cut = cutTurn(turn, "cup_1", objects, "--zero", 3, ...second);

test("a turn becomes views with masks, places, poses, a record and a sheet", () => {
  assertSchema("turn", readJson(`${cut.start}.json`));
  assert.equal(cut.record.video, 2);
  assertNear(cut.record.camera.height, 0.8 * Math.SQRT1_2, 0.01, "camera height");
  assertNear(cut.record.plate.diameter, 0.28, 0.01, "plate");
  assert.ok(overlap(viewMask(cut.stem(2)), maskPixels(path.join(turn, "masks/2.png"))) > 0.85);
  assert.deepEqual(viewMask(cut.stem(2)), maskPixels(`${cut.stem(2)}_mask.png`));
  assert.ok(worstAngle(turn, cut, 30) < 1);
  assert.match(readText(`${cut.start}_sheet.html`), /frame 3, 0\.0°/);
  assert.deepEqual(fs.readdirSync(objects), ["cup"]);
});

test("a second camera's picture gets the nearest frame's mask, turned to its own moment", () => {
  assert.deepEqual(
    cut.record.frames.map((frame) => frame.second),
    [undefined, "1", undefined, undefined],
  );
  assert.ok(
    overlap(viewMask(`${cut.stem(2)}_hires`), maskPixels(path.join(turn, "second/masks/1.png"))) > 0.85,
  );
  const truth = readCsv(turn, "second/images.csv")[0].angle - 30;
  assert.ok(degreesApart(Number(readText(`${cut.stem(2)}_hires_pose.txt`)), truth) < 1);
});

test("a fault names its cause and leaves the set as it was", () => {
  const listing = () => [objects, path.dirname(cut.start)].map((folder) => fs.readdirSync(folder));
  const before = listing();
  const call = (folder, ...args) => ["turntable", folder, "-o", objects, "--name", "Cup 1", ...args];
  refused("depthcrowd", call(turn), /already has video cup_1_2/);
  refused(
    "depthcrowd",
    call(turn, "--video", 1, ...second, "--second-offset", 99),
    /no picture taken during the turn/,
  );
  refused("depthcrowd", call(turn, "--depth-scale", 0.2), /found no turntable/);
  refused("depthcrowd", call(turn, "--plate", 900), /found no turntable/);
  refused(
    "depthcrowd",
    call(renderTurn(...small, "--frames", 1, "--object", "nothing"), "--video", 1),
    /nothing on the plate/,
  );
  refused("depthcrowd", call(scratch()), /is no recording/);
  refused("depthcrowd", ["turntable", turn, "-o", objects], /--name/, { status: 2 });
  refused("depthcrowd", ["turntable", turn, "-o", objects, "--name", "cup"], /such as coffee_mug_2/, {
    status: 2,
  });
  const damaged = scratch();
  fs.cpSync(turn, damaged, { recursive: true });
  fs.truncateSync(path.join(damaged, "depth/4.png"), 100);
  refused("depthcrowd", call(damaged, "--video", 1), /4\.png/);
  assert.deepEqual(listing(), before);
});

test("a newer record is refused", () => {
  const set = scratch();
  fs.cpSync(objects, set, { recursive: true });
  fs.writeFileSync(`${cut.start.replace(objects, set)}.json`, JSON.stringify({ ...cut.record, version: 2 }));
  refused("depthcrowd", ["stats", set], /cup_1_2\.json.*newer/);
});

test("without markers the views have no pose", () => {
  const plain = cutTurn(renderTurn(...small, "--frames", 1, "--markers", 0), "cup_1", scratch());
  assert.equal(plain.record.frames[0].angle, null);
  assert.ok(fs.existsSync(`${plain.stem(1)}_crop.png`) && !fs.existsSync(`${plain.stem(1)}_pose.txt`));
});
