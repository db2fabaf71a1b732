// Draws a finite-state controller as a directed graph with a circular layout.
import { createSvgElement } from "../ui/dom.js";
import { formatPercent, truncateText } from "../ui/format.js";
import {
  computeNodePosition,
  createLabelPlacer,
  LAYOUT_RADII,
  NODE_RADIUS,
  routeEdge,
  routeSelfLoop,
} from "./circular-layout.js";

/** @import { EdgeGeometry } from "./circular-layout.js" */
/** @import { PolicyRow } from "./policy-rows.js" */

/**
 * @typedef {object} Edge
 * @property {number} from
 * @property {number} to
 * @property {number} maxProbability over the edge's observation-action pairs
 * @property {string[]} labels one per observation-action pair
 */

export const MIN_EDGE_PROBABILITY = 0.1;
export const MAX_NODES = 16;
/** With more edges, labels are shown only for the hovered or focused node. */
const MAX_LABELED_EDGES = 16;
const MAX_LABEL_LINES = 3;
const MAX_NAME_LENGTH = 16;
/** Approximate size of a label character, in SVG user units. */
const GLYPH_SIZE = { width: 7, height: 17 };

/** @param {PolicyRow[]} rows */
export function createControllerGraph(rows) {
  const edgesByNode = Map.groupBy(collectEdges(rows), ({ from }) => from);
  const nodes = findReachableNodes(edgesByNode);
  const positions = new Map(nodes.map((node, index) => [node, computeNodePosition(index / nodes.length)]));
  const edges = nodes.flatMap((node) => edgesByNode.get(node) ?? []);
  const placeLabel = createLabelPlacer();
  const nodeGroups = [...positions].map(([node, position]) => {
    const edgeElements = edgesByNode.get(node)?.map((edge) => {
      const target = positions.get(edge.to);
      return (
        target && createEdge(edge, edge.to === node ? routeSelfLoop(position) : routeEdge(position, target), placeLabel)
      );
    });
    const nodeElement = createSvgElement(
      "g",
      { class: node === 0 ? "node initial" : "node", transform: `translate(${position.x} ${position.y})` },
      createSvgElement("circle", { r: NODE_RADIUS }),
      createSvgElement("text", {}, `${node}`),
    );
    return createSvgElement(
      "g",
      { class: "node-group", tabindex: 0, "aria-label": `Node ${node}` },
      edgeElements,
      nodeElement,
    );
  });
  const hasSelfLoop = edges.some(({ from, to }) => from === to);
  const halfHeight = (nodes.length > 2 ? LAYOUT_RADII.y : 0) + (hasSelfLoop || nodes.length <= 2 ? 110 : 40);
  const attributes = {
    class: edges.length > MAX_LABELED_EDGES ? "controller dense" : "controller",
    viewBox: `-360 ${-halfHeight} 720 ${2 * halfHeight}`,
    role: "group",
    "aria-label": "Controller graph",
  };
  return createSvgElement("svg", attributes, nodeGroups);
}

/**
 * Merges the transitions of at least `MIN_EDGE_PROBABILITY` into one edge per ordered node pair. Skips unvisited rows
 * unless all rows are unvisited.
 * @param {PolicyRow[]} rows
 */
function collectEdges(rows) {
  const visitedRows = rows.filter(({ isUnvisited }) => !isUnvisited);
  /** @type {Map<string, Edge>} */
  const edges = new Map();
  for (const { node: from = 0, observations, choices } of visitedRows.length > 0 ? visitedRows : rows) {
    const observationLabel = truncateText(observations.join(), MAX_NAME_LENGTH);
    const transitions = choices.filter(({ probability }) => probability >= MIN_EDGE_PROBABILITY);
    for (const { action, next: to = 0, probability } of transitions) {
      const edge = edges.get(`${from} ${to}`) ?? { from, to, maxProbability: probability, labels: [] };
      const probabilitySuffix = probability < 0.995 ? ` ${formatPercent(probability)}` : "";
      edge.labels.push(`${observationLabel}: ${truncateText(action, MAX_NAME_LENGTH)}${probabilitySuffix}`);
      edge.maxProbability = Math.max(edge.maxProbability, probability);
      edges.set(`${from} ${to}`, edge);
    }
  }
  return edges.values();
}

/**
 * Returns up to `MAX_NODES` nodes in depth-first preorder from node 0, which tends to make successors adjacent in the
 * layout.
 * @param {Map<number, Edge[]>} edgesByNode
 */
function findReachableNodes(edgesByNode) {
  /** @type {Set<number>} */
  const visited = new Set();
  /** @param {number} node */
  function visitNode(node) {
    if (!visited.has(node) && visited.size < MAX_NODES) {
      visited.add(node);
      edgesByNode.get(node)?.forEach(({ to }) => visitNode(to));
    }
  }
  // Node 0 has no edges if its only reachable row is a start row that cannot affect the value.
  visitNode(edgesByNode.keys().next().value ?? 0);
  return [...visited];
}

/**
 * @param {Edge} edge
 * @param {EdgeGeometry} geometry
 * @param {ReturnType<typeof createLabelPlacer>} placeLabel
 */
function createEdge({ from, to, maxProbability, labels }, { path, arrowheadTransform, labelCandidates }, placeLabel) {
  const overflowLine = `and ${labels.length - MAX_LABEL_LINES + 1} more`;
  const lines = labels.length > MAX_LABEL_LINES ? [...labels.slice(0, MAX_LABEL_LINES - 1), overflowLine] : labels;
  const width = GLYPH_SIZE.width * Math.max(...lines.map(({ length }) => length));
  const { x, y } = placeLabel(labelCandidates, width, GLYPH_SIZE.height * lines.length);
  return createSvgElement(
    "g",
    { class: "edge" },
    createSvgElement("title", {}, [`Node ${from} to node ${to}`, ...labels].join("\n")),
    createSvgElement("path", { d: path, "stroke-width": 0.5 + 1.5 * maxProbability }),
    createSvgElement("polygon", { points: "0,0 -11,-5 -11,5", transform: arrowheadTransform }),
    lines.map((line, index) =>
      createSvgElement("text", { x, y: y + (index - (lines.length - 1) / 2) * GLYPH_SIZE.height }, line),
    ),
  );
}
