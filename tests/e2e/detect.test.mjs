// train and detect, on rendered rooms.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { renderedRooms } from "../support/detect.mjs";
import {
  assertSchema,
  attempt,
  readCsv,
  readJson,
  readText,
  refused,
  run,
  runJson,
  scratch,
} from "../support/harness.mjs";

const rooms = renderedRooms();
const out = (name) => path.join(scratch(), name);
const withIsa = (isa) => ({ env: { ...process.env, DEPTHCROWD_ISA: isa } });
const EVERY_KIND = "hog,depth-hog,hoc2,hoc8,depth-histogram,normals,height,color,scale,relief";
const train = (dataset, ...options) => ["train", dataset, "--class", "chair", "--split", "a", ...options];

const chair = out("chair.json");
const trained = runJson("depthcrowd", train(rooms, "-o", chair));

function copyOfRooms() {
  const copy = out("rooms");
  fs.cpSync(rooms, copy, { recursive: true });
  return copy;
}

function detect(dataset, model, ...options) {
  const file = out("found.csv");
  const summary = runJson("depthcrowd", ["detect", dataset, model, "-o", file, ...options]);
  assertSchema("detect", summary);
  return { file, rows: readCsv(file), ...summary.classes.chair };
}

const apOf = ({ file }) => runJson("depthcrowd", ["eval", rooms, file]).classes.chair.ap;

test("the default is a part model with geometry, which finds chairs by the fast and the exact path", () => {
  assertSchema("train", trained);
  assertSchema("detector", readJson(chair));
  assert.equal(trained.models[0].parts, 8);
  assert.match(trained.models[0].features, /normals,height/);
  const pictures = out("pictures");
  const fast = detect(rooms, chair, "--draw", pictures);
  assert.equal(fast.size, "rescore");
  assert.ok(apOf(fast) > 0.6, `AP ${apOf(fast)}`);
  assert.ok(Math.abs(apOf(detect(rooms, chair, "--exact")) - apOf(fast)) < 0.05);
  assert.equal(fs.readdirSync(pictures).filter((name) => name.endsWith(".jpg")).length, 12);
  const scores = readText(pictures, "index.html").match(/score -?\d\.\d\d</g);
  assert.equal(scores.length, fast.confident);
  assert.equal(scores[0], `score ${Math.max(...fast.rows.map((row) => row.score)).toFixed(2)}<`);
  assert.equal(detect(rooms, chair, "--confident").rows.length, fast.confident);
  assert.ok(fast.confident > 0 && fast.confident < fast.detections);
});

test("testing a model on images that it was trained on is pointed out", () => {
  const said = (split) =>
    attempt("depthcrowd", ["detect", rooms, chair, "--split", split, "-o", out("x")]).stderr;
  assert.doesNotMatch(said("a"), /trained on/);
  assert.match(said("b"), /trained on 4 of these 4 test images/);
});

test("pruning rejects a share of the candidates, and only when asked", () => {
  const [off, prune] = ["off", "prune"].map((size) =>
    detect(rooms, chair, "--split", "a", "--scales", "all", "--size", size),
  );
  assert.equal(off.rejected_share, 0);
  assert.ok(prune.rejected_share > 0 && prune.rejected_share < 1, `${prune.rejected_share}`);
  assert.equal(new Set(off.rows.map((row) => row.image)).size, 4);
});

test("a model is the same for any thread count, memory budget and instruction set", () => {
  const tiny = copyOfRooms();
  const list = path.join(tiny, "splits/a/train.txt");
  fs.writeFileSync(list, readText(list).split("\n").slice(0, 2).join("\n"));
  const model = (options, how) =>
    run(
      "depthcrowd",
      train(
        tiny,
        "--features",
        EVERY_KIND,
        "--root-cells",
        "12",
        "--parts",
        "2",
        "--min-size",
        "28",
        "-o",
        "-",
        ...options,
      ),
      how,
    );
  const expected = model(["--threads", "1"]);
  assert.ok(model(["--threads", "3", "--memory", "0"]) === expected);
  for (const isa of ["avx2", "base", "scalar"]) assert.ok(model([], withIsa(isa)) === expected, isa);
});

test("without depth the default is colour, and what needs depth says so", () => {
  const flat = copyOfRooms();
  fs.rmSync(path.join(flat, "depth"), { recursive: true });
  const model = out("flat.json");
  const [{ features, size }] = runJson("depthcrowd", train(flat, "--model", "rigid", "-o", model)).models;
  assert.deepEqual([features, size], ["hog,color", null]);
  assert.ok(detect(flat, model, "--split", "a").rows.length > 0);
  refused("depthcrowd", ["detect", rooms, model, "--size", "prune", "-o", out("x")], /trained without depth/);
  refused("depthcrowd", ["detect", flat, chair, "-o", out("x")], /has no depth/);
  refused("depthcrowd", train(flat, "--features", "hoc7", "-o", out("x")), /need depth/);
});

