// How a class looks. Each has its own colour, line pattern and number, so that none relies on colour alone.

import { svg } from "../dom.js";

/** @typedef {{color: string, dash: number[]}} Pen */

/** @type {Pen[]} All are light, to carry dark text and to stand out from their dark outline. */
const PENS = [
  { color: "#ffd23f", dash: [] },
  { color: "#4cc9ff", dash: [10, 4] },
  { color: "#ff7eb6", dash: [3, 2] },
  { color: "#5be88f", dash: [12, 3, 2, 3] },
  { color: "#ff9a4d", dash: [6, 4] },
  { color: "#b9a0ff", dash: [20, 4] },
  { color: "#f4f6fb", dash: [8, 2, 2, 2, 2, 2] },
  { color: "#3fe0d0", dash: [3, 2, 3, 7] },
];

export const INK = "#10121a";

/** @param {number} position of the class in its list; -1 gives grey */
export function pen(position) {
  return PENS[position % PENS.length] ?? { color: "#aab0c2", dash: [] };
}

/**
 * A sample of a pen's line.
 * @param {Pen} sample
 */
export function swatch({ color, dash }) {
  const line = {
    d: "M3 7h28",
    stroke: INK,
    "stroke-width": 2,
    "stroke-dasharray": dash.join(" ") || null,
  };
  return svg(
    "svg",
    { class: "swatch", viewBox: "0 0 34 14", "aria-hidden": true },
    svg("rect", { width: 34, height: 14, rx: 4, fill: color, stroke: "#0003" }),
    svg("path", line),
  );
}
