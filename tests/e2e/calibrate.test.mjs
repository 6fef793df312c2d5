import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import {
  assertNear,
  assertSchema,
  data,
  needsData,
  program,
  readJson,
  readText,
  refused,
  run,
  runJson,
  scratch,
} from "../support/harness.mjs";

const board = data("capture/board-oulu");
const collect = "depthcrowd-collect";

/** A folder of the named views; `depthOf` says which view's depth each gets, if any. */
function views(names, depthOf = (name) => name) {
  const folder = scratch({ "color/.keep": "", "depth/.keep": "" });
  for (const name of names) {
    fs.symlinkSync(`${board}/color/${name}.jpg`, `${folder}/color/${name}.jpg`);
    if (depthOf(name)) fs.symlinkSync(`${board}/depth/${depthOf(name)}.png`, `${folder}/depth/${name}.png`);
  }
  return folder;
}

const varied = ["0001", "0004", "0009", "0014", "0016", "0019", "0021", "0026", "0028", "0031"];

test("the board's views give the published calibration", needsData, () => {
  const file = path.join(scratch(), "kinect.json");
  const fit = runJson(collect, ["calibrate", board, "--board", "8x6", "--square", 40, "-o", file]);
  const { published, opencv_colour: opencv } = readJson(board, "reference.json");
  assert.ok(fit.views >= opencv.views, `found in ${fit.views} views`);
  assertNear(fit.fx, 529.7, 529.7 * 0.005, "fx");
  assert.ok(fit.rms_px < 0.15, `RMS ${fit.rms_px}`);
  assertNear(fit.baseline_mm, 1000 * Math.hypot(...published.t_m), 2, "baseline");
  const saved = readJson(file);
  assertSchema("calibration", saved);
  assertNear(saved.depth.fx, published.depth_fx_fy_cx_cy[0], 6, "depth fx");
  const metres = (c0, c1) => 1 / (c0 + c1 * 900);
  assertNear(metres(saved.disparity.c0, saved.disparity.c1), metres(...published.c0_c1), 0.015, "raw 900");
});

test(
  "without depth only the colour lens is fitted, whichever way round the board is named",
  needsData,
  () => {
    const fit = runJson(collect, ["calibrate", views(varied, () => null), "--board", "6X8", "--square", 40]);
    assertNear(fit.fx, 529.7, 8, "fx");
    assert.equal(fit.baseline_mm, null);
    assert.equal(fit.calibration.pose.origin, "nominal");
  },
);

test("an implausible result is refused with its cause, and nothing is written", needsData, () => {
  const file = path.join(scratch(), "kinect.json");
  const attempt = (folder, options, cause) =>
    refused(collect, ["calibrate", folder, ...options, "-o", file], cause);
  attempt(views(varied), ["--square", 25], /squares are about (39|40|41) mm/);
  attempt(views(varied.slice(0, 2)), ["--square", 40, "--board", "9x7"], /try --board 8x6/);
  attempt(views(["0000", "0001", "0002"]), ["--square", 40], /never tilted/);
  const shifted = (name) => varied[(varied.indexOf(name) + 1) % varied.length];
  attempt(views(varied, shifted), ["--square", 40], /do not show the same/);
  assert.ok(!fs.existsSync(file));
});

test("live views from a replayed recording calibrate that camera", needsData, () => {
  const spool = scratch();
  const command = [program(collect), "calibrate", "--square", 40, "--spool", spool, "--json"];
  const fit = JSON.parse(run("fakenect", [data("capture/dump-board"), ...command]));
  assert.equal(fit.views, 3);
  assertNear(fit.fx, 529.7, 15, "fx");
  assert.equal(fs.readdirSync(path.join(spool, "calibrations")).length, 1);
});

test("the printable board has the squares that it states", () => {
  const file = path.join(scratch(), "board.svg");
  run(collect, ["calibrate", "--print", file]);
  assert.equal(readText(file).match(/width="25" height="25"/g).length, Math.ceil((9 * 7) / 2));
  assert.match(readText(file), /width="241mm" height="197mm" viewBox="0 0 241 197"/);
});
