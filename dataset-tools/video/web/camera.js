// The camera of the 3D view: always level, and turned about whatever point the user takes hold of.

/** @typedef {[number, number, number]} Vector */

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, factor: number, b: Vector) => Vector} a + factor b */
export const step = (a, factor, b) => [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]];
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => Vector} */
const unit = (a) => step([0, 0, 0], 1 / (Math.hypot(...a) || 1), a);

/** @type {(v: Vector, axis: Vector, angle: number) => Vector} */
function turned(v, axis, angle) {
  const across = cross(axis, v);
  return step(step(v, Math.sin(angle), across), 1 - Math.cos(angle), cross(axis, across));
}

const STEEPEST = 1.5;
const FOCAL_PER_HEIGHT = 1.1;
const CLOSEST = 0.15;
const FARTHEST = 40;

export class Camera {
  /** @type {Vector} */ eye = [0, 0, 0];
  /** @type {Vector} */ forward = [0, 0, 1];
  /** @type {Vector} */ right = [1, 0, 0];
  /** @type {Vector} */ down = [0, 1, 0];
  /** CSS pixels. */
  width = 1;
  height = 1;

  /** @param {Vector} up */
  constructor(up) {
    this.up = up;
  }

  get focal() {
    return FOCAL_PER_HEIGHT * Math.min(this.height, this.width);
  }

  /**
   * @param {Vector} eye
   * @param {Vector} forward
   */
  place(eye, forward) {
    this.eye = eye;
    this.forward = unit(forward);
    this.right = unit(cross(this.forward, this.up));
    this.down = cross(this.forward, this.right);
  }

  /** @param {Vector} point */
  depthOf(point) {
    return dot(step(point, -1, this.eye), this.forward);
  }

  /**
   * @param {Vector} pivot
   * @param {number} sideways radians
   * @param {number} downwards radians
   */
  orbit(pivot, sideways, downwards) {
    const pitch = Math.asin(dot(this.forward, this.up));
    const tilt = Math.max(-STEEPEST, Math.min(STEEPEST, pitch - downwards)) - pitch;
    const turn = (/** @type {Vector} */ v) => turned(turned(v, this.right, tilt), this.up, -sideways);
    this.place(step(pivot, 1, turn(step(this.eye, -1, pivot))), turn(this.forward));
  }

  /**
   * Slides so that `pivot` moves by these pixels.
   * @param {Vector} pivot
   * @param {number} x
   * @param {number} y
   */
  pan(pivot, x, y) {
    const scale = -Math.max(this.depthOf(pivot), CLOSEST) / this.focal;
    this.eye = step(step(this.eye, x * scale, this.right), y * scale, this.down);
  }

  /**
   * @param {Vector} pivot
   * @param {number} factor of the distance to it
   */
  zoom(pivot, factor) {
    const away = step(this.eye, -1, pivot);
    const distance = Math.max(CLOSEST, Math.min(FARTHEST, Math.hypot(...away) * factor));
    this.eye = step(pivot, distance, unit(away));
  }
}
