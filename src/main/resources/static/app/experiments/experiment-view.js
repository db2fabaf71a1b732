import { fetchJson } from "../api/client.js";
import { buildCompareUrl, MAX_CURVES } from "../sessions/compare-view.js";
import { createLifecycleControls } from "../sessions/controls.js";
import { formatValueLabel, isTerminal } from "../sessions/session-properties.js";
import { createCard, createNumberCell, createStatusBadge, createTable, createViewHeader } from "../ui/components.js";
import { createElement, setChildren } from "../ui/dom.js";
import { createDownloadButtons } from "../ui/downloads.js";
import { formatNumber, formatStandardError, formatTimestamp, joinLabels } from "../ui/format.js";
import { startPolling } from "../ui/scheduling.js";

/** @import { Experiment, ExperimentCell, ViewFactory } from "../types.js" */

const STATISTIC_HEADINGS = ["#Runs", "#Median", "#Quartiles", "#Mean ± error", "#Best"];
const STRIP_PLOT_HINT =
  "Dots are runs, one per seed. The band is the interquartile range and the line is the median. " +
  "Stopped and failed runs are excluded from the statistics.";

/** @type {ViewFactory} */
export async function createExperimentView({ id, signal }) {
  const path = `experiments/${id}`;
  /** @type {Experiment} */
  const initialExperiment = await fetchJson(path, signal);
  const title = initialExperiment.name?.trim() || "Experiment";
  const settingNames = Object.keys(initialExperiment.cells[0]?.settings ?? {});
  const listeners = { onChanged: renderExperiment, onDeleted: () => location.replace("#/experiments") };
  const controls = createLifecycleControls(path, title, listeners);
  const subtitle = createElement("span", { class: "row" });
  const compareLink = createElement("a", {}, "Compare each cell's best run");
  const tableBody = createElement("tbody");

  /** @param {Experiment} experiment */
  function renderExperiment(experiment) {
    const { cells, createdAt, status } = experiment;
    const bestSessionIds = cells.flatMap(({ statistics }) => statistics?.bestSessionId ?? []);
    setChildren(
      subtitle,
      createStatusBadge(status),
      joinLabels(formatStatusCounts(experiment), formatTimestamp(createdAt), id),
    );
    setChildren(tableBody, createTableRows(cells, settingNames));
    controls.updateButtons(experiment);
    compareLink.href = buildCompareUrl(bestSessionIds);
    compareLink.hidden = bestSessionIds.length < 2 || bestSessionIds.length > MAX_CURVES;
  }

  await startPolling(signal, async () => {
    /** @type {Experiment} */
    const experiment = await fetchJson(path, signal);
    renderExperiment(experiment);
    return !isTerminal(experiment);
  });

  const downloads = [
    { label: "Runs", path: `${path}?format=csv`, fileName: `runs-${id}.csv` },
    { label: "Cells", path: `${path}?format=cells-csv`, fileName: `cells-${id}.csv` },
  ];
  const senses = new Set(initialExperiment.cells.map(({ values }) => values));
  const settingHeadings = settingNames.map((name) => name.replace(/^parameters\./, ""));
  return createElement(
    "div",
    { class: "stack" },
    createViewHeader(title, subtitle, compareLink, controls.element),
    createCard(
      formatValueLabel(initialExperiment.objective, senses.size === 1 ? [...senses][0] : undefined),
      createDownloadButtons(downloads),
      createTable([...settingHeadings, "Seeds", ...STATISTIC_HEADINGS], tableBody),
      createElement("p", { class: "hint" }, STRIP_PLOT_HINT),
    ),
  );
}

/**
 * Formats the nonzero session counts, for example "3 running, 7 finished".
 * @param {Experiment} experiment
 */
export function formatStatusCounts({ sessions }) {
  const nonZeroCounts = Object.entries(sessions).filter(([, count]) => count > 0);
  return nonZeroCounts.map(([status, count]) => `${count} ${status}`).join(", ");
}

/**
 * @param {ExperimentCell[]} cells
 * @param {string[]} settingNames
 */
function createTableRows(cells, settingNames) {
  const values = cells.flatMap(({ runs }) => runs.flatMap(({ value }) => value ?? []));
  const [min, max] = [Math.min(...values), Math.max(...values)];
  /** @param {number} value */
  const toCssOffset = (value) => `${max > min ? (100 * (value - min)) / (max - min) : 50}%`;
  return cells.map((cell) =>
    createElement(
      "tr",
      {},
      createSettingCells(cell, settingNames),
      createStripPlot(cell, toCssOffset),
      createStatisticCells(cell),
    ),
  );
}

/**
 * @param {ExperimentCell} cell
 * @param {string[]} settingNames
 */
function createSettingCells({ settings, leftOut }, settingNames) {
  return settingNames.map((name) => {
    const value = settings[name] ?? "default";
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return leftOut.includes(name)
      ? createElement("td", { class: "muted" }, `${text} (unused)`)
      : createElement("td", { class: "setting", title: text }, text);
  });
}

/**
 * Plots the value of each run, the interquartile range and the median.
 * @param {ExperimentCell} cell
 * @param {(value: number) => string} toCssOffset maps a value to a percentage on the axis shared by all cells
 */
function createStripPlot({ runs, statistics }, toCssOffset) {
  const runMarkers = runs.map(({ seed, sessionId, value }) => {
    // Markers are excluded from the tab order: there can be a thousand, and the session list links to the same runs.
    const attributes = { href: `#/sessions/${sessionId}`, title: `Seed ${seed}: ${formatNumber(value)}`, tabindex: -1 };
    return value !== undefined && createElement("a", { ...attributes, style: `left: ${toCssOffset(value)}` });
  });
  const quartileMarkers = statistics && [
    createElement("i", {
      style:
        `left: ${toCssOffset(statistics.lowerQuartile)}; ` +
        `right: calc(100% - ${toCssOffset(statistics.upperQuartile)})`,
    }),
    createElement("b", { style: `left: ${toCssOffset(statistics.median)}` }),
  ];
  return createElement("td", { class: "strip-plot" }, createElement("div", {}, quartileMarkers, runMarkers));
}

/** @param {ExperimentCell} cell */
function createStatisticCells({ runs, statistics }) {
  const runCountCell = createNumberCell(`${statistics?.count ?? 0} of ${runs.length}`);
  if (!statistics) {
    const firstError = runs.find(({ error }) => error)?.error;
    return [runCountCell, createElement("td", { colspan: 4, class: "muted wrap-text" }, firstError)];
  }
  const { median, lowerQuartile, upperQuartile, mean, standardError, best, bestSessionId } = statistics;
  const errorSuffix = standardError === undefined ? "" : ` ${formatStandardError(standardError)}`;
  return [
    runCountCell,
    createNumberCell(createElement("b", {}, formatNumber(median))),
    createNumberCell(`${formatNumber(lowerQuartile)} to ${formatNumber(upperQuartile)}`),
    createNumberCell(formatNumber(mean) + errorSuffix),
    createNumberCell(createElement("a", { href: `#/sessions/${bestSessionId}` }, formatNumber(best))),
  ];
}
