// One page of the policy heat map. Cells are updated in place while the layout is unchanged, so CSS transitions apply.
import { createElement, setChildren } from "../ui/dom.js";
import { formatCount, formatNumber, formatPercent, formatQuantity, joinLabels } from "../ui/format.js";
import { computeMarginal, formatRowLabel, sumVisits } from "./policy-rows.js";

/** @import { PolicyRow } from "./policy-rows.js" */
/** @typedef {{ field: "action" | "next", name: string }} Column */

/**
 * @typedef {object} TableData
 * @property {PolicyRow[]} rows
 * @property {Column[]} columns
 * @property {number} maxVisits over all rows of the policy; 0 if the algorithm does not sample
 * @property {Map<string, string>} deterministicActions the best deterministic policy by observation; may be empty
 */

export function createHeatMapTable() {
  const element = createElement("table", { class: "heat-map" });
  let renderedLayoutKey = "";
  /** @type {ReturnType<typeof createTableRow>[]} */
  let tableRows = [];
  return {
    element,
    /** @param {TableData} data */
    renderTable(data) {
      const { rows, columns, maxVisits, deterministicActions } = data;
      const layoutKey = JSON.stringify([rows.map(formatRowLabel), columns, maxVisits > 0, deterministicActions.size]);
      if (layoutKey !== renderedLayoutKey) {
        renderedLayoutKey = layoutKey;
        tableRows = rows.map((row) => createTableRow(row, data));
        const rowElements = tableRows.map((tableRow) => tableRow.element);
        setChildren(element, createTableHead(data), createElement("tbody", {}, rowElements));
      }
      rows.forEach((row, index) => tableRows[index]?.updateCells(row, maxVisits));
    },
  };
}

/** @param {TableData} data */
function createTableHead({ rows, columns, maxVisits, deterministicActions }) {
  const style = `width: ${90 / columns.length}%`;
  const labelHeading = rows[0]?.node === undefined ? "Observation" : "Node · observation";
  const headerCells = [
    createElement("th", { scope: "col", class: "label" }, labelHeading),
    columns.map(({ field, name }) =>
      createElement("th", { scope: "col", class: field, title: name, style }, field === "next" ? `→ ${name}` : name),
    ),
    maxVisits > 0 && createElement("th", { scope: "col", class: "label" }, "Visits"),
    deterministicActions.size > 0 &&
      createElement("th", { scope: "col", class: "label deterministic-action" }, "Best deterministic"),
  ];
  return createElement("thead", {}, createElement("tr", {}, ...headerCells));
}

/**
 * @param {PolicyRow} initialRow
 * @param {TableData} data
 */
function createTableRow(initialRow, { columns, maxVisits: initialMaxVisits, deterministicActions }) {
  const label = formatRowLabel(initialRow);
  const deterministicAction = deterministicActions.get(initialRow.observations.at(-1) ?? "");
  const cells = columns.map((column) => ({ column, cell: createElement("td", { class: `cell ${column.field}` }) }));
  const visitsCell = createElement("td", { class: "visits" });
  const element = createElement(
    "tr",
    {},
    createElement("th", { scope: "row", class: "label", title: label }, label),
    cells.map(({ cell }) => cell),
    initialMaxVisits > 0 && visitsCell,
    deterministicActions.size > 0 && createElement("td", { class: "label deterministic-action" }, deterministicAction),
  );
  /**
   * @param {PolicyRow} row
   * @param {number} maxVisits
   */
  function updateCells(row, maxVisits) {
    const marginals = { action: computeMarginal([row], "action"), next: computeMarginal([row], "next") };
    for (const { column, cell } of cells) {
      const probability = marginals[column.field].get(column.name) ?? 0;
      const statistics = column.field === "action" && formatActionStatistics(row, column.name);
      cell.textContent = probability > 0 ? formatPercent(probability) : "·";
      cell.title = joinLabels(`Probability ${formatNumber(probability)}`, statistics);
      cell.style.setProperty("--fraction", `${probability}`);
    }
    visitsCell.textContent = formatCount(row.visits);
    visitsCell.style.setProperty("--fraction", `${maxVisits && row.visits / maxVisits}`);
    element.classList.toggle("unvisited", row.isUnvisited);
  }
  return { element, updateCells };
}

/**
 * Formats the visit count of `action`, and its Q-value if it has exactly one Q-table entry. A controller has one entry
 * per next node.
 * @param {PolicyRow} row
 * @param {string} action
 */
function formatActionStatistics(row, action) {
  const qEntries = row.qEntries.filter((entry) => entry.action === action);
  const qValue = qEntries.length === 1 ? qEntries[0]?.value : undefined;
  const visitsLabel = row.visits > 0 && formatQuantity(sumVisits(qEntries), "visit");
  return joinLabels(visitsLabel, qValue !== undefined && `Q ${formatNumber(qValue)}`);
}
