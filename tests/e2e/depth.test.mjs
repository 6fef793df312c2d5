// inpaint and stats, on frames whose right answers are known.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import {
  assertNear,
  assertSchema,
  attempt,
  readText,
  refused,
  run,
  runJson,
  scratch,
} from "../support/harness.mjs";
import { encodePng } from "../support/png.mjs";

const wall = (mm) => encodePng(64, 48, (x, y) => (x < 16 && y < 16 ? 0 : mm));
const color = encodePng(64, 48, (x, y) => [x * 4, y * 5, 99]);

test("a dataset is filled once, and again only where depth or method changed", () => {
  const folder = scratch({
    "images.csv": "image\na\nb\nblank\ntheirs\nnone\n",
    "depth/a.png": wall(1000),
    "depth/b.png": wall(2000),
    "depth/blank.png": wall(0),
    "depth/theirs.png": wall(3000),
    "depth-smooth/theirs.png": wall(3001),
  });
  const first = attempt("depthcrowd", ["inpaint", folder, "--json"]);
  assert.match(first.stderr, /blank.png: has no depth reading/);
  assert.deepEqual(JSON.parse(first.stdout), {
    filled: 2,
    up_to_date: 0,
    made_elsewhere: 1,
    without_depth: 1,
    without_reading: 1,
  });
  const filled = (...options) => runJson("depthcrowd", ["inpaint", folder, ...options]).filled;
  assert.equal(filled(), 0);
  fs.writeFileSync(path.join(folder, "depth/a.png"), wall(1500));
  assert.equal(filled(), 1);
  fs.truncateSync(
    path.join(folder, "depth-smooth/a.png"),
    fs.statSync(path.join(folder, "depth-smooth/a.png")).size - 20,
  );
  assert.equal(filled(), 1);
  assert.equal(filled("--method", "median"), 2);
  assert.deepEqual(fs.readFileSync(path.join(folder, "depth-smooth/theirs.png")), wall(3001));

  const copy = path.join(scratch(), "copy");
  assert.equal(filled("-o", copy), 0);
  assert.deepEqual(fs.readdirSync(path.join(copy, "depth-smooth")), ["a.png", "b.png", "theirs.png"]);
  assert.equal(filled("--force"), 3);
});

test("a bad frame gets a clear error and no output", () => {
  const folder = scratch({
    "cut.png": wall(900).subarray(0, 60),
    "color.png": color,
    "blank.png": wall(0),
    "ok.png": wall(900),
  });
  const at = (name) => path.join(folder, name);
  refused("depthcrowd", ["inpaint", at("cut.png")], /cut.png: is a damaged PNG/);
  refused("depthcrowd", ["inpaint", at("color.png")], /8-bit colour, but depth must be a 16-bit/);
  refused("depthcrowd", ["inpaint", at("blank.png")], /no depth reading/);
  refused("depthcrowd", ["inpaint", at("ok.png"), "-o", at("ok.png")], /overwrite the input/, { status: 2 });
  refused("depthcrowd", ["inpaint", at("ok.png"), "-o", "/dev/full"], /No space left/);
  run("depthcrowd", ["inpaint", at("ok.png")]);
  assert.deepEqual(fs.readdirSync(folder), ["blank.png", "color.png", "cut.png", "ok-smooth.png", "ok.png"]);
});

test("sizes, missing depth, sources and label errors are found, and names stay text", () => {
  const name = "<img src=x onerror=alert(1)>";
  const folder = scratch({
    "images.csv": `image,scene,fx,fy,cx,cy,volunteer\na,${name},100,100,32,24,v1\nb,hall,200,200,32,24,v1\n`,
    "boxes.csv": `image,class,x_min,y_min,x_max,y_max,difficult
${`a,${name},20,20,26,28,0\n`.repeat(5)}b,${name},2,2,8,10,0\na,${name},20,4,50,44,0\nb,${name},0,0,60,40,1\n`,
    "depth/a.png": wall(1000),
    "depth/b.png": wall(2000),
    "color/a.png": color,
    "color/b.png": color,
  });
  const report = path.join(scratch(), "report.html");
  refused("depthcrowd", ["stats", folder, "-o", path.join(folder, "boxes.csv")], /would overwrite/, {
    status: 2,
  });
  const stats = runJson("depthcrowd", ["stats", folder, "-o", report]);
  assertSchema("stats", stats);
  const { boxes, difficult, size_m, missing_depth, boxes_without_reading } = stats.classes[name];
  assert.deepEqual([boxes, difficult, boxes_without_reading, size_m.median], [7, 1, 1, 0.1]);
  assertNear(size_m.mean, (6 * 0.1 + 0.5) / 7, 1e-6);
  assertNear(missing_depth, 1 / 7, 1e-6);
  assert.deepEqual(stats.implausible, [
    { image: "a", class: name, box: [20, 4, 50, 44], size_m: 0.5, usual_size_m: 0.1 },
  ]);
  assert.deepEqual(stats.scenes, { [name]: { images: 1, boxes: 6 }, hall: { images: 1, boxes: 1 } });
  assert.deepEqual(stats.volunteers, { v1: { images: 2, boxes: 7 } });

  const html = readText(report);
  assert.ok(!html.includes(name) && html.includes("&lt;img src=x"));
  assert.match(html, /<\/div><span>7<\/span>/);
  assert.equal(html.match(/data:image\/jpeg/g).length, 7 + 1);
});
