// What quality control and the first round do for F1 and cost, with simulated workers on the real scenes.
import { data, readCsv } from "../support/harness.mjs";
import { EIGHT_CLASSES, prepareTrials, trial } from "../support/trial.mjs";

const CROWDS = { careful: 1, sloppy: 2.5 };
const mean = (results, name) => results.reduce((sum, result) => sum + result[name], 0) / results.length;

function summarise(results, base) {
  const gaps = results.map(({ f1 }, i) => f1 - base[i].f1);
  return {
    F1: mean(results, "f1").toFixed(4),
    "worst change": Math.min(...gaps).toFixed(4),
    "best change": Math.max(...gaps).toFixed(4),
    found: `${mean(results, "right").toFixed(0)} of ${results[0].wanted}`,
    cost: `$${(mean(results, "cents") / 100).toFixed(0)}`,
    ratio: (mean(results, "cents") / mean(base, "cents")).toFixed(2),
    "spammers stopped": mean(results, "spammersStopped").toFixed(1),
    "honest stopped": mean(results, "honestStopped").toFixed(1),
    unfinished: mean(results, "unfinished"),
  };
}

/** The first row is the one that the others are compared with. */
async function compare(title, project, seeds, rows) {
  for (const [crowd, errors] of Object.entries(CROWDS)) {
    const table = {};
    let base;
    for (const [name, settings, habits] of rows) {
      const results = [];
      for (const seed of seeds)
        results.push(
          await trial(project, settings, ["--workers", 18, "--errors", errors, "--seed", seed, ...habits]),
        );
      base ??= results;
      table[name] = summarise(results, base);
    }
    console.log(`\n18 ${crowd} simulated workers, ${title}`);
    console.table(table);
  }
}

const spam = ["--spammers", 1 / 3];
await compare(
  "8 classes",
  prepareTrials({ gold: 40 }),
  [1, 2, 3],
  [
    ["the twelve honest alone", {}, [...spam, "--absent"]],
    ["the same again", {}, [...spam, "--absent"]],
    ["six more honest", {}, []],
    ["a third spam", {}, spam],
    ["a third pass the test, then spam", {}, [...spam, "--sly"]],
    ["a third spam, no checks", { practice_tasks: 0, qualification_tasks: 0, gold_percent: 0 }, spam],
  ],
);

const drawn = readCsv(data("scenes/boxes.csv")).filter(({ image }) => image.startsWith("nyu"));
const classes = [...new Set([...EIGHT_CLASSES, ...drawn.map((box) => box.class).sort()])];
await compare(
  `${classes.length} classes`,
  prepareTrials({ classes, gold: 40 }),
  [1],
  [
    ["no first round", {}, []],
    ["first round of 2 workers", { first_round: true }, []],
    ["first round of 1 worker", { first_round: true, first_round_workers: 1 }, []],
  ],
);
