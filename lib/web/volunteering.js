// What volunteers are asked and told, in the same words in the collector and on the server's page.

import { dialog } from "./dialog.js";
import { h, prose } from "./dom.js";
import { badge, checkbox } from "./widgets.js";

/** @type {Record<string, [string, import("./widgets.js").Tone]>} */
const STATES = {
  pending: ["Waiting", "info"],
  accepted: ["Accepted", "good"],
  refused: ["Not used", ""],
  reported: ["Hidden", "warn"],
  withdrawing: ["Being withdrawn", "warn"],
  withdrawn: ["Withdrawn", ""],
};

/** @param {string} state of an upload */
export const uploadBadge = (state) => badge(...(STATES[state] ?? [state, ""]));

/**
 * The two consents, each with its text and its own box, unticked unless given before.
 * @param {{version: number, crowd: string, publication: string, licence: string}} terms
 * @param {{crowd: boolean, publication: boolean} | null | undefined} given
 */
export function consentChoices(terms, given) {
  const crowd = checkbox(h("b", null, "Crowd workers may see my pictures"), { checked: given?.crowd });
  const publication = checkbox(h("b", null, "My pictures may be published"), { checked: given?.publication });
  const licence = h("p", null, "Licence: ", h("b", null, terms.licence));
  const ticked = (/** @type {HTMLElement} */ label) => label.querySelector(":checked") !== null;
  return {
    element: h(
      "div",
      { class: "columns" },
      h("div", { class: "terms stack tight" }, crowd, prose(terms.crowd)),
      h("div", { class: "terms stack tight" }, publication, prose(terms.publication), licence),
    ),
    read: () => ({ version: terms.version, crowd: ticked(crowd), publication: ticked(publication) }),
  };
}

/**
 * @param {string} what such as "this picture" or "everything"
 * @param {() => unknown} run
 */
export function confirmWithdrawal(what, run) {
  const body =
    "The project deletes every copy that it holds, and later releases leave it out. " +
    "Releases that others have already downloaded cannot be called back.";
  return dialog({ title: `Withdraw ${what}?`, body, action: "Withdraw for good", danger: true, run });
}
