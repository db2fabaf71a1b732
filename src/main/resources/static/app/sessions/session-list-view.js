import { fetchJson } from "../api/client.js";
import {
  createEmptyState,
  createNumberCell,
  createStatusBadge,
  createTable,
  createViewHeader,
} from "../ui/components.js";
import { createElement, setChildren } from "../ui/dom.js";
import { formatCount, formatQuantity, formatTimestamp, joinLabels } from "../ui/format.js";
import { createPagination } from "../ui/pagination.js";
import { startPolling } from "../ui/scheduling.js";
import { buildCompareUrl, MAX_CURVES } from "./compare-view.js";
import { createLifecycleControls } from "./controls.js";
import {
  fetchProblemInfo,
  formatAlgorithm,
  formatCurrentValue,
  formatValueLabel,
  getBudgetFraction,
  getSessionTitle,
} from "./session-properties.js";

/** @import { Page, Session, ViewFactory } from "../types.js" */
/** @import { ProblemInfo } from "./session-properties.js" */

const PAGE_SIZE = 25;
/** The empty string matches every status. */
const STATUS_FILTERS = ["", "queued", "running", "paused", "finished", "failed"];

/** @type {ViewFactory} */
export async function createSessionListView({ query, signal }) {
  const offset = Number(query.get("offset"));
  const status = query.get("status") ?? "";
  const apiQuery = new URLSearchParams({ ...(status && { status }), limit: `${PAGE_SIZE}`, offset: `${offset}` });
  /** @type {Map<string, ReturnType<typeof createSessionRow>>} */
  let rowsById = new Map();
  const compareButton = createElement("button", {
    class: "primary",
    onclick: () => (location.hash = buildCompareUrl(getSelectedIds())),
  });
  const subtitle = createElement("span");
  const tableBody = createElement("tbody", { onchange: updateCompareButton });
  const table = createTable(["Session", "Status", "#Steps", "#Value", "Created", "#Actions"], tableBody);
  const emptyState = createEmptyState(
    createElement("p", {}, "No sessions found."),
    createElement("a", { href: "#/" }, "Create a session"),
  );
  const pagination = createPagination(PAGE_SIZE, (newOffset) => (location.hash = buildListUrl(status, newOffset)));

  function getSelectedIds() {
    return [...rowsById].filter(([, row]) => row.checkbox.checked).map(([id]) => id);
  }

  function updateCompareButton() {
    const selectedCount = getSelectedIds().length;
    compareButton.disabled = selectedCount < 2 || selectedCount > MAX_CURVES;
    compareButton.textContent = compareButton.disabled
      ? `Select 2 to ${MAX_CURVES} to compare`
      : `Compare ${selectedCount} curves`;
  }

  await startPolling(signal, async () => {
    /** @type {Page<Session>} */
    const page = await fetchJson(`sessions?${apiQuery}`, signal);
    /** @type {typeof rowsById} */
    const newRowsById = new Map();
    for (const session of page.items) {
      const row =
        rowsById.get(session.id) ?? createSessionRow(session, await fetchProblemInfo(session.request, signal));
      row.updateCells(session);
      newRowsById.set(session.id, row);
    }
    rowsById = newRowsById;
    const rowElements = Array.from(rowsById.values(), (row) => row.element);
    setChildren(tableBody, rowElements);
    table.hidden = rowsById.size === 0;
    emptyState.hidden = rowsById.size > 0;
    subtitle.textContent = `${formatQuantity(page.total, "session")}, newest first.`;
    pagination.setRange(offset, page.total);
    updateCompareButton();
    return true;
  });

  const tabs = STATUS_FILTERS.map((filter) =>
    createElement("a", { href: buildListUrl(filter, 0), "aria-current": filter === status && "true" }, filter || "all"),
  );
  const tabBar = createElement("nav", { class: "tabs", "aria-label": "Status" }, tabs);
  return createElement(
    "div",
    { class: "stack" },
    createViewHeader("Sessions", subtitle, compareButton),
    createElement("div", { class: "card" }, tabBar, table, emptyState, pagination.element),
  );
}

/**
 * @param {string} status
 * @param {number} offset
 */
function buildListUrl(status, offset) {
  const query = new URLSearchParams({ ...(status && { status }), ...(offset > 0 && { offset: `${offset}` }) });
  return query.size > 0 ? `#/sessions?${query}` : "#/sessions";
}

/**
 * Creates a row that is updated in place, which preserves its checkbox state and keyboard focus across polls.
 * @param {Session} initialSession
 * @param {ProblemInfo} problemInfo
 */
function createSessionRow(initialSession, problemInfo) {
  const { id, request, experimentId, createdAt } = initialSession;
  const title = getSessionTitle(initialSession, problemInfo);
  const valueLabel = formatValueLabel(request.objective, problemInfo.sense).toLowerCase();
  const checkbox = createElement("input", { type: "checkbox", "aria-label": `Compare ${title}` });
  const details = joinLabels(
    Boolean(request.name) && problemInfo.name,
    formatAlgorithm(request),
    experimentId && "experiment",
  );
  const link = createElement("a", { href: `#/sessions/${id}` }, title);
  const description = createElement("div", {}, link, createElement("small", {}, details));
  const [statusCell, stepsCell, valueCell] = [createElement("td"), createNumberCell(""), createNumberCell("")];
  const listeners = { onChanged: updateCells, onDeleted: () => (element.hidden = true) };
  const controls = createLifecycleControls(`sessions/${id}`, title, listeners, request);
  const element = createElement(
    "tr",
    {},
    createElement("th", { scope: "row" }, createElement("div", { class: "name" }, checkbox, description)),
    statusCell,
    stepsCell,
    valueCell,
    createElement("td", { class: "muted" }, formatTimestamp(createdAt)),
    createElement("td", { class: "small" }, controls.element),
  );

  /** @param {Session} session */
  function updateCells(session) {
    const fraction = getBudgetFraction(session);
    const progressBar =
      fraction !== undefined && createElement("progress", { value: fraction, "aria-label": "Budget used" });
    setChildren(statusCell, createStatusBadge(session.status), progressBar);
    stepsCell.textContent = formatCount(session.progress.steps);
    setChildren(valueCell, formatCurrentValue(session), createElement("small", {}, valueLabel));
    controls.updateButtons(session);
  }

  return { element, checkbox, updateCells };
}
