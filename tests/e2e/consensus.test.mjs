import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  assertSchema,
  data,
  needsData,
  readCsv,
  readText,
  refused,
  run,
  runJson,
  scratch,
} from "../support/harness.mjs";

const HEADER = "image,worker,class,x_min,y_min,x_max,y_max";
const BOXES = "image,class,x_min,y_min,x_max,y_max";
const lines = (...rows) => `${rows.join("\n")}\n`;
const consensus = (cwd, ...args) => run("depthcrowd", ["consensus", ...args], { cwd });

function summary(cwd, ...args) {
  const result = runJson("depthcrowd", ["consensus", ...args], { cwd });
  assertSchema("consensus", result);
  return result;
}

const VOTES = lines(
  HEADER,
  "b,ann,cup,10,10,50,50",
  "b,bob,cup,12,10,54,50",
  "b,cy,bowl,11,10,52,50",
  "a,ann,chair,100,100,200,300",
  "a,bob,chair,100,100,200,300",
  "a,cy,chair,100,100,200,300",
  "a,=cy,,,,,",
  "a,cy,phone,0,0,9,9",
);

for (const set of ["lean-pedestrians", "braylan-lease"])
  test(`the rule gives the expected boxes of ${set}`, needsData, () => {
    const boxes = consensus(scratch(), data("crowd", set, "votes.csv"), "-o", "-");
    assert.equal(boxes, readText(data("crowd", set, "expected-paper-rule.csv")));
  });

test("a file as a spreadsheet saves it gives the same boxes", () => {
  const saved = `\ufeffMy votes\r\n\r\n${VOTES.replace(HEADER, HEADER.toUpperCase()).replaceAll(",", ";").replaceAll("\n", "\r\n")}`;
  const folder = scratch({
    "votes.csv": VOTES,
    "saved.csv": saved,
    "typed.csv": VOTES.replace("chair", "Chair"),
  });
  const expected = lines(BOXES, "a,chair,100,100,200,300", "b,cup,12,10,54,50");
  assert.equal(consensus(folder, "votes.csv", "-o", "-"), expected);
  assert.equal(summary(folder, "typed.csv").agreement.classes.length, 4);
  assert.equal(consensus(folder, "typed.csv", "-o", "-"), expected);
  assert.equal(consensus(folder, "saved.csv", "-o", "-"), expected);
  assert.equal(consensus(folder, "votes.csv", "saved.csv", "-o", "-"), expected, "repeated votes count once");
});

test("each box is explained, and the worst come first", () => {
  const folder = scratch({ "votes.csv": VOTES });
  const { agreement } = summary(
    folder,
    "votes.csv",
    "--method=learned",
    "--explain=why.csv",
    "--report=r.html",
  );
  const [chair, phone, cup] = readCsv(folder, "why.csv");
  assert.deepEqual([chair.kept, chair.supporters, chair.absent], ["1", "ann; bob; cy", "'=cy"]);
  assert.match(chair.reason, /^Kept: 3 of 4 workers drew it/);
  assert.deepEqual([phone.kept, phone.supporters], ["0", "cy"]);
  assert.match(phone.reason, /needs two/);
  assert.match(cup.reason, /all 3 workers drew it, 1 of them with another class/);

  assert.deepEqual(
    agreement.workers.map((row) => [row.worker, row.agreement]),
    [
      ["=cy", 0],
      ["cy", 0.4],
      ["ann", 1],
      ["bob", 1],
    ],
  );
  assert.deepEqual(
    agreement.classes.map((row) => row.class),
    ["phone", "bowl", "cup", "chair"],
  );
  assert.deepEqual(agreement.classes[2].confused_with, { class: "bowl", boxes: 1 });
  assert.deepEqual(
    agreement.images.map((row) => row.image),
    ["b", "a"],
  );
  assert.match(readText(folder, "r.html"), /bowl \(1\)/);
});

test("workers of another class set are not counted as having missed a box", () => {
  const rows = ["a,ann,cup,0,0,9,9,one", "a,cy,,,,,,two", "a,bob,cup,0,0,9,9,one", "a,di,sofa,0,0,9,9,two"];
  const folder = scratch({ "votes.csv": lines(`${HEADER},class_set`, ...rows) });
  consensus(folder, "votes.csv", "--method=learned", "--explain=why.csv");
  const told = readCsv(folder, "why.csv").map((row) => [row.class, row.kept, row.supporters, row.absent]);
  assert.deepEqual(told, [
    ["cup", "1", "ann; bob", ""],
    ["sofa", "0", "di", "cy"],
  ]);
});

