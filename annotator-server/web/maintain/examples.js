// Makes a good or bad example for the workers' instructions: a small crop with the box drawn into it.

import { dialog, toast } from "../../../lib/web/dialog.js";
import { h } from "../../../lib/web/dom.js";
import { BoxEditor } from "../../../lib/web/editor/editor.js";
import { around, clamp } from "../../../lib/web/editor/geometry.js";
import { paintBoxes } from "../../../lib/web/editor/paint.js";
import { field, select } from "../../../lib/web/widgets.js";

/** @typedef {import("../../../lib/web/editor/geometry.js").Rect} Rect */

const SIZE = { width: 320, height: 240 };
const SURROUNDINGS = 1.6;

/**
 * @param {ImageBitmap} picture
 * @param {readonly Rect[]} boxes with none, the whole picture is shown
 * @param {boolean} good
 */
function crop(picture, boxes, good) {
  const corners = boxes.flatMap((box) => [
    { x: box.x_min, y: box.y_min },
    { x: box.x_max, y: box.y_max },
  ]);
  const span = boxes.length
    ? around(corners)
    : { x_min: 0, y_min: 0, x_max: picture.width, y_max: picture.height };
  /** @type {(width: number, height: number) => number} */
  const fitting = (width, height) => Math.min(SIZE.width / width, SIZE.height / height);
  const scale = Math.max(
    fitting(span.x_max - span.x_min, span.y_max - span.y_min) / SURROUNDINGS,
    fitting(picture.width, picture.height),
  );
  /** @type {(middle: number, side: "width" | "height") => number} */
  const offset = (middle, side) => {
    const spare = SIZE[side] - picture[side] * scale;
    return spare > 0 ? spare / 2 : clamp(SIZE[side] / 2 - middle * scale, spare, 0);
  };
  const x = offset((span.x_min + span.x_max) / 2, "width");
  const y = offset((span.y_min + span.y_max) / 2, "height");

  const canvas = h("canvas", SIZE);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, x, y, picture.width * scale, picture.height * scale);
  const look = good ? { color: "#5be88f", width: 5 } : { color: "#ff8d9b", width: 5, dash: [14, 6] };
  for (const box of boxes) {
    const rect = {
      x_min: box.x_min * scale + x,
      y_min: box.y_min * scale + y,
      x_max: box.x_max * scale + x,
      y_max: box.y_max * scale + y,
    };
    paintBoxes(context, [{ ...rect, ...look }], SIZE);
  }
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
}

/**
 * @param {import("../types.js").Context} context
 * @param {ImageBitmap} picture
 * @param {{image?: number, classId?: number}} origin the project image that this is, or the class that it is for
 */
export function addExample({ api, classes }, picture, { image, classId }) {
  const editor = new BoxEditor();
  editor.load({ picture, classes: [{ id: 0, name: "example" }] });
  const closed = dialog({
    title: "Make an example",
    wide: true,
    body: [
      h(
        "p",
        null,
        "Draw the box as it should be, or as it should not. Every worker will see the part of the picture around it.",
      ),
      h("div", { class: "editor-frame short" }, editor.element),
      h(
        "div",
        { class: "columns", style: { "--column": "11rem" } },
        field(
          "Class",
          select(
            classes.map(({ id, name }) => [id, name]),
            { name: "class", value: classId },
          ),
        ),
        field(
          "This is",
          select(
            [
              ["true", "Right"],
              ["false", "Wrong"],
            ],
            { name: "good" },
          ),
        ),
        field("Caption", h("input", { name: "caption", maxlength: 500, placeholder: "Include the handle" })),
      ),
    ],
    action: "Add the example",
    run: async (form) => {
      const good = form.get("good") === "true";
      const query = { good, caption: String(form.get("caption")), image };
      await api.post(`classes/${form.get("class")}/examples`, await crop(picture, editor.boxes, good), {
        query,
      });
      toast("The example is added to the instructions.", "good");
    },
  });
  editor.takeKeys(editor.element.closest("dialog") ?? editor.element);
  return closed;
}
