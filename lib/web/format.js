// Numbers and times for people to read. A missing value shows as a dash.

const MISSING = "–";

/** @typedef {number | null | undefined} Figure */

/** @param {Figure} value */
export function count(value) {
  return typeof value === "number" ? value.toLocaleString("en") : MISSING;
}

/**
 * "1 image", "2 images".
 * @param {number} value
 * @param {string} one
 * @param {string} [many]
 */
export function plural(value, one, many = `${one}s`) {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/**
 * @param {Figure} cents
 * @param {string} [currency] an ISO 4217 code
 */
export function money(cents, currency = "USD") {
  return typeof cents === "number"
    ? (cents / 100).toLocaleString("en", { style: "currency", currency })
    : MISSING;
}

/** @param {Figure} fraction */
export function percent(fraction) {
  return typeof fraction === "number" ? `${Math.round(fraction * 100)}%` : MISSING;
}

/** @param {Figure} seconds */
export function duration(seconds) {
  if (typeof seconds !== "number") return MISSING;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Number((seconds / 3600).toFixed(1))} h`;
  return plural(Math.round(seconds / 86400), "day");
}

/** @param {Figure | string} time milliseconds since 1970, or ISO 8601 */
export function when(time) {
  if (!time) return MISSING;
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  return date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
