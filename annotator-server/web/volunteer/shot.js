// Turns a pair of files into what is sent: upright, of one size, in millimetres, with the marked regions erased.
// Both files are encoded anew from their pixels, so no EXIF or other note in them leaves the browser.

import { decodeDepthPng, encodeDepthPng } from "../../../lib/web/depth-png.js";

/** @typedef {import("../../../lib/web/depth-png.js").Depth} Depth */
/** @typedef {import("../../../lib/web/editor/geometry.js").Rect} Rect */
/** @typedef {import("./pairing.js").Pair & {regions: Rect[]}} Shot */

// Phones' photographs are far finer than their depth, and would only be slow for workers to load.
const LONGEST_SIDE = 1920;
const SHAPE_TOLERANCE = 0.02;
const KINECT_NO_READING = 2047;

/**
 * Raw Kinect disparity would pass for millimetres, and make every distance wrong.
 * @param {Blob} file
 */
async function readDistances(file) {
  const depth = await decodeDepthPng(file);
  const { samples } = depth;
  if (
    samples.every((sample) => sample <= KINECT_NO_READING) &&
    samples.filter((sample) => sample === KINECT_NO_READING).length * 200 > samples.length
  )
    throw new Error("These are a Kinect's raw values, not distances. Convert them with depthcrowd register.");
  return depth;
}

/**
 * The EXIF orientation of a JPEG, from 1 (upright) to 8.
 * @param {Blob} file
 */
async function orientationOf(file) {
  const bytes = new DataView(await file.slice(0, 1 << 18).arrayBuffer());
  try {
    for (let at = 2; bytes.getUint8(at) === 0xff; at += 2 + bytes.getUint16(at + 2)) {
      if (bytes.getUint8(at + 1) !== 0xe1 || bytes.getUint32(at + 4) !== 0x45786966) continue;
      const tiff = at + 10;
      const little = bytes.getUint8(tiff) === 0x49;
      const directory = tiff + bytes.getUint32(tiff + 4, little);
      for (let i = 0; i < bytes.getUint16(directory, little); i++) {
        const entry = directory + 2 + 12 * i;
        if (bytes.getUint16(entry, little) === 0x0112) return bytes.getUint16(entry + 8, little);
      }
    }
  } catch {
    // The browser, too, shows a picture as it is stored if its EXIF points outside itself.
  }
  return 1;
}

/**
 * Depth on the grid of the upright colour picture, each pixel taken from its nearest sample.
 * @param {Depth} depth
 * @param {number} orientation of the colour file; depth is taken to be stored the same way up, if its shape agrees
 * @param {{width: number, height: number}} size
 * @returns {Depth}
 */
function onGrid(depth, orientation, { width, height }) {
  const hasShape = (/** @type {number} */ shape) =>
    Math.abs(depth.width / depth.height / shape - 1) <= SHAPE_TOLERANCE;
  const turned = orientation >= 5 && hasShape(height / width);
  if (!turned && !hasShape(width / height)) {
    const sizes = `Colour is ${width} × ${height} and depth is ${depth.width} × ${depth.height}`;
    throw new Error(`${sizes}, so they do not show the same view. Export depth aligned to colour.`);
  }
  const stored = orientation >= 5 && !turned ? 1 : orientation;
  const flipX = [2, 3, 7, 8].includes(stored);
  const flipY = [3, 4, 6, 7].includes(stored);
  const samples = new Uint16Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const u = turned ? (y + 0.5) / height : (x + 0.5) / width;
      const v = turned ? (x + 0.5) / width : (y + 0.5) / height;
      const column = Math.floor((flipX ? 1 - u : u) * depth.width);
      samples[y * width + x] =
        depth.samples[Math.floor((flipY ? 1 - v : v) * depth.height) * depth.width + column];
    }
  }
  return { width, height, samples };
}

/**
 * The shot's pixels as they would be sent, but with depth still in its file's own unit.
 * @param {Shot} shot
 */
export async function develop(shot) {
  const original = await createImageBitmap(shot.color.file).catch(() => {
    throw new Error("The colour file is cut short or damaged.");
  });
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(original.width, original.height));
  const color = new OffscreenCanvas(
    Math.round(original.width * shrink),
    Math.round(original.height * shrink),
  );
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (color.getContext("2d", { alpha: false }));
  context.imageSmoothingQuality = "high";
  context.drawImage(original, 0, 0, color.width, color.height);
  original.close();
  const depth = onGrid(await readDistances(shot.depth.file), await orientationOf(shot.color.file), color);
  for (const { x_min, y_min, x_max, y_max } of shot.regions) {
    context.fillRect(x_min, y_min, x_max - x_min, y_max - y_min);
    for (let y = y_min; y < y_max; y++)
      depth.samples.fill(0, y * depth.width + x_min, y * depth.width + x_max);
  }
  return { color, depth, shrink };
}

/**
 * The median reading, in the file's own unit; 0 if there is none.
 * @param {Depth} depth
 */
export function medianReading({ samples }) {
  const readings = samples.filter((sample, i) => i % 7 === 0 && sample > 0 && sample < 65535).sort();
  return readings[readings.length >> 1] ?? 0;
}

/**
 * @param {Shot} shot
 * @param {number} unitsPerMetre of the depth file
 */
export async function encode(shot, unitsPerMetre) {
  const { color, depth, shrink } = await develop(shot);
  const samples = depth.samples.map((sample) => {
    const millimetres = Math.round((sample * 1000) / unitsPerMetre);
    return sample === 65535 || millimetres >= 65535 ? 0 : millimetres;
  });
  const type = /\.png$/i.test(shot.color.path) && shrink === 1 ? "image/png" : "image/jpeg";
  return {
    color: await color.convertToBlob({ type, quality: 0.95 }),
    depth: await encodeDepthPng({ ...depth, samples }),
    width: color.width,
    height: color.height,
    shrink,
  };
}
