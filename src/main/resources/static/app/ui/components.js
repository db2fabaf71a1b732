// Layout components shared by the views.
import { createElement } from "./dom.js";

/** @import { Status } from "../types.js" */
/** @import { Child } from "./dom.js" */

/**
 * @param {Child | Child[]} title
 * @param {Child | Child[]} subtitle
 * @param {Child[]} actions
 */
export function createViewHeader(title, subtitle, ...actions) {
  return createElement(
    "header",
    { class: "view-header" },
    createElement("div", {}, createElement("h1", {}, title), createElement("p", { class: "muted" }, subtitle)),
    createElement("div", { class: "row" }, actions),
  );
}

/**
 * @param {string} title
 * @param {Child} toolbar shown next to the title
 * @param {(Child | Child[])[]} content
 */
export function createCard(title, toolbar, ...content) {
  const header = createElement("header", {}, createElement("h2", {}, title), toolbar);
  return createElement("section", { class: "card", "aria-label": title }, header, ...content);
}

/** @param {Child[]} content */
export function createEmptyState(...content) {
  return createElement("div", { class: "empty-state" }, content);
}

/**
 * Creates a table that scrolls horizontally on overflow.
 * @param {string[]} headings a `#` prefix marks a right-aligned numeric column
 * @param {HTMLTableSectionElement} body
 */
export function createTable(headings, body) {
  const headerCells = headings.map((heading) =>
    createElement("th", { scope: "col", class: heading.startsWith("#") && "number" }, heading.replace(/^#/, "")),
  );
  const head = createElement("thead", {}, createElement("tr", {}, headerCells));
  return createElement("div", { class: "scroll-x" }, createElement("table", { class: "data-table" }, head, body));
}

/** @param {Child} content */
export function createNumberCell(content) {
  return createElement("td", { class: "number" }, content);
}

/** @param {Status} status */
export function createStatusBadge(status) {
  return createElement("span", { class: `badge ${status}` }, status);
}
