/** @import { NamesOrCount } from "../types.js" */

const MISSING_VALUE = "–";
const DECIMAL_FORMAT = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const SCIENTIFIC_FORMAT = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, notation: "scientific" });
const COMPACT_FORMAT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });
const TIMESTAMP_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Formats `value` with 4 significant digits, in scientific notation if it is nonzero and outside [1e-6, 1e9) in
 * magnitude.
 * @param {number | null | undefined} value
 */
export function formatNumber(value) {
  if (typeof value !== "number") {
    return MISSING_VALUE;
  }
  const magnitude = Math.abs(value);
  const numberFormat = magnitude >= 1e9 || (magnitude < 1e-6 && magnitude > 0) ? SCIENTIFIC_FORMAT : DECIMAL_FORMAT;
  return numberFormat.format(value || 0).replace(/^-/, "−");
}

/**
 * Formats `standardError` with 2 significant digits, for example "± 0.012".
 * @param {number} standardError
 */
export function formatStandardError(standardError) {
  return `± ${formatNumber(Number(standardError.toPrecision(2)))}`;
}

/**
 * Formats `count` in compact notation, for example "12.5M".
 * @param {number | null | undefined} count
 */
export function formatCount(count) {
  return typeof count === "number" ? COMPACT_FORMAT.format(count) : MISSING_VALUE;
}

/** @param {number} fraction in [0, 1] */
export function formatPercent(fraction) {
  return fraction > 0 && fraction < 0.005 ? "<1%" : `${Math.round(100 * fraction)}%`;
}

/**
 * Formats a count with a pluralized noun, for example "3 actions".
 * @param {NamesOrCount} items
 * @param {string} singularNoun
 */
export function formatQuantity(items, singularNoun) {
  const count = Array.isArray(items) ? items.length : items;
  return `${count.toLocaleString("en")} ${singularNoun}${count === 1 ? "" : "s"}`;
}

/** @param {string} timestamp in ISO 8601 format */
export function formatTimestamp(timestamp) {
  return TIMESTAMP_FORMAT.format(new Date(timestamp));
}

/**
 * @param {string} text
 * @param {number} maxLength in UTF-16 code units, including the ellipsis
 */
export function truncateText(text, maxLength) {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/**
 * Joins the non-empty labels with a middle dot.
 * @param {(string | false | undefined)[]} labels
 */
export function joinLabels(...labels) {
  return labels.filter(Boolean).join(" · ");
}
