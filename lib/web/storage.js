// What a page remembers between visits. Browsers may deny storage to a framed page; it then lasts until a reload.

/** @type {Map<string, string>} */
const unsaved = new Map();

/**
 * @param {string} key
 * @returns {any} null if there is none
 */
export function recall(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(`depthcrowd.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value null forgets it
 * @returns {boolean} whether it will outlast a reload
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`depthcrowd.${key}`);
    else localStorage.setItem(`depthcrowd.${key}`, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(value));
  }
  return !unsaved.has(key);
}

/**
 * The token of a link that ends in `#token=...`, or else the one last used for `role` in this browser. Once it is
 * stored it leaves the address bar, where it would be copied and shown by accident.
 * @param {string} role
 * @returns {string | null}
 */
export function takeToken(role) {
  const key = `token.${role}`;
  const linked = () => new URLSearchParams(location.hash.slice(1)).get("token");
  const token = linked();
  if (token && remember(key, token)) history.replaceState(null, "", location.pathname + location.search);
  // Opening another link to the same page changes only the fragment.
  addEventListener("hashchange", () => linked() && location.reload());
  return recall(key);
}

/** @param {string} role */
export function forgetToken(role) {
  remember(`token.${role}`, null);
}
