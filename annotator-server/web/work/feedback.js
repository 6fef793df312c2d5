// A practice answer set against the right one, with each mistake numbered in the picture and in a list.

import { h } from "../../../lib/web/dom.js";
import { swatch } from "../../../lib/web/editor/pens.js";
import { plural } from "../../../lib/web/format.js";
import { notice } from "../../../lib/web/widgets.js";

/** @typedef {import("./types.js").Feedback} Feedback */

const RIGHT = { color: "#5be88f", dash: [] };
const YOURS = { color: "#f4f6fb", dash: [3, 3] };
const WRONG = { color: "#ff8d9b", dash: [8, 4] };
const LABELS = { missed: "Missed", extra: "Not needed", wrong_class: "Wrong class", loose: "Not tight" };

/**
 * @param {Feedback} feedback
 * @param {import("../../../lib/web/editor/editor.js").BoxEditor} editor still holding the answer
 * @returns {import("../../../lib/web/editor/editor.js").Mark[]}
 */
export function feedbackMarks({ truth, mistakes }, editor) {
  const faults = mistakes.flatMap(({ kind, box, truth: right }, index) => {
    const rect = box ?? right;
    return rect ? [{ ...rect, ...WRONG, label: `${index + 1}. ${LABELS[kind]}`, labelBelow: true }] : [];
  });
  return [
    ...editor.boxes.map((box) => ({ ...box, ...YOURS, width: 1.5 })),
    ...truth.map((box) => ({ ...box, ...RIGHT, label: editor.nameOf(box.class) })),
    ...faults,
  ];
}

/** @param {Feedback} feedback */
export function feedbackPanel({ truth, mistakes }) {
  const praise = truth.length
    ? "You found everything, and your boxes are tight."
    : "There was nothing to box.";
  /** @type {(sample: {color: string, dash: number[]}, text: string) => HTMLElement} */
  const key = (sample, text) => h("small", null, swatch(sample), ` ${text}`);
  return [
    h(
      "h1",
      { role: "status" },
      mistakes.length ? `${plural(mistakes.length, "thing")} to do better` : "All correct",
    ),
    mistakes.length
      ? h(
          "ol",
          { class: "mistakes" },
          mistakes.map(({ message }) => h("li", null, message)),
        )
      : notice("good", praise),
    h(
      "div",
      { class: "row legend" },
      key(RIGHT, "right"),
      key(YOURS, "yours"),
      mistakes.length > 0 && key(WRONG, "mistake"),
    ),
  ];
}
