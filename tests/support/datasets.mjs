// Small dataset folders, and ways to compare them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { assertNear, readCsv, run, scratch, seededRandom } from "./harness.mjs";
import { encodePng } from "./png.mjs";

export const BOX_HEADER = "image,class,x_min,y_min,x_max,y_max";
export const CORNERS = ["x_min", "y_min", "x_max", "y_max"];

export const table = (header, rows) =>
  [header, ...rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(","))]
    .map((line) => `${line}\n`)
    .join("");

/** Colour and depth files, 64x48 and unlike any other seed's. Depth is 1500 mm, with a hole at (5, 5). */
export function pictures(name, seed) {
  const random = seededRandom(seed + 1);
  const tiles = Array.from({ length: 48 }, () => [0, 0, 0].map(() => Math.floor(random() * 256)));
  return {
    [`color/${name}.png`]: encodePng(64, 48, (x, y) => tiles[(y >> 3) * 8 + (x >> 3)]),
    [`depth/${name}.png`]: encodePng(64, 48, (x, y) => (x === 5 && y === 5 ? 0 : 1500)),
  };
}

/** Images named iN, two to a scene, each with a cup and a chair. */
export function rooms(numbers, files = {}) {
  return scratch({
    "images.csv": table(
      "image,scene,width,height,fx,fy,cx,cy",
      numbers.map((n) => [`i${n}`, `room${n >> 1}`, 64, 48, 50, 50, 31.5, 23.5]),
    ),
    "boxes.csv": table(
      BOX_HEADER,
      numbers.flatMap((n) => [
        [`i${n}`, "cup", n, 4, n + 20, 24],
        [`i${n}`, "chair", 30, 10, 60, 40],
      ]),
    ),
    ...Object.assign({}, ...numbers.map((n) => pictures(`i${n}`, n))),
    ...files,
  });
}

export const fresh = (name = "out") => path.join(scratch(), name);

export function convert(source, format, ...options) {
  const output = fresh();
  run("depthcrowd", ["convert", source, "--to", format, "-o", output, ...options]);
  return output;
}

/** The boxes of any dataset, as rows of boxes.csv in a fixed order. */
export function boxesOf(source, ...options) {
  const folder = convert(source, "folder", "--labels-only", ...options);
  const rows = fs.existsSync(path.join(folder, "boxes.csv")) ? readCsv(folder, "boxes.csv") : [];
  const key = (row) =>
    [row.image, row.class, ...CORNERS.map((corner) => (Number(row[corner]) + 1e5).toFixed(2))].join();
  return rows
    .map((row) => [key(row), row])
    .sort((a, b) => (a[0] < b[0] ? -1 : Number(a[0] > b[0])))
    .map(([, row]) => row);
}

export function assertSameBoxes(actual, expected, what, columns = []) {
  assert.equal(actual.length, expected.length, `${what}: number of boxes`);
  expected.forEach((row, i) => {
    for (const column of ["image", "class", ...columns])
      assert.equal(actual[i][column] ?? "", row[column] ?? "", `${what}: ${column}`);
    for (const corner of CORNERS)
      assertNear(Number(actual[i][corner]), Number(row[corner]), 1e-3, `${what}: ${corner}`);
  });
}

export const noteCount = (result, pattern) =>
  result.notes.find((note) => pattern.test(note.what))?.count ?? 0;
