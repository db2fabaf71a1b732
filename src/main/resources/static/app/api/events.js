// Server-sent events client. It uses fetch because EventSource cannot set the Authorization header.
import { sleep, waitUntilVisible } from "../ui/scheduling.js";
import { runWithRetry, sendRequest } from "./client.js";

/** @import { Session } from "../types.js" */

const RECONNECT_DELAY_MILLIS = 500;

/**
 * Calls `onChange` for each update of a session, and reconnects whenever the stream closes before a terminal event.
 * @param {string} sessionId
 * @param {AbortSignal} signal
 * @param {(session: Session) => void} onChange
 * @returns {Promise<"end" | "deleted">} the name of the terminal event
 */
export async function subscribeToSession(sessionId, signal, onChange) {
  for (;;) {
    await waitUntilVisible();
    // Browsers allow six HTTP/1.1 connections per host, so a hidden tab closes its stream.
    const visibilityController = new AbortController();
    const visibilitySignal = visibilityController.signal;
    document.addEventListener("visibilitychange", () => visibilityController.abort(), { signal: visibilitySignal });
    const init = { signal: AbortSignal.any([signal, visibilitySignal]) };
    try {
      const { body } = await runWithRetry(signal, () => sendRequest(`sessions/${sessionId}/events`, init));
      for await (const { name, data } of parseEvents(body)) {
        if (name !== "deleted") {
          onChange(JSON.parse(data));
        }
        if (name === "end" || name === "deleted") {
          return name;
        }
      }
    } catch (error) {
      if (!visibilitySignal.aborted) {
        throw error;
      }
    } finally {
      visibilityController.abort();
    }
    await sleep(RECONNECT_DELAY_MILLIS);
  }
}

/**
 * Yields the events of a `text/event-stream` body. A read error is treated as the end of the stream.
 * @param {Response["body"]} body
 */
async function* parseEvents(body) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  const readChunk = async () => (await reader?.read().catch(() => undefined))?.value;
  let buffer = "";
  for (let chunk = await readChunk(); chunk !== undefined; chunk = await readChunk()) {
    const messages = (buffer + chunk).split("\n\n");
    buffer = messages.pop() ?? "";
    for (const message of messages) {
      const [, name, data] = /^(?:id: \w+\n)?event: (\w+)\ndata: (.*)$/s.exec(message) ?? [];
      if (name && data) {
        yield { name, data };
      }
    }
  }
}
