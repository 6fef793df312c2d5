// The volunteer's two consents, each given by itself. They hold for what is sent from then on.

import { ApiError } from "../../../lib/web/api.js";
import { fill, h, prose } from "../../../lib/web/dom.js";
import { badge, button, checkbox } from "../../../lib/web/widgets.js";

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
    const { terms, consent } = me;
    const crowd = checkbox(h("b", null, "Crowd workers may see my pictures"), { checked: consent?.crowd });
    const publication = checkbox(h("b", null, "My pictures may be published"), {
      checked: consent?.publication,
    });
    const ticked = (/** @type {HTMLElement} */ label) => label.querySelector(":checked") !== null;
    const save = async () => {
      const choice = { version: terms.version, crowd: ticked(crowd), publication: ticked(publication) };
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
      h(
        "div",
        { class: "columns" },
        h("div", { class: "terms stack tight" }, crowd, prose(terms.crowd)),
        h(
          "div",
          { class: "terms stack tight" },
          publication,
          prose(terms.publication),
          h("p", null, "Licence: ", h("b", null, terms.licence)),
        ),
      ),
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
