// Converts learning curves and baselines to chart lines.

/** @import { BaselineName, Baselines, CurvePoint } from "../types.js" */

/**
 * @typedef {object} Line
 * @property {string} label
 * @property {string} color a custom property of theme.css, without the leading `--`
 * @property {[steps: number, value: number][]} [points]
 * @property {number} [constantValue] replaces `points` with a dashed horizontal line
 * @property {boolean} [isScatter] draws `points` as unconnected markers
 */

const MIN_EXACT_FRACTION = 0.8;

/** @type {{ key: BaselineName, label: string, color: string, description: string }[]} */
export const BASELINES = [
  { key: "uniform", label: "Uniform", color: "muted", description: "Uniform random policy" },
  { key: "bestDeterministic", label: "Best deterministic", color: "blue", description: "Deterministic, memoryless" },
  { key: "bestMemoryless", label: "Best memoryless", color: "violet", description: "Stochastic, from a short search" },
  { key: "fullyObserved", label: "Fully observed", color: "green", description: "MDP optimum; bounds every policy" },
];

/**
 * Returns `[steps, point[field]]` for each point that has `field`.
 * @param {CurvePoint[]} points
 * @param {"estimate" | "value"} field
 * @returns {[number, number][]}
 */
export function extractPoints(points, field) {
  return points.flatMap((point) => (point[field] === undefined ? [] : [[point.steps, point[field]]]));
}

/**
 * Tests whether enough points have an exact value to plot as a line. The service skips expensive exact evaluations.
 * @param {CurvePoint[]} points
 */
export function hasDenseExactValues(points) {
  return extractPoints(points, "value").length >= MIN_EXACT_FRACTION * points.length;
}

/**
 * @param {CurvePoint[]} points
 * @returns {Line[]}
 */
export function buildLearningLines(points) {
  return [
    { label: "Estimate", color: "accent", points: extractPoints(points, "estimate") },
    { label: "Exact value", color: "accent-strong", points: extractPoints(points, "value"), isScatter: true },
  ];
}

/**
 * Omits `bestMemoryless`, whose line would usually overlap the learning curve.
 * @param {Baselines | undefined} baselines
 * @returns {Line[]}
 */
export function buildBaselineLines(baselines) {
  return BASELINES.filter(({ key }) => key !== "bestMemoryless").map(({ key, label, color }) => ({
    label,
    color,
    constantValue: baselines?.[key]?.value,
  }));
}
