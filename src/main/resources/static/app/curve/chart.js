// A uPlot line chart with the step count on the x axis.
import uPlot from "../../webjars/uplot/dist/uPlot.esm.js";
import { createCard } from "../ui/components.js";
import { createElement, setChildren } from "../ui/dom.js";
import { formatCount, formatNumber } from "../ui/format.js";
import { themeEvents } from "../ui/theme.js";
import { createLegendEntry } from "./legend.js";
import { createColorResolver, createTickFormatter, toAlignedData, toSeriesOptions } from "./series.js";

/** @import { Line } from "./lines.js" */

/**
 * @param {string} title
 * @param {AbortSignal} signal destroys the chart when aborted
 */
export function createChart(title, signal) {
  const container = createElement("div", {
    class: "chart",
    role: "img",
    "aria-label": `${title}; the legend lists the latest values`,
  });
  const legend = createElement("div", { class: "legend" });
  const logScaleCheckbox = createElement("input", { type: "checkbox", onchange: () => renderPlot() });
  const cursorLabel = createElement("span", { class: "hint" });
  const logScaleLabel = createElement("label", { class: "checkbox-label" }, logScaleCheckbox, "Log steps");
  const element = createCard(
    title,
    createElement("div", { class: "row" }, cursorLabel, logScaleLabel),
    container,
    legend,
  );
  /** @type {Line[]} */
  let lines = [];
  /** @type {ReturnType<typeof createLegendEntry>[]} */
  let legendEntries = [];
  /** @type {uPlot | undefined} */
  let plot;
  let renderedLayoutKey = "";
  let yAxisLabel = "";
  let isZoomed = false;
  /** @type {Set<string>} labels of the lines that are unchecked in the legend */
  const hiddenLabels = new Set();

  /** Recreates the plot if its x scale, y axis label or set of lines changed; otherwise replaces only its data. */
  function renderPlot() {
    if (!container.clientWidth) {
      return;
    }
    const layoutKey = JSON.stringify([logScaleCheckbox.checked, yAxisLabel, lines.map(({ label }) => label)]);
    const data = toAlignedData(lines, logScaleCheckbox.checked);
    if (plot && layoutKey === renderedLayoutKey) {
      plot.setData(data, !isZoomed);
      plot.redraw(isZoomed);
    } else {
      renderedLayoutKey = layoutKey;
      isZoomed = false;
      legendEntries = lines.map((line, index) =>
        createLegendEntry(line, !hiddenLabels.has(line.label), (isVisible) => setLineVisible(line, index, isVisible)),
      );
      setChildren(
        legend,
        legendEntries.map((entry) => entry.element),
      );
      plot?.destroy();
      plot = new uPlot(buildOptions(), data, container);
    }
    updateLegendValues();
  }

  /**
   * @param {Line} line
   * @param {number} index in `lines`; uPlot's series 0 is the x axis
   * @param {boolean} isVisible
   */
  function setLineVisible({ label }, index, isVisible) {
    hiddenLabels[isVisible ? "delete" : "add"](label);
    plot?.setSeries(index + 1, { show: isVisible });
  }

  /** Shows each line's last value at or before the cursor, or its latest value if there is no cursor. */
  function updateLegendValues() {
    const cursorIndex = plot?.cursor.idx;
    const cursorSteps = typeof cursorIndex === "number" ? plot?.data[0][cursorIndex] : undefined;
    cursorLabel.textContent = cursorSteps === undefined ? "" : `at ${formatCount(cursorSteps)} steps`;
    lines.forEach(({ constantValue, points }, index) => {
      legendEntries[index]?.setValue(
        constantValue ?? points?.findLast(([steps]) => steps <= (cursorSteps ?? Infinity))?.[1],
      );
    });
  }

  /** @returns {uPlot.Options} */
  function buildOptions() {
    const font = `12px ${getComputedStyle(container).fontFamily}`;
    const grid = { stroke: createColorResolver("border"), width: 1 };
    const axis = { font, labelFont: font, stroke: createColorResolver("muted"), ticks: { show: false }, grid };
    return {
      ...measureContainer(),
      legend: { show: false },
      cursor: { y: false, points: { show: false } },
      // uPlot's distribution codes: 1 is linear, 3 is logarithmic.
      scales: { x: { time: false, distr: logScaleCheckbox.checked ? 3 : 1 } },
      axes: [
        { ...axis, label: "Steps", labelSize: 16, size: 28, space: 70, values: createTickFormatter(formatCount) },
        { ...axis, label: yAxisLabel, labelSize: 18, size: 58, values: createTickFormatter(formatNumber) },
      ],
      series: [{}, ...lines.map((line) => ({ ...toSeriesOptions(line), show: !hiddenLabels.has(line.label) }))],
      hooks: { setCursor: [updateLegendValues], setSelect: [() => (isZoomed = true)] },
    };
  }

  const measureContainer = () => ({ width: container.clientWidth, height: container.clientHeight });
  const resizeObserver = new ResizeObserver(() => (plot ? plot.setSize(measureContainer()) : renderPlot()));
  resizeObserver.observe(container);
  container.addEventListener("dblclick", () => (isZoomed = false));
  themeEvents.addEventListener("change", () => plot?.redraw(), { signal });
  signal.addEventListener("abort", () => {
    resizeObserver.disconnect();
    plot?.destroy();
  });

  return {
    element,
    /**
     * @param {Line[]} newLines lines without data are omitted
     * @param {string} newYAxisLabel
     */
    setLines(newLines, newYAxisLabel) {
      lines = newLines.filter((line) => line.constantValue !== undefined || line.points?.length);
      yAxisLabel = newYAxisLabel;
      renderPlot();
    },
  };
}
