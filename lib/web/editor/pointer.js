// Mouse, pen and touch. A drag draws, unless it starts on the selected box's handles, or inside a box that was
// clicked on purpose; so a cup can be drawn inside the chair that was drawn just before.

import { area, around, contains, distance, handleAt, inside, moved, resized } from "./geometry.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./geometry.js").Handle} Handle */
/** @typedef {import("./editor.js").BoxEditor} BoxEditor */
/**
 * @typedef {object} Gesture
 * @property {"draw" | "move" | "resize" | "pan"} kind
 * @property {Point} start on the screen
 * @property {Point} origin in the picture
 * @property {boolean} dragged
 * @property {import("./geometry.js").Box} [box] as it was at the start
 * @property {Handle} [handle]
 */

// In screen pixels: how near a press must be to take hold, and how far it must move to be a drag.
const REACH = { fine: 7, coarse: 20 };
const SLOP = { fine: 4, coarse: 8 };

/** @param {Handle} handle */
function resizeCursor({ x, y }) {
  if (x && y) return x === y ? "nwse-resize" : "nesw-resize";
  return x ? "ew-resize" : "ns-resize";
}

export class PointerInput {
  /** @type {Map<number, Point>} */
  #pressed = new Map();
  /** @type {Gesture | null} */
  #gesture = null;
  /** @type {"fine" | "coarse"} */
  #grain = "fine";
  #editor;

  /** @param {BoxEditor} editor */
  constructor(editor) {
    this.#editor = editor;
    const { canvas } = editor;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => {
      this.#pressed.delete(event.pointerId);
      this.cancel();
    });
    canvas.addEventListener("pointerleave", () => editor.setCursor(null));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** Whether a finger is placing an edge, and so hides it. */
  get needsLoupe() {
    return this.#grain === "coarse" && (this.#gesture?.kind === "draw" || this.#gesture?.kind === "resize");
  }

  /** Takes back the drag in progress, and says whether there was one. */
  cancel() {
    const gesture = this.#gesture;
    this.#gesture = null;
    if (gesture) this.#editor.document.abandon(gesture);
    this.#editor.setDraft(null);
    return gesture !== null;
  }

