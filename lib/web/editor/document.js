// The boxes being edited, which of them is selected, and their history. Boxes are replaced, never changed.

/** @typedef {import("./geometry.js").Box} Box */
/** @typedef {{boxes: readonly Box[], selected: number}} State */

export class BoxDocument {
  /** @type {readonly Box[]} */
  boxes = [];
  /** Index into `boxes`, or -1. */
  selected = -1;
  /** @type {State[]} */
  #past = [];
  /** @type {State[]} */
  #future = [];
  /** @type {unknown} */
  #run = null;
  #changed;

  /** @param {(boxesChanged: boolean) => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @returns {Box | undefined} */
  get selectedBox() {
    return this.boxes[this.selected];
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * Starts afresh, with no history.
   * @param {readonly Box[]} boxes
   */
  reset(boxes) {
    this.boxes = boxes;
    this.#past = [];
    this.#future = [];
    this.select(-1);
  }

  /** @param {number} index */
  select(index) {
    this.selected = index;
    this.#run = null;
    this.#changed(false);
  }

  /** @param {Box} box */
  add(box) {
    this.#commit({ boxes: [...this.boxes, box], selected: this.boxes.length }, null);
  }

  /** @param {number} index */
  remove(index) {
    if (this.boxes[index])
      this.#commit({ boxes: this.boxes.filter((_, i) => i !== index), selected: -1 }, null);
  }

  /**
   * Changes the selected box.
   * @param {Partial<Box>} fields
   * @param {unknown} [run] successive changes of one run, such as a drag, are undone together
   */
  update(fields, run = null) {
    const boxes = this.boxes.map((box, i) => (i === this.selected ? { ...box, ...fields } : box));
    if (JSON.stringify(boxes) !== JSON.stringify(this.boxes))
      this.#commit({ boxes, selected: this.selected }, run);
  }

  /**
   * Takes back a run as if it had never begun.
   * @param {unknown} run
   */
  abandon(run) {
    if (this.#run === run) this.#travel(this.#past, []);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /**
   * @param {State} state
   * @param {unknown} run
   */
  #commit(state, run) {
    if (run === null || run !== this.#run) this.#past.push({ boxes: this.boxes, selected: this.selected });
    this.#future = [];
    this.#enter(state, run);
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   */
  #travel(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push({ boxes: this.boxes, selected: this.selected });
    this.#enter(state, null);
  }

  /**
   * @param {State} state
   * @param {unknown} run
   */
  #enter({ boxes, selected }, run) {
    this.boxes = boxes;
    this.selected = selected;
    this.#run = run;
    this.#changed(true);
  }
}
