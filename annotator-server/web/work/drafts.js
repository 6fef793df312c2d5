// Boxes that are drawn but not yet sent, stored after every change.

import { recall, remember } from "../../../lib/web/storage.js";

/** @typedef {{boxes: readonly import("../../../lib/web/editor/geometry.js").Box[], milliseconds: number}} Draft */

export class Drafts {
  #key;

  /** @param {string} owner tells apart the workers who share a browser */
  constructor(owner) {
    this.#key = `drafts.${owner}`;
  }

  /** @returns {Record<number, Draft | undefined>} by task */
  get all() {
    return recall(this.#key) ?? {};
  }

  /**
   * @param {number} task
   * @param {Draft | null} draft
   */
  set(task, draft) {
    const { [task]: _, ...others } = this.all;
    const all = draft?.boxes.length ? { ...others, [task]: draft } : others;
    remember(this.#key, Object.keys(all).length ? all : null);
  }
}
