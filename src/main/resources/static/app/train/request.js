// Converts between the training form's fields and the body of POST /sessions.

/** @import { Objective, SessionRequest } from "../types.js" */

/**
 * Settings that make convergence slow enough to watch; with the defaults, a built-in problem converges before the first
 * render. `learningRate * steps` is about the minimum that reaches the best policy. `seconds` bounds the run time on
 * slow machines.
 */
const SLOW_MOTION = { steps: 800_000_000, seconds: 20, restarts: 1, learningRate: 0.00025 };

/**
 * Tests for memoryless jsj on a built-in problem, where one restart with a low learning rate still finds a good policy.
 * @param {FormData} formData
 */
export function supportsSlowMotion(formData) {
  const isBuiltIn = String(formData.get("source")).startsWith("problem:");
  return isBuiltIn && formData.get("algorithm") === "jsj" && formData.get("memory") === "none";
}

/**
 * @param {FormData} formData
 * @returns {SessionRequest}
 * @throws {SyntaxError} if `problemParameters` or `parameters` is not a JSON object
 */
export function buildSessionRequest(formData) {
  /** @param {string} name */
  const getText = (name) => String(formData.get(name) ?? "").trim() || undefined;
  /** @param {string} name */
  const getNumber = (name) => (getText(name) ? Number(getText(name)) : undefined);
  // The source is "problem:<name>" or "modelId:<id>".
  const [sourceField = "", sourceValue] = String(getText("source")).split(":");
  const memoryType = getText("memory") ?? "none";
  const request = {
    name: getText("name"),
    [sourceField]: sourceValue,
    problemParameters: parseJsonObject(getText("problemParameters"), "Problem parameters"),
    algorithm: getText("algorithm") === "jsj" ? undefined : getText("algorithm"),
    objective: /** @type {Objective | undefined} */ (getText("objective")),
    memory: memoryType === "none" ? undefined : { [memoryType]: getNumber("size") },
    steps: getNumber("steps"),
    seconds: getNumber("seconds"),
    restarts: getNumber("restarts"),
    parameters: parseJsonObject(getText("parameters"), "Algorithm parameters"),
    seed: getNumber("seed"),
  };
  if (getText("budget") !== "slow") {
    return request;
  }
  const { steps, seconds, restarts, learningRate } = SLOW_MOTION;
  return {
    ...request,
    name: request.name ?? `${sourceValue} in slow motion`,
    steps,
    seconds,
    restarts: request.restarts ?? restarts,
    parameters: { learningRate, ...request.parameters },
  };
}

/**
 * Builds the URL of the training form, prefilled with the problem, algorithm and memory of `request`.
 * @param {SessionRequest} request
 */
export function buildFormUrl({ problem, problemParameters, modelId, algorithm = "jsj", memory = {} }) {
  const [memoryType, memorySize] = Object.entries(memory)[0] ?? [];
  const query = new URLSearchParams({
    source: problem ? `problem:${problem}` : `modelId:${modelId}`,
    algorithm,
    budget: "auto",
    ...(memoryType && { memory: memoryType, size: `${memorySize}` }),
    ...(problemParameters !== undefined && { problemParameters: JSON.stringify(problemParameters) }),
  });
  return `#/?${query}`;
}

/**
 * @param {string | undefined} json
 * @param {string} fieldLabel names the field in the error message
 * @returns {object | undefined}
 */
function parseJsonObject(json, fieldLabel) {
  try {
    const parsed = json && JSON.parse(json);
    if (parsed === undefined || parsed?.constructor === Object) {
      return parsed;
    }
  } catch {
    // Replaced by the error below, which names the field.
  }
  throw new SyntaxError(`${fieldLabel} must be a JSON object, such as {"name": 1}.`);
}
