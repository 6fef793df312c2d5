// Depth for the eye: red is near, blue is far, black is no reading.

/** Colours from near to far. */
const RAMP = [
  [190, 30, 20],
  [250, 125, 35],
  [238, 210, 60],
  [130, 235, 80],
  [35, 215, 190],
  [65, 135, 250],
  [65, 55, 160],
];

/** @param {number} position from 0 to 1 */
function colourAt(position) {
  const step = Math.min(RAMP.length - 2, Math.floor(position * (RAMP.length - 1)));
  const share = position * (RAMP.length - 1) - step;
  const [from = [], to = []] = RAMP.slice(step);
  return [...from.map((value, channel) => value + share * ((to[channel] ?? 0) - value)), 255];
}

/**
 * Colours go by rank rather than by distance, so that the crowded part of the range gets the most contrast.
 * @param {import("./depth-png.js").Depth} depth
 */
export function falseColour({ width, height, samples }) {
  const counts = new Uint32Array(65536);
  for (const sample of samples) counts[sample] = (counts[sample] ?? 0) + 1;
  counts[0] = counts[65535] = 0;
  const readings = counts.reduce((sum, count) => sum + count, 0);

  const palette = new Uint32Array(65536);
  const channels = new Uint8ClampedArray(palette.buffer);
  let nearer = 0;
  for (let sample = 0; sample < 65536; sample++) {
    const count = counts[sample] ?? 0;
    if (count) channels.set(colourAt((nearer + count / 2) / readings), 4 * sample);
    else channels[4 * sample + 3] = 255;
    nearer += count;
  }
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < samples.length; i++) pixels[i] = palette[samples[i] ?? 0] ?? 0;
  return image;
}
