import { fetchJson, postRequest, runWithRetry } from "../api/client.js";
import { subscribeToSession } from "../api/events.js";
import { createChart } from "../curve/chart.js";
import { BASELINES, buildBaselineLines, buildLearningLines } from "../curve/lines.js";
import { createPolicyPanel } from "../policy/policy-panel.js";
import { buildFormUrl } from "../train/request.js";
import { createCard, createStatusBadge, createViewHeader } from "../ui/components.js";
import { buildCurlCommand, createCommandCard } from "../ui/curl.js";
import { createElement, setChildren } from "../ui/dom.js";
import { formatTimestamp, joinLabels } from "../ui/format.js";
import { showError } from "../ui/notifications.js";
import { throttleTask } from "../ui/scheduling.js";
import { createLifecycleControls } from "./controls.js";
import { createComparisonBars, createMetricCards } from "./metrics.js";
import {
  fetchProblemInfo,
  formatAlgorithm,
  formatSeed,
  formatValueLabel,
  getBudgetFraction,
  getSessionTitle,
  isTerminal,
} from "./session-properties.js";

/** @import { Baselines, CurvePoint, LearningCurve, Policy, QValues, Session, ViewFactory } from "../types.js" */
/** @import { ProblemInfo } from "./session-properties.js" */

const MAX_COMMAND_LENGTH = 4000;

/** @type {ViewFactory} */
export async function createSessionView({ id, signal }) {
  const path = `sessions/${id}`;
  /** @type {Session} */
  let session = await fetchJson(path, signal);
  const { request } = session;
  const problemInfo = await fetchProblemInfo(request, signal);
  const title = getSessionTitle(session, problemInfo);
  const valueLabel = formatValueLabel(request.objective, problemInfo.sense);
  /** @type {Baselines | undefined} */
  let baselines = session.result?.baselines;
  /** @type {CurvePoint[]} the last checkpoint's learning curve, followed by the points from later events */
  let points = [];

  const redirectToList = () => location.replace("#/sessions");
  const listeners = { onChanged: handleSessionChange, onDeleted: redirectToList };
  const controls = createLifecycleControls(path, title, listeners, request);
  const statusRegion = createElement("span", { role: "status" });
  const progressBar = createElement("progress", { "aria-label": "Budget used" });
  const resultMessage = createElement("p");
  const evaluationNote = createElement("p", { class: "hint" });
  const metrics = createElement("dl", { class: "metrics" });
  const chart = createChart("Learning curve", signal);
  const comparison = createElement("ol", { class: "baseline-comparison" });
  const comparisonCard = createCard("Baselines", null, comparison);
  const policyPanel = createPolicyPanel(id);

  function renderSession() {
    if (statusRegion.textContent !== session.status) {
      setChildren(statusRegion, createStatusBadge(session.status));
    }
    controls.updateButtons(session);
    const budgetFraction = getBudgetFraction(session);
    progressBar.value = budgetFraction ?? 0;
    progressBar.hidden = budgetFraction === undefined;
    resultMessage.className = session.error ? "error" : "summary";
    resultMessage.textContent = session.error ?? session.result?.summary ?? "";
    evaluationNote.textContent = session.result?.value.note ?? "";
    setChildren(metrics, createMetricCards(session, valueLabel));
    setChildren(comparison, createComparisonBars(session, baselines, problemInfo.sense));
    comparisonCard.hidden = !BASELINES.some(({ key }) => baselines?.[key]);
    chart.setLines([...buildLearningLines(points), ...buildBaselineLines(baselines)], valueLabel);
  }

  /** Fetches and renders the curve, policy and Q-values. Refetches a terminal session if it lacks baselines. */
  async function loadArtifacts() {
    const isFinalLoad = isTerminal(session);
    /** @type {[LearningCurve, Policy, QValues, Session | false]} */
    const [curve, policy, qValues, fullSession] = await Promise.all([
      fetchJson(`${path}/progress`, signal),
      fetchJson(`${path}/policy`, signal),
      fetchJson(`${path}/q-values`, signal),
      isFinalLoad && !session.result?.baselines && fetchJson(path, signal),
    ]);
    session = fullSession || session;
    baselines = session.result?.baselines ?? baselines;
    const checkpointSteps = curve.points.at(-1)?.steps ?? 0;
    points = [...curve.points, ...points.filter(({ steps }) => !isFinalLoad && steps > checkpointSteps)];
    policyPanel.renderPolicy(session, policy, qValues, baselines?.bestDeterministic);
    renderSession();
  }

  async function loadBaselines() {
    const { problem, problemParameters, modelId, model, objective, discount, live } = request;
    if (!live) {
      const body = { problem, problemParameters, modelId, model, objective, discount };
      baselines = await runWithRetry(signal, () => postRequest("baselines", body));
      scheduleArtifactLoad();
    }
  }

  const scheduleArtifactLoad = throttleTask(loadArtifacts);

  /** @param {Session} updatedSession */
  function handleSessionChange(updatedSession) {
    // The response to a pause, resume or stop request can arrive after the terminal event and must not overwrite it.
    if (!isTerminal(session)) {
      session = updatedSession;
      const { steps, estimate } = updatedSession.progress;
      if (steps > (points.at(-1)?.steps ?? 0)) {
        points.push({ steps, estimate });
      }
      renderSession();
      scheduleArtifactLoad();
    }
  }

  renderSession();
  scheduleArtifactLoad();
  if (!isTerminal(session)) {
    subscribeToSession(id, signal, handleSessionChange).then(
      (eventName) => eventName === "deleted" && redirectToList(),
      showError,
    );
    loadBaselines().catch(showError);
  }
  return createElement(
    "div",
    { class: "stack" },
    createViewHeader(title, [statusRegion, ...createMetadata(session, problemInfo)], controls.element),
    progressBar,
    resultMessage,
    evaluationNote,
    metrics,
    createElement(
      "div",
      { class: "two-columns" },
      chart.element,
      policyPanel.element,
      comparisonCard,
      createReproduceCard(session),
    ),
  );
}

/**
 * @param {Session} session
 * @param {ProblemInfo} problemInfo
 */
function createMetadata({ id, request, createdAt, experimentId }, problemInfo) {
  const problemName = Boolean(request.name) && problemInfo.name;
  return [
    joinLabels(problemName, formatAlgorithm(request), formatSeed(request), formatTimestamp(createdAt), id),
    experimentId && createElement("a", { href: `#/experiments/${experimentId}` }, "View experiment"),
  ];
}

/**
 * Returns false if the command exceeds `MAX_COMMAND_LENGTH` characters or the seed is not a safe integer.
 * @param {Session} session
 */
function createReproduceCard({ request }) {
  const command = buildCurlCommand("sessions", request);
  const link =
    (request.problem ?? request.modelId) && createElement("a", { href: buildFormUrl(request) }, "Change settings");
  const isReproducible = command.length <= MAX_COMMAND_LENGTH && Number.isSafeInteger(request.seed);
  return isReproducible && createCommandCard("Reproduce", command, link).element;
}
