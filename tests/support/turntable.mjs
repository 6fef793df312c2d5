// Rendered turns, and comparing masks and angles with the truth.
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { readCsv, readText, run, runJson, scratch } from "./harness.mjs";

/** Renders a turn into a new folder. */
export function renderTurn(...args) {
  const folder = path.join(scratch(), "turn");
  run("depthcrowd-sim", ["turntable", "-o", folder, ...args]);
  return folder;
}

/** Runs `turntable` on one video; `stem(frame)` starts the paths of a view's files. */
export function cutTurn(turn, name, output, ...args) {
  const [record] = runJson("depthcrowd", ["turntable", turn, "--name", name, "-o", output, ...args]).turns;
  const start = path.join(output, name.replace(/_\d+$/, ""), name, `${name}_${record.video}`);
  return { record, start, stem: (frame) => `${start}_${frame}` };
}

function predict(filter, left, above, corner) {
  const guess = left + above - corner;
  const nearest = (a, b) => (Math.abs(guess - b) < Math.abs(guess - a) ? b : a);
  return filter === 4 ? nearest(nearest(left, above), corner) : [0, left, above, (left + above) >> 1][filter];
}

/** The set pixels of a grey PNG of 1 or 8 bits, as numbers that say where they are once moved by (x, y). */
export function maskPixels(file, x = 0, y = 0) {
  const png = fs.readFileSync(file);
  const [width, height, bits] = [png.readUInt32BE(16), png.readUInt32BE(20), png[24]];
  const chunks = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at))
    if (png.toString("latin1", at + 4, at + 8) === "IDAT")
      chunks.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  const bytes = zlib.inflateSync(Buffer.concat(chunks));
  const stride = Math.ceil((width * bits) / 8) + 1;
  const pixels = new Set();
  let above = Buffer.alloc(stride);
  for (let v = 0; v < height; v++) {
    const row = bytes.subarray(v * stride, (v + 1) * stride);
    const filter = row[0];
    row[0] = 0;
    for (let i = 1; filter && i < stride; i++) row[i] += predict(filter, row[i - 1], above[i], above[i - 1]);
    for (let u = 0; u < width; u++)
      if (bits === 8 ? row[1 + u] : row[1 + (u >> 3)] & (128 >> (u & 7))) pixels.add((y + v) * 65536 + x + u);
    above = row;
  }
  return pixels;
}

/** A view's mask, put back in its frame; empty if there is no such view. */
export function viewMask(stem) {
  if (!fs.existsSync(`${stem}_loc.txt`)) return new Set();
  const [x, y] = readText(`${stem}_loc.txt`).split(",").map(Number);
  return maskPixels(`${stem}_maskcrop.png`, x - 1, y - 1);
}

export function overlap(a, b) {
  const both = [...a].filter((pixel) => b.has(pixel)).length;
  return both / (a.size + b.size - both);
}

export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export const degreesApart = (a, b) => Math.abs(((((a - b) % 360) + 540) % 360) - 180);

/** The worst error of the pose files, where the true angle `zero` should read 0. */
export function worstAngle(turn, cut, zero = 0) {
  const errors = readCsv(turn, "images.csv").map((row) =>
    degreesApart(Number(readText(`${cut.stem(row.image)}_pose.txt`)), row.angle - zero),
  );
  return Math.max(...errors);
}
