// The volunteer's two consents, each given by itself. They hold for what is sent from then on.

import { ApiError } from "../../../lib/web/api.js";
import { fill, h } from "../../../lib/web/dom.js";
import { consentChoices } from "../../../lib/web/volunteering.js";
import { badge, button } from "../../../lib/web/widgets.js";

/**
 * Keeps `me.terms` and `me.consent` up to date.
 * @param {import("../../../lib/web/api.js").Api} api
 * @param {import("../types.js").Me} me
 * @param {() => void} given
 */
export function consentCard(api, me, given) {
  const element = h("section", { class: "card stack" });

  const askAgain = async () => {
    Object.assign(me, await api.get("me"));
    ask();
    element.scrollIntoView({ block: "nearest" });
  };

  const ask = () => {
    const choices = consentChoices(me.terms, me.consent);
    const save = async () => {
      const choice = choices.read();
      try {
        await api.put("me/consent", choice);
      } catch (error) {
        if (error instanceof ApiError && error.code === "conflict") await askAgain();
        throw error;
      }
      me.consent = choice;
      summarize();
      given();
    };
    fill(
      element,
      h("h2", null, "Before you send anything"),
      choices.element,
      h(
        "div",
        { class: "row" },
        button("Save my choices", save, { class: "primary" }),
        h(
          "small",
          { class: "grow wrapping" },
          "They hold for what you send from now on. With neither, only the project's maintainers see it.",
        ),
      ),
    );
  };

  const summarize = () => {
    /** @type {(allowed: boolean | undefined, yes: string, no: string) => HTMLElement} */
    const state = (allowed, yes, no) => badge(allowed ? yes : no, allowed ? "good" : "");
    fill(
      element,
      h(
        "div",
        { class: "row" },
        h("h2", { class: "grow wrapping" }, "Your consent"),
        state(me.consent?.crowd, "Workers may see", "Not for workers"),
        state(me.consent?.publication, "May be published", "Not for publication"),
        button("Change", ask, { class: "small" }),
      ),
    );
  };

  if (me.consent) summarize();
  else ask();
  return { element, askAgain };
}
