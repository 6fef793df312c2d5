// 16-bit grey PNG files. A browser's own decoder keeps only 8 bits, which would make millimetres into 256 mm steps.

/** @typedef {{width: number, height: number, samples: Uint16Array}} Depth */
/** @typedef {{width: number, height: number, bits: number, grey: boolean, interlaced: boolean}} PngHeader */

const SIGNATURE = [137, 80, 78, 71, 13, 10, 26, 10];
const MOST_PIXELS = 4096 * 4096;
const DAMAGED = "The depth file is cut short or damaged.";
// Where each pass of an interlaced file starts, and its steps: x, y, dx, dy.
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/**
 * @param {Blob} file
 * @returns {Promise<PngHeader | null>} null if it is not a PNG
 */
export async function readPngHeader(file) {
  const head = new DataView(await file.slice(0, 33).arrayBuffer());
  if (head.byteLength < 33 || SIGNATURE.some((byte, i) => head.getUint8(i) !== byte)) return null;
  const [bits, grey, interlaced] = [head.getUint8(24), head.getUint8(25) === 0, head.getUint8(28) !== 0];
  return { width: head.getUint32(16), height: head.getUint32(20), bits, grey, interlaced };
}

/**
 * Inflates the file's picture data, reading no more than `size` bytes of it however many it holds.
 * @param {Blob} file
 * @param {number} size
 */
async function inflate(file, size) {
  const bytes = new DataView(await file.arrayBuffer());
  const parts = [];
  for (let at = 8; at + 12 <= file.size; at += 12 + bytes.getUint32(at)) {
    if (bytes.getUint32(at + 4) === 0x49444154) parts.push(file.slice(at + 8, at + 8 + bytes.getUint32(at)));
  }
  const reader = new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const rows = new Uint8Array(size);
  for (let filled = 0; ; ) {
    const { value } = await reader.read().catch(() => Promise.reject(new Error(DAMAGED)));
    if (!value && filled === size) return rows;
    if (!value || filled + value.length > size) throw new Error(DAMAGED);
    rows.set(value, filled);
    filled += value.length;
  }
}

/**
 * @param {number} filter
 * @param {Uint8Array} row changed in place
 * @param {Uint8Array} above
 */
function unfilter(filter, row, above) {
  if (filter > 4) throw new Error(DAMAGED);
  for (let i = 0; filter && i < row.length; i++) {
    const left = i < 2 ? 0 : (row[i - 2] ?? 0);
    const up = above[i] ?? 0;
    let guess = filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
    if (filter === 4) {
      const corner = i < 2 ? 0 : (above[i - 2] ?? 0);
      const fromLeft = Math.abs(up - corner);
      const fromUp = Math.abs(left - corner);
      const fromCorner = Math.abs(left + up - 2 * corner);
      guess = fromLeft <= fromUp && fromLeft <= fromCorner ? left : fromUp <= fromCorner ? up : corner;
    }
    row[i] = (row[i] ?? 0) + guess;
  }
}

/**
 * @param {Blob} file
 * @returns {Promise<Depth>}
 */
export async function decodeDepthPng(file) {
  const header = await readPngHeader(file);
  if (!header) throw new Error("The depth file is not a PNG.");
  const { width, height } = header;
  if (header.bits !== 16 || !header.grey) {
    throw new Error(
      "The depth file is a picture of depth, not the measurements. Export it as a 16-bit grey PNG.",
    );
  }
  if (!width || !height) throw new Error(DAMAGED);
  if (width * height > MOST_PIXELS)
    throw new Error(`The depth file has ${width} × ${height} pixels; 16 million is the limit.`);

  const passes = (header.interlaced ? ADAM7 : [[0, 0, 1, 1]])
    .map(([x = 0, y = 0, dx = 1, dy = 1]) => {
      return { x, y, dx, dy, columns: Math.ceil((width - x) / dx), lines: Math.ceil((height - y) / dy) };
    })
    .filter((pass) => pass.columns > 0 && pass.lines > 0);
  const rows = await inflate(
    file,
    passes.reduce((sum, pass) => sum + pass.lines * (1 + 2 * pass.columns), 0),
  );
  const words = new DataView(rows.buffer);
  const samples = new Uint16Array(width * height);
  let at = 0;
  for (const { x, y, dx, dy, columns, lines } of passes) {
    let above = new Uint8Array(2 * columns);
    for (let line = 0; line < lines; line++, at += 1 + 2 * columns) {
      const row = rows.subarray(at + 1, at + 1 + 2 * columns);
      unfilter(words.getUint8(at), row, above);
      for (let i = 0; i < columns; i++)
        samples[(y + line * dy) * width + x + i * dx] = words.getUint16(at + 1 + 2 * i);
      above = row;
    }
  }
  return { width, height, samples };
}

/**
 * @param {string} type
 * @param {ArrayBuffer} data
 */
function chunk(type, data) {
  const bytes = new Uint8Array(data.byteLength + 12);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(new Uint8Array(data), 8);
  let crc = -1;
  for (const byte of bytes.subarray(4, -4)) crc = (CRC_TABLE[(crc ^ byte) & 255] ?? 0) ^ (crc >>> 8);
  const words = new DataView(bytes.buffer);
  words.setUint32(0, data.byteLength);
  words.setInt32(bytes.length - 4, ~crc);
  return bytes;
}

/**
 * A file with the samples and nothing else.
 * @param {Depth} depth
 */
export async function encodeDepthPng({ width, height, samples }) {
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, width);
  header.setUint32(4, height);
  header.setUint8(8, 16);
  const rows = new DataView(new ArrayBuffer(height * (1 + 2 * width)));
  for (let y = 0, at = 0; y < height; y++) {
    // Filter 1 stores each byte as its difference from the sample to the left.
    rows.setUint8(at++, 1);
    for (let x = 0, left = 0; x < width; x++) {
      const sample = samples[y * width + x] ?? 0;
      rows.setUint8(at++, (sample >> 8) - (left >> 8));
      rows.setUint8(at++, sample - left);
      left = sample;
    }
  }
  const deflated = await new Response(
    new Blob([rows]).stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const chunks = [chunk("IHDR", header.buffer), chunk("IDAT", deflated), chunk("IEND", new ArrayBuffer(0))];
  return new Blob([Uint8Array.from(SIGNATURE), ...chunks], { type: "image/png" });
}
