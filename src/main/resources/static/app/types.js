// Shared types. API types list only the fields that the page reads; see docs/api.md and docs/sessions.md.

/**
 * @typedef {object} RouteContext
 * @property {string} id the path parameter, or an empty string if the route has none
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal aborted on the next navigation
 */

/** @typedef {(context: RouteContext) => Promise<HTMLElement>} ViewFactory */

/**
 * @template T
 * @typedef {{ items: T[], total: number, nextOffset?: number }} Page
 */

/** @typedef {"average" | "discounted" | "total"} Objective */
/** @typedef {"queued" | "running" | "paused" | "finished" | "failed"} Status */
/** @typedef {"reward" | "cost"} ObjectiveSense */
/** @typedef {string[] | number} NamesOrCount */

/**
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} description
 * @property {Record<string, unknown>} parameters
 * @property {NamesOrCount} observations
 * @property {NamesOrCount} actions
 */

/**
 * @typedef {object} Model
 * @property {string} id
 * @property {string} [name]
 * @property {NamesOrCount} states
 * @property {NamesOrCount} observations
 * @property {NamesOrCount} actions
 * @property {ObjectiveSense} values
 * @property {string[]} warnings
 */

/**
 * @typedef {object} SessionRequest
 * @property {string} [name]
 * @property {string} [problem]
 * @property {unknown} [problemParameters]
 * @property {string} [modelId]
 * @property {{ values?: ObjectiveSense, costs?: unknown }} [model]
 * @property {{ values?: ObjectiveSense }} [live]
 * @property {string} [algorithm]
 * @property {Objective} [objective]
 * @property {number} [discount]
 * @property {number} [steps]
 * @property {number} [seconds]
 * @property {number} [restarts]
 * @property {{ nodes?: number, window?: number }} [memory]
 * @property {unknown} [parameters]
 * @property {number} [seed]
 */

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {Status} status
 * @property {string} createdAt
 * @property {string} [experimentId]
 * @property {string} [error]
 * @property {SessionRequest} request
 * @property {Progress} progress
 * @property {{ summary: string, stopReason: string, value: PolicyValue, baselines?: Baselines }} [result]
 */

/**
 * @typedef {object} Progress
 * @property {number} steps
 * @property {number} [fraction]
 * @property {number} [stepsPerSecond]
 * @property {number} [estimate]
 * @property {number} [standardError]
 * @property {number} [entropy]
 */

/**
 * @typedef {object} PolicyValue
 * @property {number | null} averageReward
 * @property {number | null} discountedReturn
 * @property {number | null} totalReturn
 * @property {"exact" | "estimated"} method
 * @property {number} [standardError]
 * @property {string} [note]
 */

/** @typedef {"uniform" | "bestDeterministic" | "bestMemoryless" | "fullyObserved"} BaselineName */
/** @typedef {{ value: number, policy?: Policy, proven?: boolean }} Baseline */
/** @typedef {Record<BaselineName, Baseline | null> & { reasons?: Record<string, string> }} Baselines */

/** @typedef {{ steps: number, estimate?: number, value?: number }} CurvePoint */
/** @typedef {{ status: Status, points: CurvePoint[] }} LearningCurve */

/** @typedef {{ action: string, next?: number, probability: number }} JointAction */

/**
 * @typedef {object} Policy
 * @property {number} [version]
 * @property {string[]} [unvisited]
 * @property {Record<string, Record<string, number>>} [probabilities]
 * @property {{ nodes: number, rules: { node: number, observation: string, choices: JointAction[] }[] }} [controller]
 * @property {{ rules: { observations: string[], probabilities: Record<string, number> }[] }} [window]
 */

/** @typedef {{ action: string, value?: number, visits: number }} QEntry */
/** @typedef {{ rows: { node?: number, history?: string[], observation: string, choices: QEntry[] }[] }} QValues */

/**
 * @typedef {object} Experiment
 * @property {string} id
 * @property {string} [name]
 * @property {Status} status
 * @property {string} createdAt
 * @property {Objective} objective
 * @property {Record<Status, number>} sessions
 * @property {ExperimentCell[]} cells absent from list responses
 */

/**
 * @typedef {object} ExperimentCell
 * @property {Record<string, unknown>} settings
 * @property {string[]} leftOut
 * @property {ObjectiveSense} values
 * @property {{ seed: number, sessionId: string, value?: number, error?: string }[]} runs
 * @property {CellStatistics} [statistics]
 */

/**
 * @typedef {object} CellStatistics
 * @property {number} count
 * @property {number} median
 * @property {number} lowerQuartile
 * @property {number} upperQuartile
 * @property {number} mean
 * @property {number} [standardError]
 * @property {number} best
 * @property {string} bestSessionId
 */

export {};
