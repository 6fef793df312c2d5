// usage: collector [SECONDS]
// Each command at two sizes, conversion and registration beside OpenCV's, then a recording through the page, open in Chromium.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { COLLECT, kinect, listShots, replay, shotPath } from "../support/collector.mjs";
import { attempt, build, data, program, readText, root, run, scratch, start } from "../support/harness.mjs";
import { colorPng, depthPng, startServer } from "../support/server.mjs";

const lab = data("capture/dump-lab");
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Small pictures, so that what grows with their number shows. Of 20 frames, named by time, one is taken. */
async function timeCommands(shots) {
  const scan = scratch({ "rgb/.keep": "", "depth/.keep": "" });
  for (let shot = 0; shot < shots; shot++) {
    const pictures = { rgb: colorPng(shot), depth: depthPng(0) };
    for (let frame = 20 * shot; frame < 20 * shot + 20; frame++)
      for (const [kind, lag] of Object.entries({ rgb: 0, depth: 0.01 }))
        fs.writeFileSync(
          path.join(scan, kind, `${(1.3e9 + frame / 30 + lag).toFixed(6)}.png`),
          pictures[kind],
        );
  }
  const server = await startServer(null);
  const { token } = await server.invite("volunteer");
  const spool = scratch();
  const commands = {
    join: ["join", `${server.url}volunteer#token=${token}`, "--crowd", "yes", "--publication", "yes"],
    import: ["import", scan, "--scene", "hall", "--depth-scale", 1, "--every", 20],
    review: ["review"],
    export: ["export", "-o", path.join(scratch(), "dataset")],
    approve: ["review", "--approve", "--all"],
    upload: ["upload"],
    sent: ["sent"],
    withdraw: ["withdraw", "--all"],
  };
  try {
    const cells = Object.entries(commands).map(([name, args]) => {
      const { status, stderr } = attempt("time", [
        "-f",
        "%U %S %M",
        program(COLLECT),
        ...args,
        "--spool",
        spool,
      ]);
      if (status !== 0) throw new Error(stderr);
      const [user, system, kilobytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
      return [name, `${(user + system).toFixed(2)} s, ${Math.round(kilobytes / 1024)} MB`];
    });
    return Object.fromEntries(cells);
  } finally {
    await server.stop();
  }
}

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
console.log("CPU time and peak memory, by the number of shots");
console.table({ 100: await timeCommands(100), 1000: await timeCommands(1000) });
if (fs.existsSync(lab)) {
  timeRegistration();
  if (seconds > 0) await record(seconds);
} else {
  console.log("Skipped: the rest needs the real data.");
}