test("gold moves learned boxes, but not out of their image", () => {
  const images = Array.from({ length: 12 }, (_, i) => `i${i}`);
  const votes = images.flatMap((image, i) =>
    ["ann", "bob"].map((worker) => `${image},${worker},cup,100,100,${i ? 200 : 300},200`),
  );
  const folder = scratch({
    "set/images.csv": lines("image,width,height", ...images.map((image) => `${image},302,400`)),
    "set/votes.csv": lines(HEADER, ...votes),
    "gold.csv": lines(BOXES, ...images.slice(1).map((image) => `${image}.jpg,cup,100,100,210,200`)),
  });
  const { comparison } = summary(folder, "set", "--method=learned", "--gold=gold.csv", "-o", "set/boxes.csv");
  const [edge, inner] = readCsv(folder, "set/boxes.csv");
  assert.equal(edge.x_max, "302");
  assert.ok(Math.abs(inner.x_max - 210) < 1, inner.x_max);
  assert.deepEqual([comparison.gold_hits, comparison.gold_boxes], [11, 11]);
});

for (const [style, margin] of Object.entries({
  "a share of the box": (side) => side / 10,
  "some pixels": () => 6,
}))
  test(`gold teaches a margin of ${style} for boxes of other sizes`, () => {
    const sides = [40, 500, ...Array.from({ length: 30 }, (_, i) => 60 + 8 * i)];
    const box = (side, by) => `cup,${100 - by},${100 - by},${100 + side + by},${100 + side + by}`;
    const folder = scratch({
      "votes.csv": lines(
        HEADER,
        ...sides.flatMap((side) => [`${side},ann,${box(side, -1)}`, `${side},bob,${box(side, 1)}`]),
      ),
      "gold.csv": lines(BOXES, ...sides.slice(2).map((side) => `${side},${box(side, margin(side))}`)),
    });
    consensus(folder, "votes.csv", "--method=learned", "--gold=gold.csv", "-o", "boxes.csv");
    const rows = readCsv(folder, "boxes.csv");
    assert.equal(rows.length, sides.length);
    for (const row of rows) assert.ok(Math.abs(100 - row.x_min - margin(row.image)) < 1, JSON.stringify(row));
  });

test("gold may be text files, read as the shared options say", () => {
  const folder = scratch({ "votes.csv": VOTES, "gold/a.txt": "0 100 100 100 200\n", "names.txt": "chair\n" });
  const options = ["--gold=gold", "--text-boxes=xywh", "--class-names=names.txt"];
  assert.equal(summary(folder, "votes.csv", ...options).comparison.methods[0].iou_75.f1, 1);
});

