// Object sets in stats, release, recognize and train, and levels in eval.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import {
  assertSchema,
  data,
  needsData,
  readCsv,
  readText,
  refused,
  run,
  runJson,
  sanitized,
  scratch,
} from "../support/harness.mjs";

const real = (instance, view) =>
  data("objects/rgbd-dataset", instance.replace(/_\d+$/, ""), instance, `${instance}_${view}`);
const releaseOnly = { skip: sanitized ? "slow under the sanitizers" : needsData.skip };

/** The first view at each height of five real objects. */
function smallSet(files) {
  const folder = scratch(files);
  for (const instance of ["apple_1", "apple_3", "ball_1", "ball_2", "banana_1"])
    for (const video of [1, 2, 4])
      for (const ending of ["crop.png", "depthcrop.png", "maskcrop.png", "loc.txt"])
        fs.copyFileSync(
          real(instance, `${video}_1_${ending}`),
          path.join(folder, `${instance}_${video}_1_${ending}`),
        );
  return folder;
}

const shape = (node) => (node.children ? { [node.name]: node.children.map(shape) } : node.name);

test("stats places categories under their hypernyms, open to correction", needsData, () => {
  const set = smallSet();
  const report = path.join(scratch(), "report.html");
  const stats = runJson("depthcrowd", ["stats", set, "-o", report]);
  assertSchema("objects", stats);
  assert.deepEqual(shape(stats.tree), { physical_entity: [{ edible_fruit: ["apple", "banana"] }, "ball"] });
  assert.deepEqual(stats.categories.apple.objects.apple_3, { 1: 1, 2: 1, 4: 1 });
  assert.match(readText(report), /<svg.*edible_fruit/s);

  const table = path.join(set, "hierarchy.csv");
  fs.writeFileSync(table, "\ufeffCategory;Sense\nBanana;banana.n.01\n");
  assert.deepEqual(shape(runJson("depthcrowd", ["stats", set]).tree), {
    physical_entity: ["apple", { whole: ["ball", "banana"] }],
  });
  const withoutWordNet = { env: { WNSEARCHDIR: scratch() } };
  refused("depthcrowd", ["stats", set], /hierarchy\.csv:2.*needs WordNet/, withoutWordNet);
  fs.writeFileSync(table, "category,path\napple,things > round\nball,things > round\n");
  assert.deepEqual(shape(runJson("depthcrowd", ["stats", set], withoutWordNet).tree), {
    all: [{ round: ["apple", "ball"] }, "banana"],
  });
  fs.writeFileSync(table, "category,sense\napple,apple.n.09\n");
  refused("depthcrowd", ["stats", set], /no sense "apple.n.09"/);
});

test("an object set is released the same each time, and verified", needsData, () => {
  const set = smallSet();
  const releases = scratch();
  const cut = (version, output, ...args) =>
    runJson("depthcrowd", ["release", set, "--version", version, "-o", output, ...args]);
  const first = cut("1.0", path.join(releases, "1.0"), "--license", "CC0-1.0");
  assertSchema("manifest", first);
  assert.equal(
    cut("1.0", path.join(scratch(), "again.tar"), "--license", "CC0-1.0").fingerprint,
    first.fingerprint,
  );
  assert.equal(cut("1.1", path.join(releases, "1.1")).license, "CC0-1.0");
  assert.match(readCsv(releases, "1.0/hierarchy.csv")[0].path, /edible_fruit > apple$/);
  assert.equal(runJson("depthcrowd", ["stats", path.join(releases, "1.0")]).views, 15);
  run("depthcrowd", ["verify", releases]);
  fs.appendFileSync(path.join(releases, "1.0/ball/ball_2/ball_2_4_1_loc.txt"), "0");
  assert.match(
    refused("depthcrowd", ["verify", releases], /^/).stdout,
    /changed: ball\/ball_2\/ball_2_4_1_loc.txt/,
  );
  const mask = path.join(set, "apple_1_1_1_maskcrop.png");
  fs.rmSync(mask); // It is as read-only as the real data.
  fs.copyFileSync(real("ball_1", "1_1_maskcrop.png"), mask);
  refused(
    "depthcrowd",
    ["release", set, "--version", "2", "-o", path.join(releases, "2")],
    /apple_1_1_1_crop.png is \d+x\d+, but/,
  );
});

test(
  "a saved model labels new views and doubts a strange one; older, newer and damaged models",
  needsData,
  () => {
    const model = path.join(scratch(), "model");
    assertSchema("recognizer", runJson("depthcrowd", ["recognize", smallSet(), "--save", model]));
    const call = [
      "recognize",
      "--model",
      model,
      real("apple_4", "2_51_crop.png"),
      real("banana_1", "2_11_crop.png"),
      real("cap_1", "2_1_crop.png"),
    ];
    const answers = runJson("depthcrowd", call);
    assertSchema("recognition", answers);
    assert.deepEqual(
      answers.views.map((view) => view.known && view.label),
      ["apple", "banana", false],
    );
    const bytes = fs.readFileSync(model, "latin1");
    const { example_weights: _, ...header } = JSON.parse(bytes.slice(0, bytes.indexOf("\n")));
    const [rows, columns] = header.matrices.pop();
    const matrices = bytes.slice(bytes.indexOf("\n"), -4 * rows * columns);
    fs.writeFileSync(model, JSON.stringify({ ...header, version: 1 }) + matrices, "latin1");
    assert.deepEqual(
      runJson("depthcrowd", call).views,
      answers.views.map((view) => ({ ...view, known: null })),
    );
    fs.writeFileSync(model, bytes.slice(0, -4), "latin1");
    refused("depthcrowd", call, /damaged or cut short/);
    fs.writeFileSync(model, bytes.replace('"version":2', '"version":3'), "latin1");
    refused("depthcrowd", call, /newer/);
  },
);

