// The screens without a task. Each leads to the worker's code and pay.

import { h } from "../../../lib/web/dom.js";
import { money } from "../../../lib/web/format.js";
import { icon } from "../../../lib/web/icons.js";
import { button, copyField, field, notice } from "../../../lib/web/widgets.js";

/** @typedef {import("../../../lib/web/dom.js").Child} Child */
/** @typedef {import("./types.js").Progress} Progress */

/** @type {Record<string, [title: string, text: string]>} By the reason why no task came. */
const STOPS = {
  no_tasks: [
    "No more pictures for now",
    "You have had every picture that needs an answer. This page looks for new ones by itself.",
  ],
  budget: ["No more pictures for now", "The project's budget is used up. What you have earned is paid."],
  limit: [
    "You have reached the limit",
    "One person may see only so many of these pictures. Thank you for your work.",
  ],
  link_closed: ["This study has closed", "What you have earned is paid."],
  too_many_reports: [
    "Your reports are being looked at",
    "There are no more pictures for you until a maintainer has decided on them.",
  ],
  paused: [
    "Your work is paused",
    "Too many of your recent answers differed from the checked ones. All your work so far is paid.",
  ],
  not_qualified: [
    "The test did not go well enough",
    "Too many of your boxes differed from the checked ones. What you have earned is paid.",
  ],
};

/**
 * @param {import("../../../lib/web/icons.js").IconName} mark
 * @param {string} title
 * @param {Child[]} children
 */
function screen(mark, title, ...children) {
  const heading = [h("span", { class: "emblem" }, icon(mark)), h("h1", { tabindex: -1 }, title)];
  return h(
    "main",
    { class: "page narrow" },
    h("section", { class: "card stack ending" }, heading, ...children),
  );
}

/** @param {string} text */
export function waitingScreen(text) {
  return screen("clock", text);
}

/**
 * @param {Progress["appeal"]} appeal
 * @param {(message: string) => unknown} send
 */
function appealPart(appeal, send) {
  if (appeal?.state === "open")
    return notice("info", "Your appeal has been sent. Come back by the same link to see the answer.");
  if (appeal?.state === "refused") return notice("warn", "Your appeal was not granted. ", appeal.reply);
  const message = h("textarea", { rows: 3, required: true, maxlength: 2000 });
  const submit = button("Send the appeal", () => message.reportValidity() && send(message.value));
  return h(
    "div",
    { class: "stack tight appeal" },
    field("Is this a mistake? Tell a maintainer why.", message),
    submit,
  );
}

/**
 * @param {string} reason
 * @param {Progress} progress
 * @param {{finish: () => unknown, retry: () => unknown, appeal: (message: string) => unknown}} actions
 */
export function stoppedScreen(reason, progress, { finish, retry, appeal }) {
  const [title, text] = STOPS[reason] ?? STOPS.no_tasks;
  const judged = reason === "paused" || reason === "not_qualified";
  return screen(
    judged ? "pause" : "check",
    title,
    h("p", { class: "muted" }, text),
    judged && appealPart(progress.appeal, appeal),
    h(
      "div",
      { class: "row" },
      button("Finish and get your code", finish, { class: "primary large" }),
      button("Look again", retry, { class: "large" }),
    ),
  );
}

/**
 * @param {import("./types.js").Exit} exit
 * @param {(() => unknown) | null} carryOn if the worker may
 */
export function exitScreen(
  { outcome, message, code, earned_cents, currency, redirect_url, submit },
  carryOn,
) {
  const fields = Object.entries(submit?.fields ?? {}).map(([name, value]) =>
    h("input", { type: "hidden", name, value }),
  );
  return screen(
    "check",
    outcome === "finished" ? "All done. Thank you!" : "Thank you",
    h("p", null, "You earned ", h("b", null, money(earned_cents, currency)), "."),
    h("p", { class: "muted" }, message),
    code ? copyField(code, "Your code") : null,
    redirect_url
      ? h(
          "a",
          { class: "button primary large", href: redirect_url, target: "_top" },
          "Return to the platform",
        )
      : null,
    submit &&
      h(
        "form",
        { method: "post", action: submit.action },
        fields,
        h("button", { class: "primary large" }, "Submit the HIT"),
      ),
    carryOn && button("Carry on working", carryOn),
  );
}