test("hostile and very long names stay text in every output, in rows of any order", () => {
  const names = ['<script>"x"</script>', "=1+1", "../up", "two\nlines", "é漢".repeat(200), "plain"];
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const rows = names.flatMap((worker) => names.map((name) => `${[name, worker, name].map(quoted)},1,1,9,9`));
  const folder = scratch({ "votes.csv": lines(HEADER, ...rows) });
  const outputs = ["-o", "b.csv", "--explain=e.csv", "--report=r.html", "--method=learned"];
  const { agreement, boxes } = summary(folder, "votes.csv", ...outputs);
  assert.equal(boxes, names.length);
  for (const [list, key] of Object.entries({ images: "image", workers: "worker", classes: "class" }))
    assert.deepEqual(agreement[list].map((row) => row[key]).sort(), [...names].sort());
  assert.ok(!readText(folder, "r.html").includes('<script>"'));
  for (const table of ["b.csv", "e.csv"]) {
    assert.equal(readText(folder, table).match(/^'=1\+1,'=1\+1,/gm).length, 1);
    assert.doesNotMatch(readText(folder, table), /(^|,)"?=/m);
  }
});

test("past each limit, an image is refused at once", () => {
  const rows = (count, row) => lines(HEADER, Array.from({ length: count }, (_, i) => row(i)).join("\n"));
  const cwd = scratch({
    "votes.csv": rows(50001, (i) => `a,w${i % 2},cup,${i},0,${i + 1},1`),
    "workers.csv": rows(4097, (i) => `a,w${i},cup,1,1,9,9`),
  });
  refused("depthcrowd", ["consensus", "votes.csv", "--json"], /50001 votes, and at most 50000/, { cwd });
  refused("depthcrowd", ["consensus", "workers.csv", "--json"], /4097 workers, and at most 4096/, { cwd });
});

test("bad input and wrong calls are refused, and nothing is written", () => {
  const cwd = scratch({
    "votes.csv": VOTES,
    "set/votes.csv": VOTES,
    "set/images.csv": lines("image", "a", "b"),
    "word.csv": lines(HEADER, "a,ann,cup,1,1,nine,9"),
    "far.csv": lines(HEADER, "a,ann,cup,1,1,9e6,9"),
    "boxes.csv": lines(BOXES, "z,cup,1,1,9,9"),
    "mugs.csv": lines(BOXES, "a,mug,1,1,9,9"),
  });
  const fails = (args, message, status = 1) =>
    refused("depthcrowd", ["consensus", ...args.split(" ")], message, { cwd, status });
  fails("word.csv -o out.csv", /word\.csv:2: x_max "nine" is not a number/);
  fails("far.csv -o out.csv", /image "a" has a box that reaches past/);
  fails("boxes.csv -o out.csv", /does not say who drew them/);
  fails("votes.csv -o out.csv --gold boxes.csv", /shares no image/);
  fails("votes.csv -o out.csv --gold mugs.csv", /shares no class/);
  fails("votes.csv", /-o BOXES\.csv/, 2);
  fails("votes.csv -o out.csv --method best", /agreement/, 2);
  fails("votes.csv -o out.csv --explain ./out.csv", /two outputs/, 2);
  fails("votes.csv -o out.csv --review r.csv", /Mechanical Turk/, 2);
  fails("votes.csv -o votes.csv", /votes\.csv/, 2);
  fails("set -o set/votes.csv", /votes\.csv/, 2);
  assert.ok(!fs.existsSync(path.join(cwd, "out.csv")));
  assert.equal(readText(cwd, "set/votes.csv"), VOTES);
});

test("Label Studio and CVAT annotators are workers", needsData, () => {
  const studio = summary(scratch(), data("formats/labelstudio/export.json"));
  assert.deepEqual([studio.images, studio.drawn_boxes], [2, 6]);

  const job = readText(data("formats/cvat/job-export.xml"));
  const folder = scratch({ "ann.xml": job, "bob.xml": job });
  assert.equal(summary(folder, "ann.xml", "./ann.xml").boxes, 0, "a file does not agree with itself");
  assert.equal(summary(folder, ".").boxes, 125);
  const cvat = summary(folder, "ann.xml", "bob.xml");
  assert.deepEqual([cvat.images, cvat.workers, cvat.drawn_boxes, cvat.boxes], [12, 2, 250, 125]);
});

/** A Label Studio export with one box in each upload, and no sizes. */
const uploads = (...names) =>
  JSON.stringify(
    names.map((name) => {
      const value = { x: 10, y: 10, width: 40, height: 40, rectanglelabels: ["cup"] };
      return {
        data: { image: `/data/upload/1/${name}` },
        annotations: [{ completed_by: 1, result: [{ type: "rectanglelabels", value }] }],
      };
    }),
  );

test("one picture meets itself under the names that tools give it", () => {
  const folder = scratch({
    "ann.json": uploads("0a1b2c3d-desk.jpg"),
    "bob.json": uploads("99ffee00-desk.jpg"),
    "two.json": uploads("11111111-desk.jpg", "22222222-desk.jpg"),
    "cy.csv": lines(HEADER, "desk.jpg,cy,cup,10,10,50,50"),
    "gold.csv": lines(BOXES, "desk,cup,10,10,50,50"),
  });
  const sized = (...args) => summary(folder, ...args, "--image-sizes=100x100");
  const met = sized("ann.json", "bob.json", "cy.csv", "--gold=gold.csv");
  assert.deepEqual([met.images, met.workers, met.boxes, met.comparison.gold_boxes], [1, 3, 1, 1]);
  assert.equal(sized("ann.json", "two.json").images, 3, "two uploads of one name may differ");
  assert.equal(sized("two.json", "ann.json").images, 3);
});

test("a later download of a batch adds only its new answers", () => {
  const first = [HEADER, "a,ann,cup,10,10,50,50", "a,bob,cup,10,10,50,50", "a,cy,,,,,"];
  const folder = scratch({ "first.csv": lines(...first), "later.csv": lines(...first, "a,dee,,,,,") });
  assert.deepEqual(summary(folder, "first.csv", "later.csv"), summary(folder, "later.csv"));
});
