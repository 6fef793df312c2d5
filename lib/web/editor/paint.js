// Draws on the editor's canvas, in CSS pixels of the stage.

import { clamp, HANDLES, handlePoint } from "./geometry.js";
import { INK } from "./pens.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./geometry.js").Rect} Rect */
/** @typedef {import("./geometry.js").Size} Size */
/** @typedef {CanvasRenderingContext2D} Context */
/**
 * @typedef {object} Look
 * @property {string} color
 * @property {number[]} [dash]
 * @property {number} [width]
 * @property {string} [fill]
 * @property {string} [label]
 * @property {boolean} [labelBelow]
 */

const OUTLINE = "rgb(8 9 13 / 50%)";
const LABEL_HEIGHT = 17;
const LOUPE_RADIUS = 52;
const LOUPE_POWER = 2.5;

/**
 * Strokes a path over a dark outline, so that it shows on any picture.
 * @param {Context} context
 * @param {Path2D} path
 * @param {Look} look
 */
function stroke(context, path, { color, dash = [], width = 2.25 }) {
  context.setLineDash([]);
  context.strokeStyle = OUTLINE;
  context.lineWidth = width * 1.7;
  context.stroke(path);
  context.setLineDash(dash);
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke(path);
}

/**
 * @param {Context} context
 * @param {string} text
 * @param {Point} corner top left; moved as far as needed to stay on the stage
 * @param {string} color
 * @param {Size} stage
 */
export function paintLabel(context, text, corner, color, stage) {
  context.font = "600 11px Inter, system-ui, sans-serif";
  const width = context.measureText(text).width + 10;
  const x = clamp(corner.x, 0, stage.width - width);
  const y = clamp(corner.y, 0, stage.height - LABEL_HEIGHT);
  context.fillStyle = color;
  context.beginPath();
  context.roundRect(x, y, width, LABEL_HEIGHT, 3);
  context.fill();
  context.fillStyle = INK;
  context.fillText(text, x + 5, y + 12.5);
}

/**
 * @param {Context} context
 * @param {(Rect & Look)[]} boxes
 * @param {Size} stage
 */
export function paintBoxes(context, boxes, stage) {
  const shown = boxes.filter(
    (box) => box.x_max >= 0 && box.y_max >= 0 && box.x_min <= stage.width && box.y_min <= stage.height,
  );
  for (const box of shown) {
    const path = new Path2D();
    path.rect(box.x_min, box.y_min, box.x_max - box.x_min, box.y_max - box.y_min);
    if (box.fill) {
      context.fillStyle = box.fill;
      context.fill(path);
    }
    stroke(context, path, box);
  }
  for (const { label, labelBelow, color, x_min, y_min, x_max, y_max } of shown) {
    const y = labelBelow ? y_max + 4 : y_min - LABEL_HEIGHT - 4;
    // On a phone, the whole names of small objects would hide their neighbours.
    const cramped = stage.width < 500 && x_max - x_min < 32;
    if (label) paintLabel(context, cramped ? label.slice(0, 3) : label, { x: x_min - 1, y }, color, stage);
  }
}

/**
 * @param {Context} context
 * @param {Point[]} points
 * @param {string} color
 */
export function paintDots(context, points, color) {
  context.setLineDash([]);
  context.fillStyle = color;
  context.strokeStyle = INK;
  context.lineWidth = 1.5;
  for (const { x, y } of points) {
    context.beginPath();
    context.arc(x, y, 4, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}

/**
 * A small box shows only its corners, which would otherwise hide it.
 * @param {Context} context
 * @param {Rect} rect
 */
export function paintHandles(context, rect) {
  const small = Math.min(rect.x_max - rect.x_min, rect.y_max - rect.y_min) < 36;
  const points = HANDLES.slice(0, small ? 4 : 8).map((handle) => handlePoint(rect, handle));
  paintDots(context, points, "#fff");
}

/**
 * @param {Context} context
 * @param {Point} at
 * @param {string} color
 * @param {Size} stage
 */
export function paintCrosshair(context, { x, y }, color, { width, height }) {
  const gap = 4;
  const lines = `M0 ${y}H${x - gap}M${x + gap} ${y}H${width}M${x} 0V${y - gap}M${x} ${y + gap}V${height}`;
  context.globalAlpha = 0.8;
  stroke(context, new Path2D(lines), { color, width: 1 });
  context.globalAlpha = 1;
}

/**
 * Shows, enlarged and off to one side, what a finger hides.
 * @param {Context} context
 * @param {Point} finger
 * @param {Size} stage
 * @param {() => void} paintScene
 */
export function paintLoupe(context, finger, stage, paintScene) {
  const edge = LOUPE_RADIUS + 8;
  const nearCorner = finger.x < 3 * edge && finger.y < 3 * edge;
  const centre = { x: nearCorner ? stage.width - edge : edge, y: edge };
  const rim = new Path2D();
  rim.arc(centre.x, centre.y, LOUPE_RADIUS, 0, 2 * Math.PI);
  context.save();
  context.clip(rim);
  context.fillStyle = INK;
  context.fill(rim);
  context.translate(centre.x, centre.y);
  context.scale(LOUPE_POWER, LOUPE_POWER);
  context.translate(-finger.x, -finger.y);
  paintScene();
  context.restore();
  stroke(context, rim, { color: "#fff" });
}
