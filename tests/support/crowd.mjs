// A small project whose workers have known habits, for the tests of consensus on the server.
import { until } from "./harness.mjs";
import { startServer, tinyDataset } from "./server.mjs";

export const [CUP, BOWL] = [1, 2];
export const TRUE_BOX = [CUP, 10, 10, 40, 40];

/** The true box, `right` pixels further right. */
export const shifted = (right, objectClass = CUP) => [objectClass, 10 + right, 10, 40 + right, 40];

export const startProject = (t, images, settings) =>
  startServer(t, { classes: ["cup", "bowl"], settings, dataset: tinyDataset(images) });

/** Each worker in turn answers all the tasks that they can get, with `draw(their number, the task's)`. */
export async function work(workers, draw) {
  const answered = workers.map(() => 0);
  for (const [w, worker] of workers.entries())
    for (let task = await worker.claim(); task; task = await worker.claim())
      await worker.answer(task, draw(w, answered[w]++));
  return answered;
}

/** Waits for the background fit, and gives the state of consensus. */
export const settled = ({ maintainer }) =>
  until(async () => {
    const state = await maintainer.get("consensus");
    return !state.updating && state;
  }, "the consensus to be up to date");

export async function makeGold({ maintainer }, image, boxes) {
  const { revision } = (await maintainer.get(`images/${image}`)).image;
  await maintainer.put(`images/${image}/correction`, { revision, classes: [CUP, BOWL], boxes, gold: true });
}
