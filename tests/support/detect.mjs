// Small datasets for the detectors' tests.
import fs from "node:fs";
import path from "node:path";
import { data, readCsv, readText, run, scratch } from "./harness.mjs";

/** Six rendered rooms, small, as a new dataset with the splits "a" and "b" of four rooms against two. */
export function renderedRooms() {
  const folder = path.join(scratch(), "it's 100% rooms");
  run("depthcrowd-sim", ["rooms", "-o", folder, "--rooms", "6", "--views", "2", "--width", "128", "--quick"]);
  const images = readCsv(folder, "images.csv").map((row) => row.image);
  writeSplit(folder, "a", images.slice(0, 8), images.slice(8));
  writeSplit(folder, "b", images.slice(4), images.slice(0, 4));
  return folder;
}

export function writeSplit(folder, name, train, test) {
  fs.mkdirSync(path.join(folder, "splits", name), { recursive: true });
  for (const [part, images] of Object.entries({ train, test }))
    fs.writeFileSync(path.join(folder, "splits", name, `${part}.txt`), `${images.join("\n")}\n`);
}

/** The real scenes, with the split "some": every `step`th official frame that shows the class. */
export function scenesWith(name, step) {
  const folder = scratch();
  for (const entry of ["color", "depth", "images.csv", "boxes.csv", "labelled.csv"])
    fs.symlinkSync(data("scenes", entry), path.join(folder, entry));
  const showing = new Set(
    readCsv(folder, "boxes.csv").flatMap((row) => (row.class === name ? [row.image] : [])),
  );
  const some = (part) =>
    readText(data(`scenes/splits/official/${part}.txt`))
      .split("\n")
      .filter((image) => showing.has(image))
      .filter((_, index) => index % step === 0);
  writeSplit(folder, "some", some("train"), some("test"));
  return folder;
}
