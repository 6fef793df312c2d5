// Pasting the invitation, and giving or withholding consent.

import { messageOf } from "../../lib/web/dialog.js";
import { fill, h } from "../../lib/web/dom.js";
import { consentChoices } from "../../lib/web/volunteering.js";
import { button, card, field, pageHeader } from "../../lib/web/widgets.js";
import { api, ONCE, refresh, state, watch } from "./state.js";

/**
 * A form that shows why it failed.
 * @param {string} action
 * @param {() => Promise<unknown>} run
 * @param {import("../../lib/web/dom.js").Child} fields
 * @param {import("../../lib/web/dom.js").Child} other what stands beside the button
 */
function form(action, run, fields, other) {
  const problem = h("p", { class: "notice bad", role: "alert", hidden: true });
  const submit = h("button", { class: "primary large" }, action);
  const element = h("form", { class: "stack" }, fields, problem, h("div", { class: "row" }, submit, other));
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    await run().catch((error) => {
      fill(problem, messageOf(error)).hidden = false;
    });
    submit.disabled = false;
  });
  return element;
}

/** @param {HTMLElement} root */
function showInvitation(root) {
  const input = h("input", {
    name: "link",
    required: true,
    autocomplete: "off",
    placeholder: "https://…/volunteer#token=…",
  });
  const join = async () => {
    await api.put("invitation", { link: input.value }, ONCE);
    await refresh();
    if (state.account) showConsent(root, state.account);
  };
  const later = h("a", { class: "button quiet", href: "#shoot" }, "Take pictures first");
  fill(
    root,
    pageHeader(
      "Welcome",
      "Take pictures of your rooms with a Kinect, look them over, and send those that you choose.",
    ),
    card(
      null,
      form("Join", join, field("Invitation link", input, "Paste the link that the project sent you."), later),
    ),
  );
  input.focus();
}

/**
 * @param {HTMLElement} root
 * @param {import("./state.js").Account} account
 */
function showConsent(root, { project, terms, consent }) {
  const choices = consentChoices(terms, consent);
  const accept = async () => {
    await api.put("consent", choices.read(), ONCE);
    await refresh();
    location.hash = state.waiting.review > 0 ? "review" : "shoot";
  };
  const scope =
    "The project's maintainers see all that you send. Your choices hold for what you send from now on, " +
    "and you can withdraw any picture later.";
  const fields = card(null, choices.element, h("p", { class: "muted" }, scope));
  const other = button("Use another invitation", () => showInvitation(root), { class: "quiet" });
  fill(
    root,
    pageHeader(project, "Please read these, and choose each by itself."),
    form(consent ? "Save my choices" : "Continue", accept, fields, other),
  );
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export function projectStep(page, signal) {
  const root = page.appendChild(h("div", { class: "stack reading" }));
  watch(
    signal,
    ({ account }) => account?.terms,
    () => (state.account ? showConsent(root, state.account) : showInvitation(root)),
  );
}