  /** @param {MouseEvent} event */
  #at(event) {
    const frame = this.#editor.canvas.getBoundingClientRect();
    return { x: event.clientX - frame.left, y: event.clientY - frame.top };
  }

  /**
   * What a drag from this point of the picture would do.
   * @param {Point} point
   * @returns {Pick<Gesture, "kind" | "box" | "handle">}
   */
  #intent(point) {
    const editor = this.#editor;
    if (editor.readOnly) return { kind: "pan" };
    const box = editor.document.selectedBox;
    if (!box || editor.points.length) return { kind: "draw" };
    const handle = handleAt(box, point, REACH[this.#grain] / editor.view.scale);
    if (handle) return { kind: "resize", box, handle };
    return editor.picked && contains(box, point) ? { kind: "move", box } : { kind: "draw" };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const editor = this.#editor;
    const start = this.#at(event);
    event.preventDefault();
    editor.canvas.setPointerCapture(event.pointerId);
    editor.focus();
    this.#grain = event.pointerType === "touch" ? "coarse" : "fine";
    // A finger that was lifted while the editor was off the page is still on the list.
    if (event.isPrimary) this.#pressed.clear();
    this.#pressed.set(event.pointerId, start);
    if (this.#pressed.size > 1) {
      this.cancel();
      editor.setCursor(null);
      return;
    }
    const origin = editor.view.toPicture(start);
    const intent = event.button === 0 ? this.#intent(origin) : { kind: /** @type {const} */ ("pan") };
    this.#gesture = { ...intent, start, origin, dragged: false };
    editor.setCursor(intent.kind === "pan" ? null : origin);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const at = this.#at(event);
    const before = this.#pressed.get(event.pointerId);
    if (!before) return this.#hover(at, event);
    this.#pressed.set(event.pointerId, at);
    const other = [...this.#pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) return this.#pinch(before, at, other);
    const gesture = this.#gesture;
    if (!gesture) return;
    gesture.dragged ||= distance(gesture.start, at) > (gesture.kind === "resize" ? 1 : SLOP[this.#grain]);
    if (gesture.kind === "pan") this.#editor.pan({ x: at.x - before.x, y: at.y - before.y });
    else if (gesture.dragged) this.#drag(gesture, this.#editor.view.toPicture(at));
  }

  /**
   * @param {Point} at
   * @param {PointerEvent} event
   */
  #hover(at, event) {
    if (event.pointerType === "touch") return;
    this.#grain = "fine";
    const point = this.#editor.view.toPicture(at);
    const { kind, handle } = this.#intent(point);
    const cursors = {
      draw: "crosshair",
      move: "move",
      pan: "grab",
      resize: handle ? resizeCursor(handle) : "",
    };
    this.#editor.canvas.style.cursor = cursors[kind];
    this.#editor.setCursor(point, kind === "draw");
  }

  /**
   * @param {Gesture} gesture
   * @param {Point} point
   */
  #drag(gesture, point) {
    const editor = this.#editor;
    const size = editor.view.picture;
    const { box, handle, origin } = gesture;
    const by = { x: point.x - origin.x, y: point.y - origin.y };
    if (box) editor.document.update(handle ? resized(box, handle, by, size) : moved(box, by, size), gesture);
    else editor.setDraft(around([inside(origin, size), inside(point, size)]));
    editor.setCursor(point, !box);
  }

  /**
   * @param {Point} before where the finger that moved was
   * @param {Point} at where it is
   * @param {Point} other the second finger
   */
  #pinch(before, at, other) {
    const middle = { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 };
    this.#editor.zoomBy(distance(at, other) / Math.max(1, distance(before, other)), middle);
    this.#editor.pan({ x: (at.x - before.x) / 2, y: (at.y - before.y) / 2 });
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const editor = this.#editor;
    const gesture = this.#gesture;
    this.#pressed.delete(event.pointerId);
    this.#gesture = null;
    if (gesture?.kind === "draw" && editor.draft && !this.#isSlippedClick(gesture, event))
      editor.addBox(editor.draft);
    else if (gesture?.kind === "draw") this.#click(gesture.origin, event.shiftKey);
    editor.setDraft(null);
    this.#hover(this.#at(event), event);
  }

  /**
   * Someone who clicks extreme points quickly is often still moving as the button comes up.
   * @param {Gesture} gesture
   * @param {PointerEvent} event
   */
  #isSlippedClick(gesture, event) {
    return this.#editor.points.length > 0 && distance(gesture.start, this.#at(event)) < 4 * SLOP[this.#grain];
  }

  /**
   * A click marks an extreme point or selects a box. If it was taken for a point, a second click on the spot selects.
   * @param {Point} point
   * @param {boolean} shift
   */
  #click(point, shift) {
    const editor = this.#editor;
    const { boxes, selected } = editor.document;
    const reach = REACH[this.#grain] / 2 / editor.view.scale;
    const [hit] = boxes.filter((box) => contains(box, point, reach)).sort((a, b) => area(a) - area(b));
    const again = editor.points.length === 1 && distance(editor.points[0], point) < reach;
    const wellInside = hit && contains(hit, point, -4 * reach);
    if (again && hit) editor.pick(boxes.indexOf(hit));
    else if (shift || editor.points.length || (editor.armed && wellInside)) editor.addPoint(point);
    else if (hit) editor.pick(boxes.indexOf(hit));
    else if (editor.picked && selected >= 0) editor.pick(-1);
    else editor.addPoint(point);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const lines = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    // A touchpad reports a pinch as a wheel with Ctrl, in much smaller steps.
    const rate = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 0.01 : 0.0025;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.#editor.pan({ x: -event.deltaX * lines, y: 0 });
    else this.#editor.zoomBy(Math.exp(-event.deltaY * lines * rate), this.#at(event));
  }
}
