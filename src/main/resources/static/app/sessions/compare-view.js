import { fetchJson } from "../api/client.js";
import { createChart } from "../curve/chart.js";
import { extractPoints, hasDenseExactValues } from "../curve/lines.js";
import { createNumberCell, createStatusBadge, createTable, createViewHeader } from "../ui/components.js";
import { createElement, setChildren } from "../ui/dom.js";
import { formatCount, formatNumber, joinLabels } from "../ui/format.js";
import { startPolling } from "../ui/scheduling.js";
import {
  fetchProblemInfo,
  formatAlgorithm,
  formatCurrentValue,
  formatSeed,
  formatValueLabel,
  getSessionTitle,
  isTerminal,
} from "./session-properties.js";

/** @import { LearningCurve, Session, ViewFactory } from "../types.js" */
/** @typedef {Awaited<ReturnType<typeof fetchRun>>} Run */

const CURVE_COLORS = ["accent", "blue", "green", "violet", "pink", "amber", "teal", "brown", "lime", "text"];
export const MAX_CURVES = CURVE_COLORS.length;

/** @param {string[]} sessionIds */
export function buildCompareUrl(sessionIds) {
  return `#/compare?sessions=${sessionIds.slice(0, MAX_CURVES).join()}`;
}

/** @type {ViewFactory} */
export async function createCompareView({ query, signal }) {
  const sessionIds = query.get("sessions")?.match(/\w+/g)?.slice(0, MAX_CURVES) ?? [];
  if (sessionIds.length === 0) {
    throw new Error("Select the sessions to compare in the session list.");
  }
  const chart = createChart("Learning curves", signal);
  const warning = createElement("p", { class: "warning" });
  const subtitle = createElement("span");
  const tableBody = createElement("tbody");

  await startPolling(signal, async () => {
    const runs = await Promise.all(sessionIds.map((id, index) => fetchRun(id, index, signal)));
    const isComparable = new Set(runs.map(({ session }) => buildProblemKey(session))).size === 1;
    const isExact = runs.every(({ points }) => hasDenseExactValues(points));
    const lines = runs.map(({ session, title, color, points }) => ({
      label: joinLabels(title, formatAlgorithm(session.request)),
      color,
      points: extractPoints(points, isExact ? "value" : "estimate"),
    }));
    const baselines = isComparable ? runs.find(({ session }) => session.result)?.session.result?.baselines : undefined;
    const baselineLine = {
      label: "Best deterministic",
      color: "muted",
      constantValue: baselines?.bestDeterministic?.value,
    };
    chart.setLines([...lines, baselineLine], (isComparable && runs[0]?.valueLabel) || "Value");
    subtitle.textContent = `The curves show ${isExact ? "exact policy values" : "online estimates"}.`;
    warning.textContent = isComparable
      ? ""
      : "These sessions differ in problem or objective, so their values are not comparable.";
    setChildren(tableBody, runs.map(createRunRow));
    return !runs.every(({ session }) => isTerminal(session));
  });

  const table = createTable(["Session", "Status", "Algorithm", "Parameters", "#Steps", "#Value"], tableBody);
  const header = createViewHeader("Compare sessions", subtitle);
  return createElement(
    "div",
    { class: "stack" },
    header,
    warning,
    chart.element,
    createElement("div", { class: "card" }, table),
  );
}

/**
 * Fetches a session and its learning curve.
 * @param {string} sessionId
 * @param {number} index in the comparison; selects the title prefix and the color
 * @param {AbortSignal} signal
 */
async function fetchRun(sessionId, index, signal) {
  /** @type {Session} */
  const session = await fetchJson(`sessions/${sessionId}`, signal);
  /** @type {LearningCurve} */
  const { points } = await fetchJson(`sessions/${sessionId}/progress`, signal);
  const problemInfo = await fetchProblemInfo(session.request, signal);
  return {
    session,
    points,
    title: `${index + 1}. ${getSessionTitle(session, problemInfo)}`,
    valueLabel: formatValueLabel(session.request.objective, problemInfo.sense),
    color: CURVE_COLORS[index] ?? "text",
  };
}

/**
 * Returns a key that is equal for sessions with the same problem, objective and discount.
 * @param {Session} session
 */
function buildProblemKey({ request: { problem, problemParameters, modelId, model, live, objective, discount } }) {
  return JSON.stringify([problem, problemParameters, modelId, model, live, objective, discount]);
}

/** @param {Run} run */
function createRunRow({ session, title, color }) {
  const { id, request, progress } = session;
  const parameterLabels = Object.entries(request.parameters ?? {}).map(
    ([name, value]) => `${name}\u00a0${typeof value === "number" ? formatNumber(value) : value}`,
  );
  const swatch = createElement("i", { class: "swatch", style: `color: var(--${color})` });
  const link = createElement("a", { href: `#/sessions/${id}` }, title);
  return createElement(
    "tr",
    {},
    createElement("th", { scope: "row" }, createElement("div", { class: "name" }, swatch, link)),
    createElement("td", {}, createStatusBadge(session.status)),
    createElement("td", {}, joinLabels(formatAlgorithm(request), formatSeed(request))),
    createElement("td", { class: "muted wrap-text" }, joinLabels(...parameterLabels)),
    createNumberCell(formatCount(progress.steps)),
    createNumberCell(formatCurrentValue(session)),
  );
}
