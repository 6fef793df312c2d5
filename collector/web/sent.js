// What is on its way and what has arrived, and taking either back.

import { dialog, messageOf } from "../../lib/web/dialog.js";
import { fill, h } from "../../lib/web/dom.js";
import { capitalized, plural, when } from "../../lib/web/format.js";
import { badge, button, card, emptyState, notice, pageHeader } from "../../lib/web/widgets.js";
import { shotCard, shotsIn } from "./review.js";
import { api, ONCE, refresh, state, watch } from "./state.js";

/** @typedef {{id: string, image: number, scene: string | null, time: string | null, state: string}} Upload */

const RECHECK_MS = 5000;

/** @type {Record<string, [string, import("../../lib/web/widgets.js").Tone]>} */
const STATES = {
  pending: ["waiting for the project", "info"],
  accepted: ["accepted", "good"],
  refused: ["not used", ""],
  reported: ["being looked at again", "warn"],
  withdrawing: ["being withdrawn", "warn"],
  withdrawn: ["withdrawn", ""],
};

const DELETION = "The project deletes every copy that it holds, and leaves it out of later releases.";

/** @type {(title: string, body: string, action: string, path: string) => Promise<void>} */
async function confirmDeletion(title, body, action, path) {
  await dialog({ title, body, action, danger: true, run: () => api.delete(path, ONCE) });
  await refresh();
}

/** @type {(upload: Upload, reload: () => unknown) => HTMLElement} */
function uploadCard(upload, reload) {
  const isThere = !upload.state.startsWith("withdraw");
  const withdraw = () =>
    confirmDeletion("Withdraw this picture?", DELETION, "Withdraw", `sent/${upload.id}`).then(reload);
  return h(
    "article",
    { class: "card shot" },
    isThere &&
      h("img", { class: "picture", src: `api/sent/${upload.image}/thumbnail`, alt: "", loading: "lazy" }),
    h("div", { class: "row spread" }, h("b", null, upload.scene), h("small", null, when(upload.time))),
    h(
      "div",
      { class: "row spread actions" },
      badge(...(STATES[upload.state] ?? [upload.state, ""])),
      isThere && button("Withdraw", withdraw, { class: "small danger" }),
    ),
  );
}

/** @param {() => unknown} reload */
function dataCard(reload) {
  const withdrawAll = () =>
    confirmDeletion("Withdraw everything?", DELETION, "Withdraw everything", "sent").then(reload);
  const erase = () =>
    confirmDeletion(
      "Erase your data?",
      "All your pictures are withdrawn, the project forgets you, and your invitation ends.",
      "Erase",
      "my-data",
    );
  return card(
    "Your data",
    h(
      "p",
      { class: "muted" },
      "Keep your invitation link: it does all of this in any browser, without this computer.",
    ),
    h(
      "div",
      { class: "row" },
      button("Download my data", () => api.download("my-data", "my-data.json", ONCE), { icon: "download" }),
      button("Withdraw everything", withdrawAll, { class: "danger" }),
      button("Erase my data", erase, { class: "danger" }),
    ),
  );
}

function progressNotice() {
  const { waiting, sender, account } = state;
  const what = [
    waiting.outbox > 0 && plural(waiting.outbox, "picture"),
    waiting.withdraw > 0 && plural(waiting.withdraw, "withdrawal"),
  ]
    .filter(Boolean)
    .join(" and ");
  if (!what) return null;
  if (!account?.consent && waiting.outbox > 0)
    return notice(
      "warn",
      `${what} cannot go yet. `,
      h("a", { href: "#project" }, "Read the project's terms"),
      " first.",
    );
  if (!sender.problem) return notice("info", `Sending ${what}…`);
  const outlook = sender.will_pass
    ? "Nothing is lost: the collector keeps trying, also after a restart."
    : "";
  return notice(
    sender.will_pass ? "warn" : "bad",
    `${what} waiting. ${capitalized(sender.problem).replace(/^Http/, "http")}. ${outlook}`,
  );
}

/** @param {import("./review.js").Shot} shot */
function waitingCard(shot) {
  const takeBack = () => api.delete(`approved/${shot.id}`, ONCE).then(refresh);
  return shotCard(shot, [
    badge("waiting to be sent", "info"),
    h("span", { class: "grow" }),
    button("Take back", takeBack, { class: "small" }),
  ]);
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function sentStep(root, signal) {
  const progress = h("div", { role: "status" });
  const waiting = h("div", { class: "shots" });
  const arrived = h("div");
  let shown = "";
  let isLoading = false;

  async function reload() {
    if (isLoading || document.hidden) return;
    isLoading = true;
    const reply = state.account
      ? await api.get("sent", ONCE).catch((error) => ({ problem: messageOf(error) }))
      : { uploads: [] };
    isLoading = false;
    if (JSON.stringify(reply) === shown) return;
    shown = JSON.stringify(reply);
    if (reply.problem)
      fill(arrived, notice("warn", `The list of what has arrived is not available: ${reply.problem}.`));
    else if (reply.uploads.length === 0) fill(arrived, emptyState("upload", "Nothing has arrived yet"));
    else
      fill(
        arrived,
        h(
          "div",
          { class: "shots" },
          reply.uploads.reverse().map((/** @type {Upload} */ upload) => uploadCard(upload, reload)),
        ),
      );
  }

  const data = dataCard(reload);
  root.append(
    pageHeader("Sent", "You can withdraw any picture at any time."),
    progress,
    waiting,
    arrived,
    data,
  );
  watch(
    signal,
    (now) => [now.waiting, now.sender, now.account?.consent],
    () => fill(progress, progressNotice()),
  );
  watch(
    signal,
    (now) => [now.waiting, Boolean(now.account)],
    async () => {
      data.hidden = !state.account;
      reload();
      fill(waiting, (await shotsIn("outbox").catch(() => [])).map(waitingCard));
    },
  );
  const recheck = setInterval(reload, RECHECK_MS);
  signal.addEventListener("abort", () => clearInterval(recheck));
}
