import { fetchJson } from "../api/client.js";
import { createEmptyState, createStatusBadge, createTable, createViewHeader } from "../ui/components.js";
import { buildCurlCommand, createCommandCard } from "../ui/curl.js";
import { createElement, setChildren } from "../ui/dom.js";
import { formatTimestamp } from "../ui/format.js";
import { createPagination } from "../ui/pagination.js";
import { startPolling } from "../ui/scheduling.js";
import { formatStatusCounts } from "./experiment-view.js";

/** @import { Experiment, Page, ViewFactory } from "../types.js" */

const PAGE_SIZE = 25;
const EXAMPLE_REQUEST = {
  name: "Three algorithms on grid-world",
  session: { problem: "grid-world", steps: 1_000_000 },
  seeds: 10,
  grid: { algorithm: ["jsj", "williams-singh", "jsj-1995"] },
};

/** @type {ViewFactory} */
export async function createExperimentListView({ query, signal }) {
  const offset = Number(query.get("offset"));
  const tableBody = createElement("tbody");
  const table = createTable(["Experiment", "Status", "Sessions", "Objective", "Created"], tableBody);
  const emptyState = createEmptyState(createElement("p", {}, "No experiments yet."));
  const pagination = createPagination(PAGE_SIZE, (newOffset) => (location.hash = `#/experiments?offset=${newOffset}`));

  await startPolling(signal, async () => {
    /** @type {Page<Experiment>} */
    const page = await fetchJson(`experiments?limit=${PAGE_SIZE}&offset=${offset}`, signal);
    setChildren(tableBody, page.items.map(createExperimentRow));
    table.hidden = page.items.length === 0;
    emptyState.hidden = !table.hidden;
    pagination.setRange(offset, page.total);
    return true;
  });

  return createElement(
    "div",
    { class: "stack" },
    createViewHeader("Experiments", "An experiment runs one session per seed for each cell of a parameter grid."),
    createElement("div", { class: "card" }, table, emptyState, pagination.element),
    createCommandCard("Create an experiment", buildCurlCommand("experiments", EXAMPLE_REQUEST)).element,
  );
}

/** @param {Experiment} experiment */
function createExperimentRow(experiment) {
  const { id, name, status, objective, createdAt } = experiment;
  const link = createElement("a", { class: "name", href: `#/experiments/${id}` }, name?.trim() || id);
  return createElement(
    "tr",
    {},
    createElement("th", { scope: "row" }, link),
    createElement("td", {}, createStatusBadge(status)),
    createElement("td", {}, formatStatusCounts(experiment)),
    createElement("td", {}, objective),
    createElement("td", { class: "muted" }, formatTimestamp(createdAt)),
  );
}
