import { showError } from "./notifications.js";

const MIN_COOLDOWN_MILLIS = 700;
const MAX_COOLDOWN_MILLIS = 10_000;
const COOLDOWN_FACTOR = 3;
const POLL_INTERVAL_MILLIS = 1500;

/** @param {number} millis */
export function sleep(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

export async function waitUntilVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/**
 * Returns a function that runs `task` with leading and trailing throttling. Runs never overlap. The cooldown after a
 * run is `COOLDOWN_FACTOR` times its duration, clamped to [`MIN_COOLDOWN_MILLIS`, `MAX_COOLDOWN_MILLIS`], which limits
 * the load from large policies.
 * @param {() => Promise<void>} task
 */
export function throttleTask(task) {
  let isPending = false;
  let isRunning = false;
  async function runWhilePending() {
    isRunning = true;
    while (isPending) {
      isPending = false;
      const startMillis = performance.now();
      await task().catch(showError);
      const cooldownMillis = COOLDOWN_FACTOR * (performance.now() - startMillis);
      await sleep(Math.max(MIN_COOLDOWN_MILLIS, Math.min(MAX_COOLDOWN_MILLIS, cooldownMillis)));
    }
    isRunning = false;
  }
  return () => {
    isPending = true;
    if (!isRunning) {
      void runWhilePending();
    }
  };
}

/**
 * Awaits one call of `refreshView`, then repeats it in the background. Polling pauses while the tab is hidden.
 * @param {AbortSignal} signal stops polling when aborted
 * @param {() => Promise<boolean>} refreshView resolves to false to stop polling
 */
export async function startPolling(signal, refreshView) {
  async function runPollLoop() {
    do {
      await sleep(POLL_INTERVAL_MILLIS);
      await waitUntilVisible();
    } while (!signal.aborted && (await refreshView()));
  }
  if (await refreshView()) {
    runPollLoop().catch(showError);
  }
}
