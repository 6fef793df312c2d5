// How a worker comes in: by a personal link with a token, or by a platform's entry link.

import { randomId } from "../../../lib/web/api.js";
import { recall, remember, takeToken } from "../../../lib/web/storage.js";

/**
 * The secret that proves later visits to be this browser's. It is stored before the server hears of it, so that
 * a lost reply cannot lock the worker out of their own id.
 * @param {string} link
 */
function visitKey(link) {
  const name = `visit.${link}`;
  const key = new URLSearchParams(location.hash.slice(1)).get("visit") ?? recall(name) ?? randomId();
  if (!remember(name, key)) history.replaceState(null, "", `#visit=${key}`);
  return key;
}

/**
 * Gives the client its token. Resolves to the offer instead if the platform is only showing a preview.
 * @param {import("../../../lib/web/api.js").Api} api
 * @returns {Promise<import("./types.js").Offer | null>}
 */
export async function enter(api) {
  const { link, ...query } = Object.fromEntries(new URLSearchParams(location.search));
  if (!link) {
    api.token = takeToken("worker");
    return null;
  }
  const entry = await api.post("entry", { link, visit_key: visitKey(link), query });
  api.token = entry.token ?? null;
  return entry.preview ? entry.offer : null;
}
