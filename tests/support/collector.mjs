// A volunteer's computer: a spool, and a Kinect that is replayed or stood in for.
import fs from "node:fs";
import path from "node:path";
import { build, run, runJson, scratch } from "./harness.mjs";
import { decodePng, encodePng } from "./png.mjs";

export const COLLECT = "depthcrowd-collect";

/** USB devices as sysfs shows them: [product id, {denied, driver}], all from Microsoft. */
function systemRoot(devices) {
  const root = scratch(
    Object.fromEntries(
      devices.flatMap(([product, { denied } = {}], i) => [
        ...Object.entries({ idVendor: "045e", idProduct: product, busnum: 1, devnum: i + 8 }).map(
          ([name, value]) => [`sys/bus/usb/devices/1-${i}/${name}`, `${value}\n`],
        ),
        // Root may open any node that exists.
        [`dev/bus/usb/001/${denied ? "other" : String(i + 8).padStart(3, "0")}`, ""],
      ]),
    ),
  );
  for (const [i, [, { driver } = {}]] of devices.entries()) {
    const folder = path.join(root, `sys/bus/usb/devices/1-${i}:1.0`);
    fs.mkdirSync(folder);
    if (driver) fs.symlinkSync(`../../drivers/${driver}`, path.join(folder, "driver"));
  }
  return root;
}

/** The test double of libfreenect. Run a program with `env`; `set` changes the camera's state. */
export function kinect({ state = "", recording, usb = [] } = {}) {
  const folder = scratch({ state });
  if (recording) fs.symlinkSync(recording, path.join(folder, "recording"));
  const env = {
    FREENECT_DOUBLE: folder,
    LD_LIBRARY_PATH: path.join(build, "test/freenect-double"),
    DEPTHCROWD_SYSROOT: systemRoot(usb),
  };
  return { folder, env, set: (next) => fs.writeFileSync(path.join(folder, "state"), next) };
}

/** The environment that Debian's `fakenect` gives a program. */
export function replay(recording) {
  const [FAKENECT_PATH, LD_LIBRARY_PATH] = run("fakenect", [
    recording,
    "printenv",
    "FAKENECT_PATH",
    "LD_LIBRARY_PATH",
  ]).split("\n");
  return { env: { FAKENECT_PATH, LD_LIBRARY_PATH } };
}

export const listShots = (spool) => runJson(COLLECT, ["review", "--spool", spool]).shots;
export const shotPath = (spool, shot, name) => path.join(spool, shot.tray, shot.id, name);
export const readPng = (...parts) => decodePng(fs.readFileSync(path.join(...parts)));

/** Adds `count` small, different pairs to a spool. */
export function importPairs(spool, count, seed = 0) {
  const files = {};
  for (let i = 0; i < count; i++) {
    files[`color/${i}.png`] = encodePng(64, 48, (x, y) => [x * y, 40 * i, 200 - seed]);
    files[`depth/${i}.png`] = encodePng(64, 48, (x) => 1000 + 100 * i + x);
  }
  run(COLLECT, ["import", scratch(files), "--scene", "hall", "--depth-scale", 1, "--spool", spool]);
}
