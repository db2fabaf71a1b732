import { createElement } from "../ui/dom.js";
import { formatNumber } from "../ui/format.js";

/** @import { Line } from "./lines.js" */

/**
 * Creates a checkbox with a line's label and value. uPlot's built-in legend is not keyboard accessible.
 * @param {Line} line
 * @param {boolean} checked
 * @param {(isVisible: boolean) => void} onToggle
 */
export function createLegendEntry({ label, color, constantValue, isScatter }, checked, onToggle) {
  const checkbox = createElement("input", {
    type: "checkbox",
    class: "visually-hidden",
    checked,
    onchange: () => onToggle(checkbox.checked),
  });
  const swatch = createElement("i", {
    class: isScatter ? "dotted" : constantValue !== undefined && "dashed",
    style: `color: var(--${color})`,
  });
  const valueLabel = createElement("b");
  return {
    element: createElement("label", {}, checkbox, swatch, createElement("span", {}, label), valueLabel),
    /** @param {number | undefined} value */
    setValue: (value) => (valueLabel.textContent = formatNumber(value)),
  };
}