test("classes with one, no or only tiny or unfinished examples", () => {
  const odd = copyOfRooms();
  const [first, second] = readCsv(odd, "images.csv").map((row) => row.image);
  fs.rmSync(path.join(odd, "classes.csv"), { force: true });
  const labelled = ["lone", "speck", "group", "unfinished"].map(
    (name) => `${name === "unfinished" ? second : first},${name}\n`,
  );
  fs.writeFileSync(path.join(odd, "labelled.csv"), `image,class\n${labelled.join("")}`);
  fs.writeFileSync(
    path.join(odd, "boxes.csv"),
    `image,class,x_min,y_min,x_max,y_max,difficult
${first},lone,-8,20,30,60,0\n${first},speck,5,5,8,8,0\n${first},group,5,5,60,60,1\n${first},unfinished,5,5,60,60,0\n`,
  );
  const learn = (name, output) => ["train", odd, "--class", name, "--features", "hog", "-o", output];
  refused("depthcrowd", learn("speck", out("x")), /too small/);
  for (const name of ["group", "unfinished"]) refused("depthcrowd", learn(name, out("x")), /no box of/);
  refused("depthcrowd", learn("sofa", out("x")), /no class "sofa"; it has .*lone/);

  const models = out("models");
  const { status, stderr } = attempt("depthcrowd", learn("Lone, speck", models));
  assert.equal(status, 0);
  assert.match(stderr, /lone has only 1 example[\s\S]*skipped: .*speck/);
  assert.deepEqual(fs.readdirSync(models), ["lone.json"]);
  const [best] = detect(odd, models).rows.filter((row) => row.image === first);
  assert.ok(
    best.x_min < 3 && Math.abs(best.x_max - 30) < 4 && Math.abs(best.y_min - 20) < 4,
    "the truncated object",
  );
});

test("bad models, pictures and outputs are refused, and nothing is written", () => {
  const text = readText(chair);
  const found = out("found.csv");
  const use = (contents, message) =>
    refused("depthcrowd", ["detect", rooms, path.join(scratch({ m: contents }), "m"), "-o", found], message);
  use(text.slice(0, 5000), /damaged/);
  use(text.replace(/"examples": \d/, "$&0"), /checksum/);
  use(text.replace('"version": 1', '"version": 2'), /newer/);
  refused("depthcrowd", ["detect", rooms, chair, chair, "-o", found], /second model/, { status: 2 });
  refused("depthcrowd", train(rooms, "--features", "hgo", "-o", found), /no feature "hgo"/, { status: 2 });

  const broken = copyOfRooms();
  const [{ image }] = readCsv(broken, "images.csv");
  fs.truncateSync(path.join(broken, "depth", `${image}.png`), 300);
  refused("depthcrowd", ["detect", broken, chair, "-o", found], new RegExp(image));
  refused("depthcrowd", train(broken, "-o", found), new RegExp(image));
  assert.ok(!fs.existsSync(found));
  const boxes = path.join(rooms, "boxes.csv");
  for (const input of [boxes, chair]) {
    const before = readText(input);
    assert.notEqual(attempt("depthcrowd", ["detect", rooms, chair, "-o", input]).status, 0);
    assert.equal(readText(input), before);
  }
});

test("bare pictures are searched, and a depth frame with no picture or labels is left out", () => {
  const model = out("hog.json");
  run("depthcrowd", train(rooms, "--model", "rigid", "--features", "hog", "-o", model));
  const [first, second] = fs.readdirSync(path.join(rooms, "color"));
  const id = path.parse(first).name;
  const bytes = (folder, name) => fs.readFileSync(path.join(rooms, folder, name));
  const photos = scratch({ [first]: bytes("color", first), "found.csv": "" });
  const video = scratch({
    [`color/${first}`]: bytes("color", first),
    [`depth/${id}.png`]: bytes("depth", `${id}.png`),
    "depth/alone.png": bytes("depth", `${id}.png`),
  });
  const expected = detect(rooms, model).rows.filter((row) => row.image === id);
  assert.ok(expected.length > 0);
  for (const source of [photos, path.join(photos, first), video])
    assert.deepEqual(detect(source, model).rows, expected);
  refused("depthcrowd", ["detect", photos, chair, "-o", out("d.csv")], /has no depth/);
  refused("depthcrowd", ["eval", rooms, photos], /is not a dataset/);

  const labelled = copyOfRooms();
  fs.rmSync(path.join(labelled, "color", second));
  refused("depthcrowd", ["detect", labelled, model, "-o", out("d.csv")], /is missing/);
});
