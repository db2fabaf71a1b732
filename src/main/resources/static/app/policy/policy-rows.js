// Normalizes memoryless, controller and window policies to one row per agent state, joined with the Q-table.

/** @import { JointAction, Policy, QEntry, QValues } from "../types.js" */

/**
 * @typedef {object} PolicyRow
 * @property {number} [node] present for controllers only
 * @property {string[]} observations oldest first
 * @property {JointAction[]} choices
 * @property {QEntry[]} qEntries
 * @property {number} visits
 * @property {boolean} isUnvisited whether the policy lists the row under `unvisited`
 */

/**
 * @param {Policy} policy
 * @param {QValues} [qValues]
 * @param {boolean} [hasVisits] false if the algorithm does not sample; every row then has 0 visits
 * @returns {PolicyRow[]}
 */
export function buildPolicyRows(policy, qValues, hasVisits) {
  const qEntriesByAgentState = new Map(
    qValues?.rows.map(({ node, history = [], observation, choices }) => [
      JSON.stringify([node, ...history, observation]),
      choices,
    ]),
  );
  const unvisitedNames = new Set(policy.unvisited);
  return normalizePolicy(policy).map((row) => {
    const qEntries = qEntriesByAgentState.get(JSON.stringify([row.node, ...row.observations])) ?? [];
    const name = `${row.node === undefined ? "" : `node ${row.node}, `}${row.observations.join(", ")}`;
    return { ...row, qEntries, visits: hasVisits ? sumVisits(qEntries) : 0, isUnvisited: unvisitedNames.has(name) };
  });
}

/**
 * @param {Policy} policy
 * @returns {Pick<PolicyRow, "node" | "observations" | "choices">[]}
 */
function normalizePolicy({ probabilities = {}, controller, window }) {
  if (controller) {
    return controller.rules.map(({ node, observation, choices }) => ({ node, observations: [observation], choices }));
  }
  if (window) {
    return window.rules.map((row) => ({ observations: row.observations, choices: toJointActions(row.probabilities) }));
  }
  return Object.entries(probabilities).map(([observation, distribution]) => ({
    observations: [observation],
    choices: toJointActions(distribution),
  }));
}

/** @param {Record<string, number>} probabilitiesByAction */
function toJointActions(probabilitiesByAction) {
  return Object.entries(probabilitiesByAction).map(([action, probability]) => ({ action, probability }));
}

/**
 * Sums the probabilities in `rows` by action or by next node. The result is not normalized.
 * @param {PolicyRow[]} rows
 * @param {"action" | "next"} field
 */
export function computeMarginal(rows, field) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const jointAction of rows.flatMap(({ choices }) => choices)) {
    if (jointAction[field] !== undefined) {
      const name = String(jointAction[field]);
      totals.set(name, (totals.get(name) ?? 0) + jointAction.probability);
    }
  }
  return totals;
}

/** @param {PolicyRow} row */
export function formatRowLabel({ node, observations }) {
  return `${node === undefined ? "" : `${node} · `}${observations.join(" › ")}`;
}

/** @param {QEntry[]} qEntries */
export function sumVisits(qEntries) {
  return qEntries.reduce((total, { visits }) => total + visits, 0);
}
