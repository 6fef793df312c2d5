// From a real Kinect recording to a detector's AP, through the public commands and HTTP alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { openPage } from "../support/browser.mjs";
import { drawBox, press, startWorking } from "../support/drawing.mjs";
import {
  assertNear,
  data,
  needsData,
  program,
  readCsv,
  readText,
  run,
  runJson,
  scratch,
  until,
} from "../support/harness.mjs";
import { decodePng } from "../support/png.mjs";
import { startServer } from "../support/server.mjs";

const SIZE = { width: 640, height: 480 };
const DRAWN = { x_min: 200, y_min: 150, x_max: 320, y_max: 260 };

async function recordAndUpload(server) {
  const spool = ["--spool", scratch()];
  const { link } = await server.invite("volunteer", "a volunteer");
  const capture = [program("depthcrowd-collect"), "--frames", 1, "--scene", "my own kitchen", ...spool];
  run("fakenect", [data("capture/dump-lab"), ...capture]);
  run("depthcrowd-collect", ["join", link, "--crowd", "yes", "--publication", "yes", ...spool]);
  run("depthcrowd-collect", ["review", "--approve", "--all", ...spool]);
  run("depthcrowd-collect", ["upload", ...spool]);
  const { images } = await server.maintainer.get("images?state=pending");
  assert.equal(images.length, 1);
  return images[0];
}

async function drawOneMonitor(t, server, image) {
  const page = await openPage(t, (await server.invite("worker", "in the browser")).link);
  await startWorking(page);
  await drawBox(page, SIZE, DRAWN, 2);
  await press(page, "Submit");
  await until(async () => (await server.maintainer.get(`images/${image}`)).answers.length, "the answer");
  await page.close();
}

test("capture, five workers, consensus, release, detector, AP", needsData, async (t) => {
  const server = await startServer(t);
  const uploaded = await recordAndUpload(server);
  await server.accept(uploaded.id);
  await drawOneMonitor(t, server, uploaded.id);
  assert.equal(server.command("import", data("scenes"), "--boxes", "ignore").images, 831);
  run("depthcrowd-sim", ["work", data("scenes"), server.maintainer.link, "--workers", 7]);

  const exported = server.export();
  const votes = readCsv(exported, "votes.csv");
  const workersOf = new Map(readCsv(exported, "images.csv").map(({ image }) => [image, new Set()]));
  for (const { image, worker } of votes) workersOf.get(image).add(worker);
  assert.equal(workersOf.size, 832);
  assert.deepEqual(new Set([...workersOf.values()].map((workers) => workers.size)), new Set([5]));
  const drawn = votes.find((vote) => vote.image === uploaded.name && vote.class === "monitor");
  for (const edge of Object.keys(DRAWN)) assertNear(Number(drawn[edge]), DRAWN[edge], 1, edge);
  assert.ok(!readText(exported, "images.csv").includes("my own kitchen"));

  const pixels = (file) => decodePng(fs.readFileSync(file)).bytes;
  const expected = pixels(data("capture/dump-lab/expected/first-depth-registered.png"));
  assert.ok(
    pixels(path.join(exported, `depth/${uploaded.name}.png`)).equals(expected),
    "the registered depth",
  );

  const work = scratch();
  const [merged, release, model, detections] = ["boxes.csv", "1.0", "monitor.json", "found.csv"].map((name) =>
    path.join(work, name),
  );
  run("depthcrowd", ["consensus", path.join(exported, "votes.csv"), "-o", merged]);
  const boxes = (...file) =>
    readCsv(...file)
      .map((row) => `${[row.image, row.class, row.x_min, row.y_min, row.x_max, row.y_max]}`)
      .sort();
  assert.deepEqual(boxes(merged), boxes(exported, "boxes.csv"));

  run("depthcrowd", ["split", exported]);
  run("depthcrowd", ["release", exported, "--version", "1.0", "-o", release]);
  run("depthcrowd", ["verify", release]);
  const split = ["--split", 1];
  run("depthcrowd", [
    "train",
    release,
    "--class",
    "monitor",
    ...split,
    "--model",
    "rigid",
    "--features",
    "hog",
    "-o",
    model,
  ]);
  run("depthcrowd", ["detect", release, model, ...split, "-o", detections]);
  const { ap } = runJson("depthcrowd", ["eval", release, detections, ...split]).classes.monitor;
  t.diagnostic(`monitor AP on the test scenes, against simulated workers' consensus: ${ap.toFixed(3)}`);
  assert.ok(ap > 0.03, `AP ${ap}`);
});
