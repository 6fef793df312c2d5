// Whole campaigns of simulated workers on the real indoor scenes, scored against those scenes' boxes.
import fs from "node:fs";
import path from "node:path";
import { data, readCsv, run, runJson, scratch } from "./harness.mjs";
import { Server } from "./server.mjs";

export const EIGHT_CLASSES = ["chair", "monitor", "cup", "bottle", "bowl", "keyboard", "mouse", "phone"];
const BOX_COLUMNS = ["image", "class", "x_min", "y_min", "x_max", "y_max"];

const csv = (columns, rows) =>
  [columns, ...rows.map((row) => columns.map((name) => row[name]))].map((row) => `${row}\n`).join("");

/** A dataset folder with these images' colour, and their boxes of `classes`. */
function part(images, classes) {
  const ids = new Set(images.map(({ image }) => image));
  const boxes = readCsv(data("scenes/boxes.csv")).filter(
    (box) => ids.has(box.image) && classes.includes(box.class),
  );
  const folder = scratch({
    "images.csv": csv(["image", "scene", "width", "height"], images),
    "classes.csv": csv(
      ["id", "class"],
      classes.map((name, i) => ({ id: i + 1, class: name })),
    ),
    "boxes.csv": csv([...BOX_COLUMNS, "difficult"], boxes),
  });
  fs.symlinkSync(data("scenes/color"), path.join(folder, "color"));
  return folder;
}

/** A project to copy for each campaign: the NYU frames, or the first `most`, of which `gold` are gold. */
export function prepareTrials({ classes = EIGHT_CLASSES, gold, most = Infinity }) {
  const images = readCsv(data("scenes/images.csv"))
    .filter(({ image }) => image.startsWith("nyu"))
    .slice(0, most);
  const step = Math.floor(images.length / gold);
  const isGold = (_, i) => i % step === 0 && i < gold * step;
  const project = path.join(scratch(), "project");
  const invitation = runJson("depthcrowd-server", ["init", project, "--classes", classes.join()]);
  const unlabelled = part(
    images.filter((image, i) => !isGold(image, i)),
    classes,
  );
  run("depthcrowd-server", ["import", project, part(images.filter(isGold), classes), "--boxes", "gold"]);
  run("depthcrowd-server", ["import", project, unlabelled, "--boxes", "ignore"]);
  return { project, invitation, unlabelled, all: part(images, classes) };
}

/** Precision and recall at IoU 0.5 on the images that were not gold. Difficult boxes count neither way. */
function score(server, truth) {
  const ids = new Set(readCsv(truth, "images.csv").map(({ image }) => image));
  const boxes = readCsv(server.export("--no-pictures"), "boxes.csv").filter(({ image }) => ids.has(image));
  const detections = scratch({
    "boxes.csv": csv(
      [...BOX_COLUMNS, "score"],
      boxes.map((box) => ({ ...box, score: 1 })),
    ),
  });
  const classes = Object.values(
    runJson("depthcrowd", ["eval", truth, path.join(detections, "boxes.csv")]).classes,
  );
  const [right, wrong, wanted] = ["true_positives", "false_positives", "boxes"].map((name) =>
    classes.reduce((sum, entry) => sum + entry[name], 0),
  );
  return { right, wanted, f1: (2 * right) / (right + wrong + wanted) };
}

/** Runs one campaign to its end. `crowd` are options of `depthcrowd-sim work`. */
export async function trial({ project, invitation, unlabelled, all }, settings, crowd) {
  const folder = path.join(scratch(), "project");
  run("cp", ["-a", project, folder]);
  const server = await new Server(null, folder, invitation).start();
  try {
    await server.set({ task_cents: 10, ...settings });
    const { workers } = runJson("depthcrowd-sim", ["work", all, server.maintainer.link, ...crowd]);
    server.agent.destroy();
    const [costs, progress] = [await server.maintainer.get("costs"), await server.maintainer.get("progress")];
    const stopped = workers.filter(({ stop }) => stop !== "no_tasks");
    return {
      ...score(server, unlabelled),
      cents: costs.earned_cents,
      unfinished: progress.hits.open + progress.hits.held,
      spammersStopped: stopped.filter(({ habit }) => habit !== "honest").length,
      honestStopped: stopped.filter(({ habit }) => habit === "honest").length,
    };
  } finally {
    await server.stop();
    fs.rmSync(folder, { recursive: true });
  }
}
