import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  assertSchema,
  attempt,
  data,
  needsData,
  readCsv,
  refused,
  run,
  runJson,
  scratch,
} from "../support/harness.mjs";

const real = (name) => data("formats/mturk", `${name}.csv`);
const summary = (cwd, ...args) => runJson("depthcrowd", ["consensus", ...args], { cwd });
const quoted = (field) => `"${String(field).replaceAll('"', '""')}"`;
const csv = (...rows) => rows.map((row) => `${row.map(quoted).join(",")}\n`).join("");
const boxes = (...lefts) => lefts.map((left) => ({ left, top: 10, width: 50, height: 50, label: "cup" }));

// Images, workers, boxes and empty answers.
const COUNTS = {
  "standard-short-rows": [36, 12, 37, 18],
  "standard-crlf": [30, 17, 30, 0],
  "resaved-minimal-quotes": [30, 17, 91, 0],
  "reviewed-index-column": [36, 11, 80, 12],
  "five-images-per-hit": [100, 8, 79, 63],
  "annotation-data-2017": [23, 29, 42, 0],
  "twenty-workers-per-image": [2, 27, 40, 1],
  "bom-survey-columns": [1, 30, 30, 0],
  "shifted-columns": [1, 1, 21, 0],
};

test("real batches give their counts", needsData, () => {
  for (const [name, counts] of Object.entries(COUNTS)) {
    const read = summary(scratch(), real(name), "--keep-rejected");
    assert.deepEqual([read.images, read.workers, read.drawn_boxes, read.empty_answers], counts, name);
  }
  assert.equal(summary(scratch(), real("annotation-data-2017")).answers, 24);
  assert.equal(summary(scratch(), real("reviewed-index-column")).answers, 17);
});

test("real batches that cannot be trusted say why", needsData, () => {
  const cwd = scratch();
  assert.match(
    attempt("depthcrowd", ["consensus", real("shifted-columns"), "--json"]).stderr,
    /shifted columns/,
  );
  refused(
    "depthcrowd",
    ["consensus", real("shifted-columns"), "--review", "r.csv"],
    /:2: the columns have shifted/,
    { cwd },
  );
  refused(
    "depthcrowd",
    ["consensus", real("polygons-not-boxes"), "-o", "b.csv"],
    /polygons.*not bounding boxes/,
    { cwd },
  );
  refused("depthcrowd", ["consensus", real("batch-input"), "-o", "b.csv"], /not its results/, { cwd });
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("a review changes only Approve and Reject, and no earlier decision", needsData, () => {
  const cwd = scratch();
  for (const name of ["standard-short-rows", "reviewed-index-column", "annotation-data-2017"]) {
    run("depthcrowd", ["consensus", real(name), "--review", "r.csv"], { cwd });
    const expected = readCsv(real(name)).map(({ Approve = "", Reject = "", ...row }) => {
      const open = row.AssignmentStatus === "Submitted" && !Reject;
      return { ...row, Approve: open ? "x" : Approve, Reject };
    });
    assert.deepEqual(readCsv(cwd, "r.csv"), expected, name);
  }
});

test("a review says how much it approves without a comparison", needsData, () => {
  const notes = (name) => attempt("depthcrowd", ["consensus", real(name), "--review", "-"]).stderr;
  assert.match(notes("standard-short-rows"), /approved unchecked.*: 36\n/);
  assert.doesNotMatch(notes("twenty-workers-per-image"), /unchecked/);
});

test("a review rejects a spammer's bad answers, and nobody's single slip", () => {
  const rows = [["AssignmentId", "WorkerId", "Input.image_url", "Answer.result.boundingBoxes"]];
  for (let image = 0; image < 6; image++) {
    const answers = {
      ann: boxes(10),
      bob: boxes(12),
      cy: boxes(image ? 11 : 300),
      spam: image ? boxes(500) : boxes(10),
    };
    for (const [worker, drawn] of Object.entries(answers))
      rows.push([`${worker}${image}`, worker, `https://example.org/${image}.jpg`, JSON.stringify(drawn)]);
  }
  const cwd = scratch({ "batch.csv": csv(...rows) });
  const result = summary(cwd, "batch.csv", "--review", "r.csv");
  assertSchema("consensus", result);
  assert.deepEqual(result.review, { approved: 19, rejected: 5, decided: 0 });
  const rejected = readCsv(cwd, "r.csv").filter((row) => !row.Approve);
  assert.deepEqual(
    rejected.map((row) => row.AssignmentId),
    ["spam1", "spam2", "spam3", "spam4", "spam5"],
  );
  assert.match(rejected[0].Reject, /agreed on here: 1\. Your boxes: 1, of which 0 matched/);
  assert.equal(summary(cwd, "r.csv").answers, 19, "what is marked for rejection is then left out");
});

test("unflattened answers, signed addresses and files of one name", () => {
  const answer = JSON.stringify([
    { annotatedResult: { boundingBoxes: boxes(10), inputImageProperties: { width: 640, height: 480 } } },
  ]);
  const row = (id, worker, address) => [id, worker, "cups", `https://example.org/${address}`, answer];
  const cwd = scratch({
    "batch.csv": csv(
      ["AssignmentId", "WorkerId", "Input.topic", "Input.photo", "Answer.taskAnswers"],
      row(1, "ann", "a/1.jpg?signature=1"),
      row(2, "bob", "a/1.jpg?signature=2"),
      row(2, "bob", "a/1.jpg?signature=2"),
      row(3, "ann", "b/1.jpg"),
      row(4, "bob", "b/1.jpg"),
    ),
  });
  assert.equal(summary(cwd, "batch.csv", "-o", "b.csv").drawn_boxes, 4);
  assert.deepEqual(
    readCsv(cwd, "b.csv").map((box) => box.image),
    ["1", "https://example.org/b/1.jpg"],
  );
});

test("a damaged batch is refused at its line", () => {
  const header = ["HITId", "WorkerId", "AssignmentStatus", "Answer.a.boundingBoxes"];
  const cases = [
    [["h", "ann", "Submitted", '[{"left":1,"top'], /:2: Answer.a.boundingBoxes is not JSON/],
    [["h", "ann", "Submitted", '[{"left":1}]'], /:2: a box lacks/],
    [
      ["h", "ann", "Submitted", '[{"left":9,"top":9,"width":-5,"height":5}]'],
      /:2: a box ends before it starts/,
    ],
    [["h", "", "Submitted", "[]"], /:2: WorkerId is empty/],
    [["h", "ann", "3600", "[]"], /:2: AssignmentStatus is "3600"/],
  ];
  for (const [row, message] of cases)
    refused(
      "depthcrowd",
      ["consensus", path.join(scratch({ "b.csv": csv(header, row) }), "b.csv"), "--json"],
      message,
    );
});
