// The maintainer's shell: the menu, and the view that the address names.

import { Api, ApiError } from "../../../lib/web/api.js";
import { dialog, messageOf } from "../../../lib/web/dialog.js";
import { fill, h } from "../../../lib/web/dom.js";
import { count } from "../../../lib/web/format.js";
import { icon } from "../../../lib/web/icons.js";
import { forgetToken, takeToken } from "../../../lib/web/storage.js";
import { brand, button, emptyState, iconButton } from "../../../lib/web/widgets.js";
import { isSignedOut, requireRole, showDeadEnd } from "../shared.js";
import { VIEWS } from "./views.js";

const ADVICE =
  "Open your maintainer's link. If it is lost, ask another maintainer for a new one, or run depthcrowd-server invite.";

const api = new Api(takeToken("maintainer"));
const main = h("main", { class: "page" });
const entries = VIEWS.filter((view) => view.icon).map((view) => {
  const tally = h("span", { class: "tally" });
  return {
    view,
    tally,
    link: h("a", { href: `#/${view.name}` }, view.icon && icon(view.icon), view.title, tally),
  };
});
const menuButton = iconButton("menu", "Menu", () =>
  setMenuOpen(!document.body.classList.contains("menu-open")),
);

let leaving = new AbortController();
let shownAddress = "";
let unsaved = () => false;

/** @param {boolean} open */
function setMenuOpen(open) {
  document.body.classList.toggle("menu-open", open);
  menuButton.setAttribute("aria-expanded", String(open));
}

async function recount() {
  const progress = await api.get("progress");
  for (const { view, tally } of entries)
    fill(tally, view.waiting?.(progress) ? count(view.waiting(progress)) : null);
  return progress;
}

/** @param {import("../types.js").Me} me */
function sidebar(me) {
  const groups = [...new Set(entries.map(({ view }) => view.group))].map((group) => [
    group ? h("h2", null, group) : null,
    ...entries.filter(({ view }) => view.group === group).map(({ link }) => link),
  ]);
  const signOut = iconButton("exit", "Sign out", () =>
    dialog({
      title: "Sign out of this browser?",
      body: "You will need your link to come back. If you have not kept it, make a new one under Invitations first.",
      action: "Sign out",
      run: () => {
        forgetToken("maintainer");
        location.assign("/");
      },
    }),
  );
  return h(
    "aside",
    { class: "sidebar" },
    h("header", null, brand(), menuButton),
    h("nav", { "aria-label": "Views", onclick: () => setMenuOpen(false) }, groups),
    h(
      "footer",
      null,
      h(
        "div",
        { class: "grow" },
        h("b", { class: "clipped" }, me.project),
        h("small", { class: "clipped" }, me.account.name),
      ),
      signOut,
    ),
  );
}

/**
 * The view is built off the page and put there whole, so that nothing flickers.
 * @param {import("../types.js").Me} me
 */
async function show(me) {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, id = ""] = path.split("/");
  const view = VIEWS.find((candidate) => candidate.name === name) ?? VIEWS[0];
  const root = h("div", { class: "stack" });
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const moved = shownAddress !== location.hash;
  shownAddress = location.hash;
  unsaved = () => false;
  main.setAttribute("aria-busy", "true");
  try {
    const progress = recount();
    const [{ render }, { classes }, { settings }] = await Promise.all([
      import(view.module),
      api.get("classes"),
      api.get("settings"),
      progress,
    ]);
    /** @type {import("../types.js").Context} */
    const context = {
      api,
      me,
      id,
      classes,
      signal,
      recount,
      settings,
      progress: await progress,
      params: new URLSearchParams(query),
      currency: settings.currency ?? "USD",
      refresh: () => show(me),
      guard: (check) => {
        unsaved = check;
      },
    };
    await render(root, context);
  } catch (error) {
    if (isSignedOut(error)) return showDeadEnd(error, ADVICE);
    const missing = error instanceof ApiError && error.status === 404;
    const retry = !missing && button("Try again", () => show(me));
    fill(
      root,
      emptyState(
        "alert",
        missing ? "There is no such thing" : "This view cannot be shown",
        messageOf(error),
        retry,
      ),
    );
  }
  if (signal.aborted) return;
  const focused = document.activeElement?.id;
  fill(main, root).removeAttribute("aria-busy");
  document.title = `${view.title} · ${me.project}`;
  for (const entry of entries)
    entry.link.setAttribute("aria-current", entry.view === view ? "page" : "false");
  if (moved) scrollTo(0, 0);
  // Someone who changes a filter by keyboard stays on it.
  ((focused && document.getElementById(focused)) || root.querySelector("h1"))?.focus({ preventScroll: true });
}

try {
  const me = await requireRole(api, "maintainer");
  fill(document.body, sidebar(me), main);
  setMenuOpen(false);
  addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
  addEventListener("hashchange", async () => {
    const wanted = location.hash;
    if (unsaved()) {
      history.replaceState(null, "", shownAddress);
      const question = {
        title: "Leave without saving?",
        action: "Discard the changes",
        cancel: "Stay",
        danger: true,
      };
      if (!(await dialog(question))) return;
      history.replaceState(null, "", wanted);
    }
    show(me);
  });
  await show(me);
} catch (error) {
  showDeadEnd(error, ADVICE);
}
