// Answers on their way to the server. They are stored first, so a reload or an outage loses none.

import { ApiError } from "../../../lib/web/api.js";
import { recall, remember } from "../../../lib/web/storage.js";

/** @typedef {{task: number, path: string, body: unknown}} Letter */

const RETRY_MS = 3000;

/**
 * Whether the server will never take this answer, as opposed to not now or not with this link. A refusal with
 * the code "http" is not the server's own, but that of a proxy or a hotel's login page.
 * @param {unknown} error
 */
const isFinal = (error) =>
  error instanceof ApiError &&
  error.code !== "http" &&
  error.status >= 400 &&
  error.status < 500 &&
  error.status !== 401;

/** Fires "change" when `letters` or `trouble` changes. */
export class Outbox extends EventTarget {
  /** Why sending is held up, other than by the connection. */
  trouble = "";
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #api;
  #key;

  /**
   * @param {import("../../../lib/web/api.js").Api} api
   * @param {string} owner tells apart the workers who share a browser
   */
  constructor(api, owner) {
    super();
    this.#api = api;
    this.#key = `outbox.${owner}`;
  }

  /** @returns {Letter[]} */
  get letters() {
    return recall(this.#key) ?? [];
  }

  /** Resolves once everything posted so far has been taken or refused. */
  emptied() {
    return this.#last;
  }

  /**
   * Sends a letter after those before it. Resolves to the reply, however long that takes; rejects if it is refused.
   * @param {Letter} letter
   * @returns {Promise<any>}
   */
  post(letter) {
    if (!this.letters.some((other) => other.task === letter.task)) this.#store([...this.letters, letter]);
    const reply = this.#last.then(() => this.#deliver(letter));
    this.#last = reply.catch(() => {});
    return reply;
  }

  /** @param {Letter[]} letters */
  #store(letters) {
    remember(this.#key, letters.length ? letters : null);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Letter} letter */
  async #deliver(letter) {
    const settle = () => {
      this.trouble = "";
      this.#store(this.letters.filter((other) => other.task !== letter.task));
    };
    for (;;) {
      try {
        const reply = await this.#api.put(letter.path, letter.body, { retries: Infinity });
        settle();
        return reply;
      } catch (error) {
        if (isFinal(error)) {
          settle();
          throw error;
        }
        this.trouble = /** @type {Error} */ (error).message;
        this.dispatchEvent(new Event("change"));
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }
}
