// A session's policy: the heat map, plus the controller graph or the grid-world diagram where one applies.
import { getResultValue } from "../sessions/session-properties.js";
import { createCard } from "../ui/components.js";
import { createElement, setChildren } from "../ui/dom.js";
import { createDownloadButtons } from "../ui/downloads.js";
import { formatNumber, formatPercent, joinLabels } from "../ui/format.js";
import { createControllerGraph, MAX_NODES, MIN_EDGE_PROBABILITY } from "./controller-graph.js";
import { createGridWorld } from "./grid-world.js";
import { createHeatMap } from "./heat-map.js";
import { buildPolicyRows } from "./policy-rows.js";

/** @import { Baseline, Policy, QValues, Session } from "../types.js" */

const GRID_HINT =
  "Arrow area is proportional to probability. Cells with the same west and east walls share an observation.";
const GRAPH_HINT =
  `Edge labels are "observation: action". Node 0 is the initial node. Hover over a node to highlight its edges. ` +
  `Transitions below ${formatPercent(MIN_EDGE_PROBABILITY)}, unreachable nodes and nodes after the first ` +
  `${MAX_NODES} are omitted.`;

/** @param {string} sessionId */
export function createPolicyPanel(sessionId) {
  const downloads = ["json", "csv", "dot"].map((format) => ({
    label: format.toUpperCase(),
    path: `sessions/${sessionId}/policy?format=${format}`,
    fileName: `policy-${sessionId}.${format}`,
  }));
  const heatMap = createHeatMap(createDownloadButtons(downloads));
  const learnedGrid = createGridWorld("learned");
  const deterministicGrid = createGridWorld("deterministic");
  const grids = createElement("div", { class: "grids" }, learnedGrid.element, deterministicGrid.element);
  const gridCard = createCard("Grid world", null, grids, createElement("p", { class: "hint" }, GRID_HINT));
  const graphContainer = createElement("div", { class: "scroll-x" });
  const graphCard = createCard("Controller", null, graphContainer, createElement("p", { class: "hint" }, GRAPH_HINT));
  const element = createElement("div", { class: "policy" });
  return {
    element,
    /**
     * @param {Session} session
     * @param {Policy} policy
     * @param {QValues} qValues
     * @param {Baseline | null | undefined} deterministicBaseline
     */
    renderPolicy(session, policy, qValues, deterministicBaseline) {
      const rows = buildPolicyRows(policy, qValues, session.request.algorithm !== "exact");
      const deterministicRows = buildPolicyRows(deterministicBaseline?.policy ?? {});
      const hasGridDiagram = session.request.problem === "grid-world" && policy.probabilities !== undefined;
      heatMap.setRows(rows, deterministicRows);
      if (hasGridDiagram) {
        learnedGrid.renderPolicy(rows, joinLabels("Learned", session.result && formatNumber(getResultValue(session))));
        deterministicGrid.renderPolicy(
          deterministicRows,
          joinLabels("Best deterministic", formatNumber(deterministicBaseline?.value)),
        );
        deterministicGrid.element.hidden = deterministicRows.length === 0;
      } else if (policy.controller) {
        setChildren(graphContainer, createControllerGraph(rows));
      }
      setChildren(element, policy.controller && graphCard, heatMap.element, hasGridDiagram && gridCard);
    },
  };
}
