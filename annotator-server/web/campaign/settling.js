// Settling up with a platform: its list of participants, and the payout's files.

import { dialog } from "../../../lib/web/dialog.js";
import { h } from "../../../lib/web/dom.js";
import { money, plural, when } from "../../../lib/web/format.js";
import { button, field, notice, table } from "../../../lib/web/widgets.js";
import { workerLink } from "./parts.js";

/** @typedef {import("../types.js").Context} Context */
/** @typedef {import("./types.js").Link} Link */
/** @typedef {import("./types.js").Payout} Payout */
/** @typedef {{worker: number | null, participant: string, submission: string, cents: number}} Finding */

const FINDINGS = {
  only_here: [
    "Not on the platform's list",
    "They worked here, but the platform does not know them. Their pay is held back.",
  ],
  only_there: ["No work here", "The platform lists them, but they never came in. Do not approve them."],
  overpaid: [
    "Approved for more than they earned",
    "The platform has paid the reward. It is booked, and not paid again.",
  ],
  refused: [
    "Refused on the platform",
    "A payout approved them, but the platform has not paid. Approve them there, or add a bonus.",
  ],
};

/** @type {Record<string, string>} */
const FILES = {
  "pay.csv": "Who is to get how much.",
  "approve.txt": "Paste into Prolific's bulk approval.",
  "approve.csv": "Upload to Connect as approvals.",
  "approve.jsonl": "One approve-assignment request a line.",
  "bonus.csv": "Send as bonuses, once only: the platform pays again if it is repeated.",
  "bonus.jsonl": "One send-bonus request a line.",
  "return.txt": "Unfinished submissions. Ask for their return; do not approve them.",
  "return.csv": "Unfinished submissions. Do not approve them.",
  "statement.csv": "All of it, for your accounts.",
};

/**
 * @param {Record<string, Finding[]> & {matched: number}} report
 * @param {string} currency
 */
function showFindings(report, currency) {
  /** @type {import("../../../lib/web/widgets.js").Column<Finding>[]} */
  const columns = [
    {
      title: "Participant",
      cell: (row) => (row.worker ? workerLink(row.worker, row.participant) : row.participant),
    },
    { title: "Submission", cell: (row) => row.submission },
    { title: "Amount", numeric: true, cell: (row) => money(row.cents || null, currency) },
  ];
  const parts = Object.entries(FINDINGS)
    .filter(([name]) => report[name].length > 0)
    .map(([name, [title, meaning]]) =>
      h(
        "section",
        { class: "stack tight" },
        h("h3", null, title),
        h("p", { class: "muted" }, meaning),
        table(columns, report[name]),
      ),
    );
  const verdict = `${plural(report.matched, "submission")} matched${parts.length ? "." : ", and nothing differs."}`;
  return dialog({
    title: "Checked against the platform",
    wide: parts.length > 0,
    body: [notice(parts.length ? "warn" : "good", verdict), parts],
  });
}

/** @type {(context: Context, link: Link) => Promise<void>} */
export async function reconcile({ api, refresh, currency }, link) {
  const file = h("input", { type: "file", accept: ".csv,.txt,.tsv" });
  const report = await dialog({
    title: `Check ${link.name} against the platform`,
    body: [
      h(
        "p",
        null,
        "Anyone with the link can type any id. The platform's own list shows who really took part, and whom it has paid already.",
      ),
      field("The platform's export of participants", file),
      field("Or paste their ids", h("textarea", { name: "ids", rows: 3 })),
    ],
    action: "Check",
    run: async (form) =>
      api.post(`links/${link.id}/reconcile`, {
        participants: (await file.files?.[0]?.text()) ?? form.get("ids"),
      }),
  });
  if (report) await Promise.all([refresh(), showFindings(report, currency)]);
}

/** @type {(context: Context, payout: Payout) => Promise<unknown>} */
export function showPayout({ api, refresh, currency }, payout) {
  const rows = payout.files.map((name) => {
    const download = () => api.download(`payouts/${payout.id}/files/${name}`, `payout-${payout.id}-${name}`);
    return [
      button(name, download, { icon: "download", class: "small" }),
      h("span", { class: "muted" }, FILES[name]),
    ];
  });
  const isSent = payout.sent_at !== null;
  return dialog({
    title: `Payout ${payout.id}: ${money(payout.cents, currency)}`,
    body: [
      isSent && notice("warn", "This payout has been sent. Sending its files again would pay twice."),
      h("div", { class: "payout-files" }, rows),
    ],
    action: isSent ? undefined : "Mark as sent",
    cancel: isSent ? "Close" : "Later",
    run: () => api.put(`payouts/${payout.id}/sent`, {}).then(refresh),
  });
}

/** @type {(context: Context, link: Link | null, cents: number) => Promise<void>} */
export async function makePayout(context, link, cents) {
  const payout = await dialog({
    title: `Pay out ${money(cents, context.currency)}?`,
    body: [
      h(
        "p",
        null,
        "The amounts are booked as paid, and you get the files to send. No later payout holds them again.",
      ),
      link &&
        notice(
          "warn",
          link.reconciled_at === null
            ? "This link has not been checked against the platform's list. Check it first, so that made-up ids are not paid."
            : `The list was last checked on ${when(link.reconciled_at)}. If anyone has come or been approved since, check it again first.`,
        ),
    ],
    action: "Make the payout",
    run: () => context.api.post("payouts", link ? { link: link.id } : {}),
  });
  if (payout) await Promise.all([context.refresh(), showPayout(context, payout)]);
}
