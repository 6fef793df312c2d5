// Finds which colour and depth files belong together, in folders as other tools write them.

import { readPngHeader } from "../../../lib/web/depth-png.js";

/** @typedef {{path: string, file: File}} Entry */
/** @typedef {{color: Entry, depth: Entry}} Pair */
/** @typedef {{path: string, reason: string}} Leftover */

const ROLE_WORDS = /registered|aligned|kinect|colou?r|rgb|depth|images?|img|frames?|data|abs|raw|smooth/g;
// Masks, confidence maps and unregistered depth lie beside the real thing in several tools' folders.
const BYPRODUCTS = /(^|[/_.-])(\.[^/]*$|__macosx|conf(idence)?|masks?|rawdepthdata|depth-raw)([/_.-]|$)/i;
// Depth with its holes filled in is taken only where the measured depth is missing.
const FILLED_IN = /[/_.-]smooth([/_.-][^/]*)?$/i;
const CLOCK = /\d{9,}\.\d+/;
// Half a frame period at 30 Hz, and a little more.
const LARGEST_GAP_SECONDS = 0.02;

/**
 * What is left of a path when all that says "colour" or "depth" is taken out.
 * @param {string} path
 */
function pairingKey(path) {
  const bare = path
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .replace(ROLE_WORDS, "");
  return (bare.match(/\p{L}+|\d+/gu) ?? []).map((word) => word.replace(/^0+(?=\d)/, "")).join(" ");
}

/**
 * The time in a file's name, in seconds. RealSense writes milliseconds.
 * @param {Entry} entry
 */
function timeOf({ file }) {
  const time = Number(CLOCK.exec(file.name)?.[0]);
  return time > 1e11 ? time / 1000 : time;
}

/**
 * @param {Entry} entry
 * @returns {Promise<"color" | "depth" | "preview" | null>}
 */
async function roleOf({ path, file }) {
  if (!/\.(png|jpe?g)$/i.test(path)) return null;
  const header = await readPngHeader(file);
  if (header?.bits === 16 && header.grey) return "depth";
  const [name = "", folder = ""] = path.split("/").reverse();
  const saysDepth = /depth/i.test(name) || /^depth$/i.test(folder);
  return saysDepth && !/colou?r|rgb/i.test(name) ? "preview" : "color";
}

/**
 * Pairs each colour file with the depth file that is nearest in time, if that is near enough.
 * @param {Entry[]} colors
 * @param {Entry[]} depths
 * @returns {Pair[]}
 */
function pairByTime(colors, depths) {
  const timed = (/** @type {Entry[]} */ entries) =>
    entries.filter(timeOf).sort((a, b) => timeOf(a) - timeOf(b));
  const waiting = timed(depths);
  const pairs = [];
  let next = 0;
  for (const color of timed(colors)) {
    const gap = (/** @type {number} */ i) =>
      waiting[i] ? Math.abs(timeOf(waiting[i]) - timeOf(color)) : Infinity;
    while (next + 1 < waiting.length && gap(next + 1) <= gap(next)) next++;
    if (gap(next) <= LARGEST_GAP_SECONDS) pairs.push({ color, depth: waiting[next++] });
  }
  return pairs;
}

/**
 * @param {Entry[]} entries
 * @returns {Promise<{pairs: Pair[], leftovers: Leftover[]}>}
 */
export async function pairFiles(entries) {
  const wanted = entries.filter(({ path }) => !BYPRODUCTS.test(path.split("/").slice(-2).join("/")));
  wanted.sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
  const roles = await Promise.all(wanted.map(roleOf));
  const [colors, depths, previews] = ["color", "depth", "preview"].map((role) =>
    wanted.filter((_, i) => roles[i] === role),
  );

  const measured = depths.filter(({ path }) => !FILLED_IN.test(path));
  const depthByKey = new Map([...depths, ...measured].map((depth) => [pairingKey(depth.path), depth]));
  /** @type {Pair[]} */
  const pairs = [];
  for (const color of colors) {
    const depth = depthByKey.get(pairingKey(color.path));
    if (depth) pairs.push({ color, depth });
    depthByKey.delete(pairingKey(color.path));
  }
  /** @param {Entry[]} list */
  const unpaired = (list) => {
    const used = new Set(pairs.flatMap((pair) => [pair.color, pair.depth]));
    return list.filter((entry) => !used.has(entry));
  };
  pairs.push(...pairByTime(unpaired(colors), unpaired(measured)));
  if (!pairs.length && colors.length === 1 && depths.length === 1)
    pairs.push({ color: colors[0], depth: depths[0] });

  /** @type {(list: Entry[], reason: string) => Leftover[]} */
  const because = (list, reason) => list.map(({ path }) => ({ path, reason }));
  const leftovers = [
    ...because(
      previews,
      "It is a picture of depth, not the measurements. Export depth as a 16-bit grey PNG.",
    ),
    ...because(unpaired(colors), "No 16-bit depth file has a matching name or time."),
    ...because(unpaired(measured), "No colour file (JPEG or PNG) has a matching name or time."),
  ];
  return { pairs, leftovers };
}

/**
 * Every file in what was dropped, folders included.
 * @param {DataTransfer} transfer
 * @returns {Promise<Entry[]>}
 */
export async function droppedFiles(transfer) {
  /** @type {(entry: FileSystemEntry) => Promise<Entry[]>} */
  const walk = async (entry) => {
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) =>
        /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
      );
      return [{ path: entry.fullPath.slice(1), file }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (!batch.length) return found.flat();
      found.push(...(await Promise.all(batch.map(walk))));
    }
  };
  const lists = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry ? walk(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(lists)).flat();
}
