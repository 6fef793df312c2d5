// Working time, from which the hourly rate is reckoned. A break does not count.

const LONGEST_THOUGHT_MS = 30_000;

export class Stopwatch {
  #total = 0;
  #last = performance.now();

  constructor() {
    for (const type of ["pointerdown", "pointermove", "keydown"])
      addEventListener(type, () => this.read(), true);
  }

  /** @param {number} milliseconds already spent */
  restart(milliseconds) {
    this.#total = milliseconds;
    this.#last = performance.now();
  }

  /** In whole milliseconds. */
  read() {
    const now = performance.now();
    this.#total += Math.min(now - this.#last, LONGEST_THOUGHT_MS);
    this.#last = now;
    return Math.round(this.#total);
  }
}
