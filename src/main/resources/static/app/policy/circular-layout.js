// Graph layout with the nodes on an ellipse centered on the origin. Lengths are in SVG user units; y points down.

/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} EdgeGeometry
 * @property {string} path SVG path data
 * @property {string} arrowheadTransform SVG transform for an arrowhead with its tip at the origin, pointing along +x
 * @property {[Point, ...Point[]]} labelCandidates label centers in order of preference
 */

export const LAYOUT_RADII = { x: 260, y: 160 };
export const NODE_RADIUS = 20;
const ARROWHEAD_LENGTH = 8;
const CONTROL_POINT_OFFSET = 64;

/** @param {number} turns the angle in [0, 1), clockwise from the leftmost point */
export function computeNodePosition(turns) {
  const radians = 2 * Math.PI * turns;
  return { x: -LAYOUT_RADII.x * Math.cos(radians), y: -LAYOUT_RADII.y * Math.sin(radians) };
}

/**
 * Routes an edge as a quadratic Bézier curve offset to the left, so that it does not overlap the reverse edge.
 * @param {Point} from
 * @param {Point} to
 * @returns {EdgeGeometry}
 */
export function routeEdge(from, to) {
  const midpoint = interpolatePoint(from, to, 0.5);
  const pointOnNormal = { x: midpoint.x + (to.y - from.y), y: midpoint.y - (to.x - from.x) };
  const control = movePoint(midpoint, pointOnNormal, CONTROL_POINT_OFFSET);
  const start = movePoint(from, control, NODE_RADIUS);
  const tip = movePoint(to, control, NODE_RADIUS + 2);
  const end = movePoint(tip, control, ARROWHEAD_LENGTH);
  /** @param {number} t the curve parameter in [0, 1], for de Casteljau's algorithm */
  const evaluateCurve = (t) =>
    interpolatePoint(interpolatePoint(start, control, t), interpolatePoint(control, tip, t), t);
  return {
    path: `M${formatPoint(start)} Q${formatPoint(control)} ${formatPoint(end)}`,
    arrowheadTransform: buildArrowheadTransform(control, tip),
    labelCandidates: [evaluateCurve(0.5), ...[0.38, 0.62, 0.27, 0.73, 0.17, 0.83].map(evaluateCurve)],
  };
}

/**
 * Routes a self-loop as a cubic Bézier curve: below a node in the ellipse's lower half, otherwise above it.
 * @param {Point} node
 * @returns {EdgeGeometry}
 */
export function routeSelfLoop(node) {
  const ySign = node.y < 1 ? -1 : 1;
  const startControl = { x: node.x - 42, y: node.y + 72 * ySign };
  const endControl = { x: node.x + 42, y: startControl.y };
  const start = movePoint(node, startControl, NODE_RADIUS);
  const tip = movePoint(node, endControl, NODE_RADIUS + 2);
  const end = movePoint(tip, endControl, ARROWHEAD_LENGTH);
  return {
    path: `M${formatPoint(start)} C${formatPoint(startControl)} ${formatPoint(endControl)} ${formatPoint(end)}`,
    arrowheadTransform: buildArrowheadTransform(endControl, tip),
    labelCandidates: [{ x: node.x, y: node.y + 86 * ySign }],
  };
}

/**
 * Returns a greedy label placer. It picks the first candidate whose bounding box overlaps no earlier label, or the
 * first candidate if all overlap.
 */
export function createLabelPlacer() {
  /** @type {(Point & { width: number, height: number })[]} */
  const occupiedBoxes = [];
  /**
   * @param {EdgeGeometry["labelCandidates"]} candidates
   * @param {number} width
   * @param {number} height
   */
  return (candidates, width, height) => {
    /** @param {Point} center */
    const isUnoccupied = ({ x, y }) =>
      occupiedBoxes.every(
        (box) => 2 * Math.abs(box.x - x) > box.width + width || 2 * Math.abs(box.y - y) > box.height + height,
      );
    const position = candidates.find(isUnoccupied) ?? candidates[0];
    occupiedBoxes.push({ ...position, width, height });
    return position;
  };
}

/**
 * @param {Point} from
 * @param {Point} tip
 */
function buildArrowheadTransform(from, tip) {
  const degrees = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
  return `translate(${formatPoint(tip)}) rotate(${degrees})`;
}

/**
 * Returns the point at `distance` from `from` in the direction of `to`.
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
function movePoint(from, to, distance) {
  return interpolatePoint(from, to, distance / Math.hypot(to.x - from.x, to.y - from.y));
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} t 0 returns `from` and 1 returns `to`
 */
function interpolatePoint(from, to, t) {
  return { x: from.x + t * (to.x - from.x), y: from.y + t * (to.y - from.y) };
}

/** @param {Point} point */
function formatPoint({ x, y }) {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}
