// Derived properties and labels of a session, shared by the views.
import { fetchJson } from "../api/client.js";
import { formatNumber, formatQuantity, joinLabels } from "../ui/format.js";

/** @import { Model, Objective, ObjectiveSense, Session, SessionRequest, Status } from "../types.js" */

/** @typedef {{ name: string, sense?: ObjectiveSense }} ProblemInfo */

/** The `PolicyValue` field and the label of each objective. */
const OBJECTIVES = /** @type {const} */ ({
  average: { field: "averageReward", labelTemplate: "Average {sense} per step" },
  discounted: { field: "discountedReturn", labelTemplate: "Discounted {sense}" },
  total: { field: "totalReturn", labelTemplate: "Total {sense} per episode" },
});

/** @type {Map<string, Model>} */
const modelCache = new Map();

/**
 * Returns the display name and objective sense of a session's problem. Only a stored model needs a request.
 * @param {SessionRequest} request
 * @param {AbortSignal} signal
 * @returns {Promise<ProblemInfo>}
 */
export async function fetchProblemInfo(request, signal) {
  const { problem, modelId, model, live } = request;
  if (problem) {
    return { name: problem, sense: "reward" };
  }
  if (isLive(request)) {
    return { name: "live", sense: live && (live.values ?? "reward") };
  }
  if (!modelId) {
    return { name: "inline model", sense: model && (model.values ?? (model.costs ? "cost" : "reward")) };
  }
  /** @type {Model} */
  const storedModel = modelCache.get(modelId) ?? (await fetchJson(`models/${modelId}`, signal));
  modelCache.set(modelId, storedModel);
  return { name: storedModel.name ?? `model ${modelId}`, sense: storedModel.values };
}

/**
 * @param {Session} session
 * @param {ProblemInfo} problemInfo
 */
export function getSessionTitle({ request }, problemInfo) {
  return request.name?.trim() || problemInfo.name;
}

/**
 * Formats the algorithm and the memory size, for example "exact · 2 nodes".
 * @param {SessionRequest} request
 */
export function formatAlgorithm({ algorithm, memory }) {
  const { nodes, window } = memory ?? {};
  return joinLabels(
    algorithm,
    nodes !== undefined && formatQuantity(nodes, "node"),
    window !== undefined && `window ${window}`,
  );
}

/**
 * Returns undefined unless the seed is a safe integer, because JSON parsing rounds larger 64-bit values.
 * @param {SessionRequest} request
 */
export function formatSeed({ seed }) {
  return Number.isSafeInteger(seed) ? `seed ${seed}` : undefined;
}

/**
 * Names the optimized quantity, for example "Average cost per step".
 * @param {Objective | undefined} objective
 * @param {ObjectiveSense | undefined} sense
 */
export function formatValueLabel(objective, sense) {
  return OBJECTIVES[objective ?? "average"].labelTemplate.replace("{sense}", sense ?? "value");
}

/**
 * Returns the final policy's value under the session's objective, or undefined if there is none.
 * @param {Session} session
 */
export function getResultValue({ request, result }) {
  return result?.value[OBJECTIVES[request.objective ?? "average"].field] ?? undefined;
}

/**
 * Formats the final value, or the online estimate with a "≈" prefix if the session has no result.
 * @param {Session} session
 */
export function formatCurrentValue(session) {
  const { estimate } = session.progress;
  return session.result || estimate === undefined
    ? formatNumber(getResultValue(session))
    : `≈ ${formatNumber(estimate)}`;
}

/** @param {{ status: Status }} resource a session or an experiment */
export function isTerminal({ status }) {
  return status === "finished" || status === "failed";
}

/**
 * Tests `discount` because list responses and events omit `live` and `model`. The service sets `discount` for every
 * session that is not live.
 * @param {SessionRequest} request
 */
export function isLive({ discount }) {
  return discount === undefined;
}

/**
 * Returns the used fraction of the budget, in [0, 1], or undefined for a terminal or live session.
 * @param {Session} session
 */
export function getBudgetFraction(session) {
  return isTerminal(session) || isLive(session.request) ? undefined : session.progress.fraction;
}
