// Draws a memoryless policy on the built-in grid-world problem, with one arrow per cell and action.
import { createElement, createSvgElement } from "../ui/dom.js";
import { formatPercent } from "../ui/format.js";
import { computeMarginal } from "./policy-rows.js";

/** @import { PolicyRow } from "./policy-rows.js" */

/** Rows from north to south. "." is a free cell, "#" is a wall, and a number is an exit's reward. */
const GRID = [
  [".", ".", ".", "+1"],
  [".", "#", ".", "−1"],
  [".", ".", ".", "."],
];
const DEGREES_BY_ACTION = { north: 0, east: 90, south: 180, west: 270 };
const ARROW_PATH = "M-4.5 0V-20H-13L0-39L13-20H4.5V0Z";
/** In SVG user units. */
const CELL_SIZE = 100;

/** @param {"learned" | "deterministic"} policyType also the CSS class that sets the arrow color */
export function createGridWorld(policyType) {
  const cells = GRID.flatMap((gridRow, y) => gridRow.map((symbol, x) => createGridCell(symbol, x, y)));
  const diagram = createSvgElement(
    "svg",
    {
      viewBox: `0 0 ${4 * CELL_SIZE} ${3 * CELL_SIZE}`,
      role: "img",
      "aria-label": `The ${policyType} policy on the grid`,
    },
    cells.map(({ element }) => element),
  );
  const caption = createElement("figcaption");
  return {
    element: createElement("figure", { class: `grid-world ${policyType}` }, diagram, caption),
    /**
     * @param {PolicyRow[]} rows of a memoryless policy
     * @param {string} title
     */
    renderPolicy(rows, title) {
      caption.textContent = title;
      cells.forEach(({ updateArrows }) => updateArrows?.(rows));
    },
  };
}

/**
 * @param {string} symbol an entry of `GRID`
 * @param {number} x the column index
 * @param {number} y the row index
 * @returns {{ element: SVGElement, updateArrows?: (rows: PolicyRow[]) => void }}
 */
function createGridCell(symbol, x, y) {
  const cellType = { ".": "free", "#": "wall", "+1": "goal" }[symbol] ?? "penalty";
  const element = createSvgElement(
    "g",
    { class: cellType, transform: `translate(${(x + 0.5) * CELL_SIZE} ${(y + 0.5) * CELL_SIZE})` },
    createSvgElement("rect", { x: -48, y: -48, width: 96, height: 96, rx: 8 }),
    symbol.length > 1 && createSvgElement("text", {}, symbol),
  );
  if (cellType !== "free") {
    return { element };
  }
  const observation = getObservation(x, y);
  const tooltip = createSvgElement("title");
  const arrows = Object.entries(DEGREES_BY_ACTION).map(([action, degrees]) => ({
    action,
    arrow: createSvgElement("path", { d: ARROW_PATH, style: `rotate: ${degrees}deg` }),
  }));
  element.append(tooltip, ...arrows.map(({ arrow }) => arrow), createSvgElement("circle", { r: 5.5 }));
  return {
    element,
    updateArrows(rows) {
      const matchingRows = rows.filter(({ observations }) => observations[0] === observation);
      const probabilities = computeMarginal(matchingRows, "action");
      const labels = [...probabilities].map(([action, probability]) => `${action} ${formatPercent(probability)}`);
      tooltip.textContent = `${observation}: ${labels.join(", ")}`;
      // Scaling by the square root makes the arrow's area proportional to the probability.
      arrows.forEach(({ action, arrow }) => (arrow.style.scale = `${Math.sqrt(probabilities.get(action) ?? 0)}`));
    },
  };
}

/**
 * Returns the observation of a free cell. The grid boundary counts as a wall.
 * @param {number} x the column index
 * @param {number} y the row index
 */
function getObservation(x, y) {
  const [hasWestWall, hasEastWall] = [x - 1, x + 1].map((neighborX) => (GRID[y]?.[neighborX] ?? "#") === "#");
  if (hasWestWall) {
    return hasEastWall ? "both-walls" : "wall-west";
  }
  return hasEastWall ? "wall-east" : "no-wall";
}
