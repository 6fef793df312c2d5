// The 3D view: turns pointer and key gestures into camera moves, clicks and outlines.

import { h, svg } from "../../../lib/web/dom.js";
import { Camera, step } from "./camera.js";
import { Painter } from "./painter.js";

/** @typedef {import("./camera.js").Vector} Vector */
/** @typedef {import("./cloud.js").Spot} Spot */
/**
 * @typedef {object} Selector
 * @property {() => boolean} usesLasso
 * @property {(surfel: number, event: PointerEvent | KeyboardEvent) => void} click the surfel is -1 on nothing
 * @property {(outline: Spot[], event: PointerEvent) => void} lasso
 */

const CLICK_PIXELS = 4;
const RADIANS_PER_PIXEL = 0.006;
const KEY_PIXELS = 20;
const SMOOTH_MS = 35;
const [REST_MS, LONGEST_REST_MS] = [180, 1000];
/** @type {Record<string, Spot>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Viewport {
  #canvas = h("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label":
      "The scene in 3D. Arrow keys turn it, with Shift slide it; plus and minus zoom; Enter selects at the centre.",
  });
  #outline = svg("polygon");
  element = h(
    "div",
    { class: "stage viewport" },
    this.#canvas,
    svg("svg", null, this.#outline, svg("circle", { cx: "50%", cy: "50%", r: 6 })),
  );
  #cloud;
  #labels;
  #selector;
  #painter;
  /** @type {number | undefined} How long it takes to draw every surfel; measured at the first drawing. */
  #fullMs;
  #restTimer = 0;
  #frame = 0;
  /** @type {Vector} */
  #pivot = [0, 0, 0];
  /** @type {{pointer: number, path: Spot[], moved: boolean, kind: "orbit" | "pan" | "lasso"} | null} */
  #drag = null;

  /**
   * @param {import("./cloud.js").Cloud} cloud
   * @param {import("./labels.js").Labels} labels
   * @param {Vector} up
   * @param {Selector} selector
   */
  constructor(cloud, labels, up, selector) {
    this.#cloud = cloud;
    this.#labels = labels;
    this.#selector = selector;
    this.camera = new Camera(up);
    const canvas = this.#canvas;
    this.#painter = new Painter(canvas, cloud);
    const recolor = () => {
      this.#painter.setObjects(labels.of);
      this.#redraw();
    };
    labels.addEventListener("change", recolor);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#painter = new Painter(canvas, cloud);
      recolor();
    });
    new ResizeObserver(() => this.#redraw()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("lostpointercapture", () => this.#endDrag());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.#key(event));
  }

  /** @returns {Spot} */
  get #centre() {
    return [this.camera.width / 2, this.camera.height / 2];
  }

  /** @param {{eye: Vector, forward: Vector}} view */
  show({ eye, forward }) {
    this.camera.place(eye, forward);
    this.#pivot = step(eye, 2, forward);
    this.#redraw();
  }

  /** @param {number} factor of the distance */
  zoom(factor) {
    this.#hold(this.#centre);
    this.camera.zoom(this.#pivot, factor);
    this.#moved();
  }

  #redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      Object.assign(this.camera, { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight });
      if (this.camera.width * this.camera.height === 0) return;
      this.#fullMs ??= this.#painter.time(this.camera, this.#labels.current);
      // A pause within a drag is no rest: a full drawing would hold up the next move.
      const isMoving = this.#restTimer !== 0 || (this.#drag?.moved === true && this.#drag.kind !== "lasso");
      this.#painter.draw(this.camera, this.#labels.current, isMoving && this.#fullMs > SMOOTH_MS);
    });
  }

  #moved() {
    clearTimeout(this.#restTimer);
    const rest = () => {
      this.#restTimer = 0;
      this.#redraw();
    };
    this.#restTimer = window.setTimeout(
      rest,
      Math.min(Math.max(REST_MS, this.#fullMs ?? 0), LONGEST_REST_MS),
    );
    this.#redraw();
  }

  /**
   * Takes what is at the spot as the pivot, unless the camera is on the move already.
   * @param {Spot} spot
   */
  #hold(spot) {
    const surfel = this.#restTimer ? -1 : this.#cloud.pick(this.camera, spot);
    if (surfel >= 0) this.#pivot = this.#cloud.position(surfel);
  }

  /**
   * @param {boolean} pans
   * @param {number} x
   * @param {number} y
   */
  #steer(pans, x, y) {
    if (pans) this.camera.pan(this.#pivot, x, y);
    else this.camera.orbit(this.#pivot, x * RADIANS_PER_PIXEL, y * RADIANS_PER_PIXEL);
    this.#moved();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (this.#drag) return;
    this.#canvas.setPointerCapture(event.pointerId);
    const primary = this.#selector.usesLasso() ? "lasso" : "orbit";
    const kind = event.button === 0 ? primary : "pan";
    this.#drag = { pointer: event.pointerId, path: [[event.offsetX, event.offsetY]], moved: false, kind };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    const last = drag.path[drag.path.length - 1];
    const [x, y] = [event.offsetX - last[0], event.offsetY - last[1]];
    if (!drag.moved && Math.hypot(x, y) < CLICK_PIXELS) return;
    if (!drag.moved) this.#hold(last);
    drag.moved = true;
    drag.path.push([event.offsetX, event.offsetY]);
    if (drag.kind === "lasso") this.#outline.setAttribute("points", drag.path.join(" "));
    else this.#steer(drag.kind === "pan", x, y);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    if (!drag.moved && drag.kind !== "pan")
      this.#selector.click(this.#cloud.pick(this.camera, drag.path[0]), event);
    else if (drag.kind === "lasso") this.#selector.lasso(drag.path, event);
    this.#endDrag();
  }

  #endDrag() {
    this.#drag = null;
    this.#outline.removeAttribute("points");
    this.#redraw();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    this.#hold([event.offsetX, event.offsetY]);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.camera.zoom(this.#pivot, Math.exp(pixels / 600));
    this.#moved();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey) return;
    if (arrow) {
      this.#hold(this.#centre);
      this.#steer(event.shiftKey, arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS);
    } else if (["+", "=", "-"].includes(event.key)) this.zoom(event.key === "-" ? 1.25 : 0.8);
    else if (event.key === "Enter") this.#selector.click(this.#cloud.pick(this.camera, this.#centre), event);
    else return;
    event.preventDefault();
  }
}
