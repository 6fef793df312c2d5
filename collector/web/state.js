// What the program is doing, asked for a few times a second.

import { Api } from "../../lib/web/api.js";

/**
 * @typedef {{id: string, cause: string, cure: string, command?: string}} Trouble
 * @typedef {object} Camera
 * @property {"starting" | "live" | "trouble" | "ended"} state
 * @property {boolean} replay
 * @property {number | null} tilt null where the motor cannot be used
 * @property {Trouble | null} trouble
 * @property {number} [frame] while there is a picture
 * @property {string} [calibration]
 * @property {string} [intrinsics]
 * @property {string[]} [hints]
 * @typedef {object} Account
 * @property {string} project
 * @property {{version: number, crowd: string, publication: string, licence: string}} terms
 * @property {{version: number, crowd: boolean, publication: boolean} | null} consent
 * @property {{class: string, count: number, wanted: number}[]} lacking
 * @typedef {{frames?: number, dropped?: number, seconds?: number}} Footage
 * @typedef {Footage & {state: string, last?: Footage & {path?: string, problem?: string} | null}} Video
 * @typedef {object} State
 * @property {Camera} camera
 * @property {Record<string, string>} advice for each hint
 * @property {Account | null} account
 * @property {{review: number, outbox: number, withdraw: number}} waiting
 * @property {{problem: string | null, will_pass: boolean}} sender
 * @property {Video} video
 * @property {string | null} scene
 */

const POLL_MS = 400;

export const api = new Api(null, "api/");
/** The program is on this computer: a request that failed will not go better a second time. */
export const ONCE = { retries: 0 };

/** @type {State} */
export let state = await api.get("state");

const changes = new EventTarget();
let asked = 0;
let shown = 0;

export async function refresh() {
  const turn = ++asked;
  const hints = !document.hidden && document.querySelector(".hints") ? "1" : null;
  const fresh = await api.get("state", { ...ONCE, query: { hints } });
  if (turn < shown) return;
  shown = turn;
  state = fresh;
  changes.dispatchEvent(new Event("change"));
}

/** @param {AbortSignal} signal */
export async function poll(signal) {
  while (!signal.aborted) {
    // A failure shows as `api.online`.
    await refresh().catch(() => {});
    await pause(api.online ? POLL_MS : 5 * POLL_MS);
  }
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Calls `show` now, and whenever what `pick` takes from the state has changed.
 * @template T
 * @param {AbortSignal} signal
 * @param {(state: State) => T} pick
 * @param {(part: T) => unknown} show
 */
export function watch(signal, pick, show) {
  /** @type {string | undefined | null} */
  let last = null;
  const check = () => {
    const part = pick(state);
    const text = JSON.stringify(part);
    if (text === last) return;
    last = text;
    show(part);
  };
  changes.addEventListener("change", check, { signal });
  check();
}