test("the table has every classifier and feature set, whatever the thread count", releaseOnly, () => {
  const set = smallSet({ "testinstance_ids.txt": "****** trial 1 ******\r\napple_3\r\nball_1\r\n\r\n" });
  const report = path.join(scratch(), "report.html");
  const call = ["recognize", set, "--min-objects", 2, "--trials", 2];
  const results = runJson("depthcrowd", [...call, "--threads", 1, "-o", report]);
  assertSchema("recognition", results);
  assert.deepEqual(runJson("depthcrowd", [...call, "--threads", 3]), results);
  assert.deepEqual(results.protocols.category.left_out, ["banana_1"]);
  const tested = Object.values(results.protocols).map((protocol) => [
    protocol.trials,
    protocol.results.length,
    protocol.results[0].confusion.flat().reduce((a, b) => a + b) > 0,
  ]);
  assert.deepEqual(tested, [
    [1, 12, true],
    [2, 12, true],
    [1, 12, true],
  ]);
  assert.match(readText(report), /Random forest/);
  const coarse = [
    "--protocol",
    "sequence",
    "--classifier",
    "linear",
    "--features",
    "all",
    "--level",
    "produce",
  ];
  assert.match(run("depthcrowd", ["recognize", set, ...coarse]), /1 produce +3 +\.\n +2 ball +\. +2\n/);
  fs.rmSync(path.join(set, "apple_3_4_1_maskcrop.png"));
  assert.match(
    run("depthcrowd", ["recognize", set, ...coarse]),
    /Left out, .* 1, 2 and 4 \(or 3\): apple_3\n/,
  );
  refused("depthcrowd", ["recognize", set, "--protocol", "category"], /two categories of 3 objects/);
  fs.writeFileSync(path.join(set, "testinstance_ids.txt"), "*\nball_1\n".repeat(1001));
  refused("depthcrowd", call, /1001 trials; the limit is 1000/);
});

test("eval scores by hypernym and by instance", () => {
  const head = "image,class,x_min,y_min,x_max,y_max";
  const folder = scratch({
    "truth/images.csv": "image,width,height\na,100,100\n",
    "truth/boxes.csv": `${head},instance\na,jar,0,0,10,10,jar_1\na,bowl,50,50,60,60,bowl_1\n`,
    "swapped.csv": `${head},score\na,bowl,0,0,10,10,1\na,jar,50,50,60,60,1\n`,
    "named.csv": `${head},score\na,jar_1,0,0,10,10,1\n`,
  });
  const score = (file, ...args) => runJson("depthcrowd", ["eval", "truth", file, ...args], { cwd: folder });
  assert.equal(score("swapped.csv").mean_ap, 0);
  assert.equal(score("swapped.csv", "--level", "container").classes.container.ap, 1);
  assert.equal(score("named.csv", "--level", "instance").mean_ap, 0.5);
  refused(
    "depthcrowd",
    ["eval", "truth", "swapped.csv", "--level", "animal"],
    /no class lies under "animal"/,
    { cwd: folder },
  );
});

test("the RGB-D Scenes open as a dataset, with boxes in our convention", needsData, () => {
  const copy = path.join(scratch(), "boxes.json");
  run("depthcrowd", ["convert", data("uw-scenes"), "--to", "coco", "-o", copy]);
  const { images, annotations } = JSON.parse(readText(copy));
  assert.deepEqual([images.length, annotations.length], [16, 67]);
  assert.ok(annotations.some(({ bbox }) => bbox.join() === "256,198,103,98"));
});

test("train asks for backgrounds and a class that the views have", needsData, () => {
  const call = ["train", smallSet(), "-o", path.join(scratch(), "model.json"), "--class"];
  refused("depthcrowd", [...call, "apple"], /give --backgrounds/, { status: 2 });
  refused(
    "depthcrowd",
    [...call, "pear", "--backgrounds", data("video/kitchen")],
    /no turntable view .* "pear"/,
  );
});

test("hostile category names stay text in reports, tables and releases", releaseOnly, () => {
  const name = `=<img src=x>'"&,é`;
  const set = smallSet({ "hierarchy.csv": "category,path\nball,<img src=y> x\n" });
  for (const file of fs.readdirSync(set))
    fs.renameSync(path.join(set, file), path.join(set, file.replace(/^apple/, name)));
  const [report, release] = ["report.html", "1.0"].map((file) => path.join(scratch(), file));
  run("depthcrowd", ["recognize", set, "--protocol", "sequence", "--classifier", "linear", "-o", report]);
  run("depthcrowd", ["release", set, "--version", "1.0", "-o", release]);
  run("depthcrowd", ["verify", release]);
  for (const page of [readText(report), readText(release, "report.html")])
    assert.ok(page.includes("=&lt;img src=x") && !/<img src=[xy]/.test(page));
  assert.equal(readCsv(release, "hierarchy.csv")[0].category, `'${name}`);
  assert.ok(name in runJson("depthcrowd", ["stats", release]).categories);
});
