// A session's metric cards and its baseline comparison.
import { BASELINES } from "../curve/lines.js";
import { createElement } from "../ui/dom.js";
import { formatCount, formatNumber, formatPercent, formatStandardError } from "../ui/format.js";
import { getBudgetFraction, getResultValue } from "./session-properties.js";

/** @import { Baselines, ObjectiveSense, Session } from "../types.js" */

/** @type {Record<string, string>} */
const STOP_REASON_LABELS = {
  steps: "step limit reached",
  seconds: "time limit reached",
  converged: "converged",
  stopped: "stopped by request",
};

/**
 * @param {Session} session
 * @param {string} valueLabel
 */
export function createMetricCards(session, valueLabel) {
  const { progress, result } = session;
  const value = result ? getResultValue(session) : progress.estimate;
  const budgetFraction = getBudgetFraction(session);
  const budgetLabel = budgetFraction === undefined ? "so far" : `${formatPercent(budgetFraction)} of the budget`;
  return [
    createMetricCard(valueLabel, formatNumber(value), formatEvaluationMethod(session)),
    createMetricCard("Steps", formatCount(progress.steps), STOP_REASON_LABELS[result?.stopReason ?? ""] ?? budgetLabel),
    createMetricCard("Throughput", formatCount(progress.stepsPerSecond), "steps per second"),
    createMetricCard("Policy entropy", progress.entropy?.toFixed(2) ?? formatNumber(undefined), "bits"),
  ];
}

/**
 * Formats the evaluation method and the standard error, if any, for example "± 0.012, estimated".
 * @param {Session} session
 */
function formatEvaluationMethod({ progress, result }) {
  const { method, standardError } = result?.value ?? { ...progress, method: "estimate" };
  return standardError === undefined ? method : `${formatStandardError(standardError)}, ${method}`;
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} caption
 */
function createMetricCard(label, value, caption) {
  const definition = createElement("dd", {}, createElement("b", {}, value), createElement("small", {}, caption));
  return createElement("div", { class: "card" }, createElement("dt", {}, label), definition);
}

/**
 * Creates one bar for the session's value and one per baseline, sorted best first. Bar lengths are min-max normalized;
 * entries without a value come last and have no bar.
 * @param {Session} session
 * @param {Baselines | undefined} baselines
 * @param {ObjectiveSense | undefined} sense
 */
export function createComparisonBars(session, baselines, sense) {
  const sign = sense === "cost" ? -1 : 1;
  const sessionEntry = session.result
    ? { label: "Learned", value: getResultValue(session), description: "This session's policy" }
    : { label: "Learning", value: session.progress.estimate, description: "Online estimate" };
  const baselineEntries = BASELINES.map(({ key, label, color, description }) => {
    const { value, proven } = baselines?.[key] ?? {};
    const suffix = proven === false ? "; not proven optimal" : "";
    return { label, color, value, description: baselines?.reasons?.[key] ?? description + suffix };
  });
  const entries = [{ ...sessionEntry, color: "accent" }, ...baselineEntries];
  const scores = entries.flatMap(({ value }) => (value === undefined ? [] : sign * value));
  const [minScore, maxScore] = [Math.min(...scores), Math.max(...scores)];
  /** @param {number | undefined} value */
  const normalizeValue = (value) => (value === undefined ? -1 : (sign * value - minScore) / (maxScore - minScore) || 0);
  return entries
    .sort((a, b) => normalizeValue(b.value) - normalizeValue(a.value))
    .map(({ label, color, value, description }) =>
      createElement(
        "li",
        { class: color, style: `--bar-color: var(--${color}); --fraction: ${normalizeValue(value)}` },
        createElement("span", {}, label),
        createElement("b", {}, formatNumber(value)),
        value !== undefined && createElement("i"),
        createElement("small", {}, description),
      ),
    );
}
