// Converts chart lines to uPlot data and options.
import { createElement } from "../ui/dom.js";

/** @import uPlot from "../../webjars/uplot/dist/uPlot.esm.js" */
/** @import { Line } from "./lines.js" */

/**
 * Aligns the lines on the union of their step counts, with null where a line has no point.
 * @param {Line[]} lines
 * @param {boolean} isLogScale excludes step 0 if true
 * @returns {uPlot.AlignedData}
 */
export function toAlignedData(lines, isLogScale) {
  const stepCounts = lines.flatMap(({ points = [] }) => points.map(([steps]) => steps));
  const xValues = [...new Set([0, ...stepCounts])].filter((x) => x > 0 || !isLogScale).sort((a, b) => a - b);
  const yColumns = lines.map(({ points, constantValue }) => {
    const valuesBySteps = new Map(points);
    return xValues.map((x) => constantValue ?? valuesBySteps.get(x) ?? null);
  });
  return [xValues, ...yColumns];
}

/**
 * @param {Line} line
 * @returns {uPlot.Series}
 */
export function toSeriesOptions({ color, constantValue, isScatter }) {
  const stroke = createColorResolver(color);
  if (isScatter) {
    return { stroke, paths: () => null, points: { show: true, size: 3, width: 0, fill: stroke } };
  }
  if (constantValue !== undefined) {
    return { stroke, width: 1.25, dash: [6 * devicePixelRatio, 4 * devicePixelRatio], points: { show: false } };
  }
  // A single point has no line segment, so markers are shown while there are at most two x values, including step 0.
  return { stroke, width: 2.25, spanGaps: true, points: { show: (plot) => plot.data[0].length <= 2, fill: stroke } };
}

/**
 * @param {(value: number) => string} formatTick
 * @returns {uPlot.Axis.Values}
 */
export function createTickFormatter(formatTick) {
  return (_, values) => values.map((value) => (value === null ? "" : formatTick(value)));
}

/**
 * Returns a callback that resolves a theme color on each redraw, because a canvas cannot use CSS custom properties.
 * @param {string} colorName a custom property of theme.css, without the leading `--`
 */
export function createColorResolver(colorName) {
  return () => {
    const probe = document.body.appendChild(createElement("i", { style: `color: var(--${colorName})` }));
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  };
}
