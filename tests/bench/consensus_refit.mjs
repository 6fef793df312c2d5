// A worker's wait for a claim and an answer: at rest, and while every finished HIT is merged again.
import fs from "node:fs";
import path from "node:path";
import { settled } from "../support/crowd.mjs";
import { scratch, seededRandom } from "../support/harness.mjs";
import { colorPng, startServer } from "../support/server.mjs";

const FINISHED = 20000;
const OPEN = 6000;
const CLASSES = ["cup", "bowl", "chair"];

function makeDataset() {
  const random = seededRandom(1);
  const images = Array.from({ length: FINISHED + OPEN }, (_, i) => `a${i}`);
  const votes = images.slice(0, FINISHED).flatMap((image, i) =>
    [0, 1, 2, 3, 4].flatMap((seat) =>
      CLASSES.map((name, c) => {
        const corners = [20 * c, 5, 20 * c + 18, 40].map((edge) => (edge + 3 * random()).toFixed(1));
        return `${image},w${(i + 37 * seat) % 200},${name},${corners}\n`;
      }),
    ),
  );
  const folder = scratch({
    "images.csv": `image\n${images.join("\n")}\n`,
    "votes.csv": `image,worker,class,x_min,y_min,x_max,y_max\n${votes.join("")}`,
    "color/a0.png": colorPng(0),
  });
  for (const image of images.slice(1))
    fs.linkSync(path.join(folder, "color/a0.png"), path.join(folder, `color/${image}.png`));
  return folder;
}

/** Works until `enough` says so, and prints the waits. */
async function measure(name, server, enough) {
  const worker = await server.worker();
  const waits = [];
  const began = performance.now();
  while (waits.length < OPEN && !(waits.length % 20 === 19 && (await enough(waits.length)))) {
    const start = performance.now();
    await worker.answer(await worker.claim(), [[1, 5, 5, 20, 20]]);
    waits.push(performance.now() - start);
  }
  waits.sort((a, b) => a - b);
  const figures = [0.5, 0.99, 1].map((share) =>
    waits[Math.ceil(share * waits.length) - 1].toFixed(1).padStart(9),
  );
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  console.log(name.padEnd(22), seconds.padStart(7), String(waits.length).padStart(6), ...figures);
}

const server = await startServer(null, { classes: CLASSES, dataset: makeDataset() });
try {
  // Memory and connections as they are after a start, not after an import.
  await server.stop();
  await server.start();
  console.log(`\nA worker's claim and answer, beside ${(15 * FINISHED).toLocaleString("en")} votes`);
  console.log("state                  seconds  tasks median ms    p99 ms   most ms");
  for (const method of ["learned", "agreement"]) {
    await measure("at rest", server, (tasks) => tasks > 1000);
    await server.set({ consensus_method: method });
    await measure(
      `changing to ${method}`,
      server,
      async () => !(await server.maintainer.get("consensus")).updating,
    );
    await settled(server);
  }
} finally {
  await server.stop();
}
