// The policy heat map card, with client-side filtering, sorting and pagination.
import { createCard } from "../ui/components.js";
import { createElement } from "../ui/dom.js";
import { createPagination } from "../ui/pagination.js";
import { createHeatMapTable } from "./heat-map-table.js";
import { computeMarginal, formatRowLabel } from "./policy-rows.js";

/** @import { Column } from "./heat-map-table.js" */
/** @import { PolicyRow } from "./policy-rows.js" */

const PAGE_SIZE = 25;
/** Applies to action columns and next-node columns separately. */
const MAX_COLUMNS = 30;
/** With more rows or columns, the card spans the full width. */
const MAX_HALF_WIDTH_SIZE = 6;

/** @param {HTMLElement} toolbar shown next to the title */
export function createHeatMap(toolbar) {
  /** @type {PolicyRow[]} */
  let rows = [];
  /** @type {Map<string, string>} */
  let deterministicActions = new Map();
  let offset = 0;
  const searchInput = createElement("input", {
    type: "search",
    placeholder: "Filter rows",
    "aria-label": "Filter rows",
  });
  const sortCheckbox = createElement("input", { type: "checkbox" });
  const sortLabel = createElement("label", { class: "checkbox-label" }, sortCheckbox, "Sort by visits");
  const filters = createElement(
    "div",
    { class: "row", hidden: true, oninput: () => renderPage(0) },
    searchInput,
    sortLabel,
  );
  const pagination = createPagination(PAGE_SIZE, renderPage);
  const table = createHeatMapTable();
  const hint = createElement("p", { class: "hint" });
  const tableContainer = createElement("div", { class: "scroll-x" }, table.element);
  const element = createCard("Policy", toolbar, filters, tableContainer, hint, pagination.element);

  /** @param {number} requestedOffset an index into the filtered rows; reset to 0 if out of range */
  function renderPage(requestedOffset) {
    const searchTerm = searchInput.value.toLowerCase();
    const matchingRows = rows.filter((row) => formatRowLabel(row).toLowerCase().includes(searchTerm));
    if (sortCheckbox.checked) {
      matchingRows.sort((a, b) => b.visits - a.visits);
    }
    offset = requestedOffset < matchingRows.length ? requestedOffset : 0;
    const pageRows = matchingRows.slice(offset, offset + PAGE_SIZE);
    const columnGroups = [collectColumns(pageRows, "action"), collectColumns(pageRows, "next")];
    const columns = columnGroups.flatMap((group) => selectTopColumns(group, pageRows));
    const maxVisits = rows.reduce((max, { visits }) => Math.max(max, visits), 0);
    table.renderTable({ rows: pageRows, columns, maxVisits, deterministicActions });
    if (Math.max(rows.length, columnGroups.flat().length) > MAX_HALF_WIDTH_SIZE) {
      element.classList.add("full-width");
    }
    pagination.setRange(offset, matchingRows.length);
    filters.hidden = rows.length <= PAGE_SIZE && !searchTerm;
    sortLabel.hidden = maxVisits === 0;
    const emptyMessage = searchTerm ? "No matching rows" : "The policy has no rows yet";
    const isTruncated = columnGroups.some(({ length }) => length > MAX_COLUMNS);
    hint.textContent = [
      pageRows.length > 0 ? "Each row shows the probability of each action" : emptyMessage,
      pageRows[0]?.node === undefined ? "." : " and of each next node (→).",
      isTruncated ? ` Only the ${MAX_COLUMNS} most probable are shown.` : "",
      pageRows.some(({ isUnvisited }) => isUnvisited) ? " Dimmed rows are unvisited or cannot affect the value." : "",
    ].join("");
  }

  return {
    element,
    /**
     * @param {PolicyRow[]} policyRows
     * @param {PolicyRow[]} deterministicRows of the best deterministic policy; empty if it is unavailable
     */
    setRows(policyRows, deterministicRows) {
      rows = policyRows;
      deterministicActions = new Map(
        deterministicRows.map(({ observations, choices }) => [observations[0] ?? "", choices[0]?.action ?? ""]),
      );
      renderPage(offset);
    },
  };
}

/**
 * Returns the columns for `rows`. A policy omits actions with probability 0, so the Q-table supplies the action names
 * and their order. Next nodes are sorted numerically.
 * @param {PolicyRow[]} rows
 * @param {Column["field"]} field
 * @returns {Column[]}
 */
function collectColumns(rows, field) {
  const support = [...computeMarginal(rows, field).keys()];
  const names =
    field === "action"
      ? [...new Set([...rows.flatMap(({ qEntries }) => qEntries.map(({ action }) => action)), ...support])]
      : support.sort((a, b) => Number(a) - Number(b));
  return names.map((name) => ({ field, name }));
}

/**
 * Returns the `MAX_COLUMNS` columns with the highest total probability over `rows`, in their original order.
 * @param {Column[]} columns all with the same `field`
 * @param {PolicyRow[]} rows
 */
function selectTopColumns(columns, rows) {
  const totals = computeMarginal(rows, columns[0]?.field ?? "action");
  const sortedColumns = columns.toSorted((a, b) => (totals.get(b.name) ?? 0) - (totals.get(a.name) ?? 0));
  const topColumns = new Set(sortedColumns.slice(0, MAX_COLUMNS));
  return columns.filter((column) => topColumns.has(column));
}
