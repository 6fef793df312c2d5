// usage: collector [SECONDS]
// Conversion and registration beside OpenCV's, then a recording through the page, open in Chromium.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { COLLECT, kinect, listShots, replay, shotPath } from "../support/collector.mjs";
import { build, data, readText, root, run, scratch, start } from "../support/harness.mjs";

const lab = data("capture/dump-lab");
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function timeRegistration() {
  // OpenCV has no distortion for the depth camera, so both go without.
  const text = readText(data("capture/calibration-files/kinect_calibration.yml"));
  const rgbdemo = path.join(scratch({ "k.yml": text.replace("depth_distortion", "unused") }), "k.yml");
  const spool = scratch();
  run(COLLECT, ["--frames", 1, "--scene", "lab", "--calibration", rgbdemo, "--spool", spool], replay(lab));
  const [raw, ours] = ["depth-raw.png", "depth.png"].map((name) =>
    shotPath(spool, listShots(spool)[0], name),
  );
  const driver = path.join(build, "test/bench/collector_register");
  const rounds = Array.from({ length: 5 }, () => [
    Number(run(driver, [raw, path.join(lab, "device.json")])),
    Number(run(driver, [raw, rgbdemo])),
    ...run("/usr/bin/python3", [path.join(root, "tests/bench/collector_opencv.py"), raw, rgbdemo, ours])
      .split(" ")
      .map(Number),
  ]);
  const [factory, lenses, opencv, agreement] = [0, 1, 2, 3].map((i) =>
    median(rounds.map((round) => round[i])),
  );
  console.log("Raw depth to registered millimetres, CPU time a frame; a tenth of a frame period is 3.33 ms");
  console.log(`  factory registration   ${factory.toFixed(2)} ms`);
  console.log(`  lenses and pose        ${lenses.toFixed(2)} ms`);
  console.log(
    `  OpenCV registerDepth   ${opencv.toFixed(2)} ms, ${(opencv / lenses).toFixed(1)} times ours; ${agreement.toFixed(1)}% of pixels agree`,
  );
}

async function record(seconds) {
  const spool = scratch();
  const collector = start(
    null,
    COLLECT,
    ["--no-browser", "--scene", "lab", "--spool", spool],
    kinect({ recording: lab }),
  );
  const browser = await chromium.launch({
    executablePath: run("which", ["chromium"]).trim(),
    args: ["--disable-gpu"],
  });
  try {
    const [url] = await collector.waitFor(/http:\S+/);
    const processFile = (name) => readText(`/proc/${collector.child.pid}`, name);
    const cpuSeconds = () =>
      processFile("stat")
        .split(" ")
        .slice(13, 15)
        .reduce((sum, ticks) => sum + ticks / 100, 0);
    const page = await browser.newPage();
    let previews = 0;
    await page.goto(`${url}#shoot`);
    await page.waitForSelector("[data-drawn]");
    await page.getByText("Show alignment").click();
    await page.locator("summary", { hasText: "Video" }).click();
    await page.getByRole("button", { name: "Record" }).click();
    page.on("request", (request) => {
      previews += request.url().includes("preview");
    });
    const cpuBefore = cpuSeconds();
    const megabytes = [];
    for (let quarter = 0; quarter < 4; quarter++) {
      await page.waitForTimeout(seconds * 250);
      megabytes.push(Math.round(processFile("status").match(/VmRSS:\s*(\d+)/)[1] / 1024));
    }
    const load = (100 * (cpuSeconds() - cpuBefore)) / seconds;
    const rate = previews / seconds;
    await page.getByRole("button", { name: "Finish" }).click();
    const saved = await page.getByText("Saved:").textContent({ timeout: 300_000 });
    const disk = run("du", ["-sm", path.join(spool, "videos")]).split("\t")[0];
    console.log(`A recording with the viewfinder open (${rate.toFixed(0)} previews a second)`);
    console.log(`  ${saved}; ${disk} MB on disk; ${load.toFixed(0)}% of one core`);
    console.log(`  memory at each quarter: ${megabytes.join(", ")} MB`);
  } finally {
    await browser.close();
    await collector.stop();
  }
}

const seconds = Number(process.argv[2] ?? 120);
if (fs.existsSync(lab)) {
  timeRegistration();
  if (seconds > 0) await record(seconds);
} else {
  console.log("Skipped: this needs the real data.");
}
