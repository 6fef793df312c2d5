// Just enough PNG to make test pictures and to read the programs' output by another route than theirs.
import assert from "node:assert/strict";
import zlib from "node:zlib";

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  const crc = bytes.subarray(4, -4).reduce((sum, byte) => CRC_TABLE[(sum ^ byte) & 255] ^ (sum >>> 8), ~0);
  bytes.writeUInt32BE(data.length);
  bytes.writeInt32BE(~crc, bytes.length - 4);
  return bytes;
}

/** `pixel(x, y)` gives [red, green, blue], or a number for 16-bit grey. `comment` goes in a tEXt chunk. */
export function encodePng(width, height, pixel, comment) {
  const isColor = Array.isArray(pixel(0, 0));
  const size = isColor ? 3 : 2;
  const rows = Buffer.alloc(height * (1 + width * size));
  for (let y = 0; y < height; y++)
    for (let x = 0, at = y * (1 + width * size) + 1; x < width; x++, at += size)
      if (isColor) rows.set(pixel(x, y), at);
      else rows.writeUInt16BE(pixel(x, y), at);
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, isColor ? 8 : 16, isColor ? 2 : 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const signature = Buffer.from("89504e470d0a1a0a", "hex");
  return Buffer.concat([
    signature,
    chunk("IHDR", header),
    ...(comment ? [chunk("tEXt", Buffer.from(`Comment\0${comment}`))] : []),
    chunk("IDAT", zlib.deflateSync(rows, { level: 1 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function predict(filter, left, above, corner) {
  if (filter < 3) return filter === 0 ? 0 : filter === 1 ? left : above;
  if (filter === 3) return (left + above) >> 1;
  const guess = left + above - corner;
  const a = Math.abs(guess - left);
  const b = Math.abs(guess - above);
  const c = Math.abs(guess - corner);
  return a <= b && a <= c ? left : b <= c ? above : corner;
}

/** Reads 8-bit colour or grey of 8 or 16 bits. `bytes` are the samples, and `at(x, y)` is as for `encodePng`. */
export function decodePng(file) {
  const width = file.readUInt32BE(16);
  const height = file.readUInt32BE(20);
  const size = { "8,0": 1, "8,2": 3, "16,0": 2 }[`${file[24]},${file[25]}`];
  assert.ok(size, "not 8-bit colour or grey");
  const parts = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at))
    if (file.toString("latin1", at + 4, at + 8) === "IDAT")
      parts.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  const rows = zlib.inflateSync(Buffer.concat(parts));
  const stride = width * size;
  const bytes = Buffer.alloc(height * stride);
  for (let y = 0, i = 0; y < height; y++) {
    const filter = rows[y * (stride + 1)];
    for (let x = 0; x < stride; x++, i++) {
      const left = x >= size ? bytes[i - size] : 0;
      const corner = x >= size && y ? bytes[i - stride - size] : 0;
      bytes[i] = rows[i + y + 1] + predict(filter, left, y ? bytes[i - stride] : 0, corner);
    }
  }
  const at = (x, y) => {
    const start = y * stride + x * size;
    return size < 3 ? bytes.readUIntBE(start, size) : [...bytes.subarray(start, start + 3)];
  };
  return { width, height, bytes, at };
}
