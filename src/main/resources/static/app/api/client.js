// HTTP client for the public API. Paths are relative, so the page also works under a reverse proxy's path prefix.
import { setOfflineNotification } from "../ui/notifications.js";
import { sleep } from "../ui/scheduling.js";
import { getApiKey, replaceApiKey } from "./api-key.js";

const RETRY_DELAY_MILLIS = 1000;
const RETRYABLE_STATUSES = [429, 502, 503, 504];

/** A response with a non-2xx status. */
export class ApiError extends Error {
  /**
   * @param {Response} response
   * @param {{ detail?: string, line?: number }} problemDetails the response body; `line` locates a model parse error
   */
  constructor(response, problemDetails) {
    super(problemDetails.detail ?? `The request failed with status ${response.status}.`);
    this.status = response.status;
    this.line = problemDetails.line;
  }
}

/** @param {unknown} error */
export function getErrorMessage(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Sends a request with the stored API key. On status 401, prompts for a key and resends the request.
 * @param {string} path
 * @param {RequestInit} init
 * @returns {Promise<Response>}
 * @throws {ApiError} if the status is not 2xx
 * @throws {TypeError} on a network error
 */
export async function sendRequest(path, init = {}) {
  const apiKey = getApiKey();
  const headers = new Headers(apiKey ? { Authorization: `Bearer ${apiKey}` } : {});
  // Identifies a same-origin request if a reverse proxy changes Host and the browser omits Sec-Fetch-Site.
  headers.set("X-Requested-With", "fetch");
  const response = await fetch(path, { ...init, headers, cache: "no-store" }).catch((error) => {
    throw error instanceof TypeError ? new TypeError("The service is unreachable.") : error;
  });
  if (response.status === 401 && (await replaceApiKey(apiKey))) {
    return sendRequest(path, init);
  }
  if (!response.ok) {
    throw new ApiError(response, await response.json().catch(() => ({})));
  }
  return response;
}

/**
 * Retries `operation` after network errors and `RETRYABLE_STATUSES`, with a fixed delay, until `signal` aborts.
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} operation must have no side effects
 * @returns {Promise<T>}
 */
export async function runWithRetry(signal, operation) {
  for (;;) {
    signal.throwIfAborted();
    try {
      const result = await operation();
      setOfflineNotification(false);
      return result;
    } catch (error) {
      // fetch and its body streams report network errors as TypeError.
      const isRetryable =
        error instanceof ApiError ? RETRYABLE_STATUSES.includes(error.status) : error instanceof TypeError;
      setOfflineNotification(isRetryable);
      if (!isRetryable) {
        throw error;
      }
    }
    await sleep(RETRY_DELAY_MILLIS);
  }
}

/**
 * Sends a GET request, with retries, and parses the JSON response.
 * @template T
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export function fetchJson(path, signal) {
  return runWithRetry(signal, async () => (await sendRequest(path, { signal })).json());
}

/**
 * Sends a POST request, without retries, and parses the JSON response.
 * @template T
 * @param {string} path
 * @param {object} [body] serialized as JSON unless it is a `File`
 * @returns {Promise<T>}
 */
export async function postRequest(path, body) {
  const response = await sendRequest(path, {
    method: "POST",
    body: body instanceof File ? body : JSON.stringify(body),
  });
  return response.json();
}
