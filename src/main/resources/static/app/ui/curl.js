import { getApiKey } from "../api/api-key.js";
import { createCard } from "./components.js";
import { createElement } from "./dom.js";
import { showError } from "./notifications.js";

/** @import { Child } from "./dom.js" */

const COPY_FEEDBACK_MILLIS = 2000;

/**
 * Builds a curl command that posts `body` to `path`. It references `$GOLDFISH_API_KEY` instead of the stored key.
 * @param {string} path
 * @param {unknown} body
 */
export function buildCurlCommand(path, body) {
  return [
    `curl ${quoteForShell(new URL(path, document.baseURI).href)}`,
    ...(getApiKey() ? ['-H "Authorization: Bearer $GOLDFISH_API_KEY"'] : []),
    `-d ${quoteForShell(formatInlineJson(body))}`,
  ].join(" \\\n  ");
}

/**
 * Single-quotes `text` for a POSIX shell, where only the single quote itself needs escaping.
 * @param {string} text
 */
function quoteForShell(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Serializes `body` on one line, with a space after each comma and colon. JSON escapes newlines inside strings, so the
 * replacement matches only indentation.
 * @param {unknown} body
 */
function formatInlineJson(body) {
  return JSON.stringify(body, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");
}

/**
 * Creates a card with a shell command and a Copy button.
 * @param {string} title
 * @param {string} command
 * @param {Child} [link] shown next to the button
 */
export function createCommandCard(title, command, link) {
  const code = createElement("code", {}, command);
  const copyButton = createElement("button", { type: "button", onclick: () => copyCommand().catch(showError) }, "Copy");

  async function copyCommand() {
    getSelection()?.selectAllChildren(code);
    // The Clipboard API requires a secure context: HTTPS or localhost.
    if (isSecureContext) {
      await navigator.clipboard.writeText(code.textContent);
    }
    copyButton.textContent = isSecureContext ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (copyButton.textContent = "Copy"), COPY_FEEDBACK_MILLIS);
  }

  const toolbar = createElement("div", { class: "row small" }, link, copyButton);
  return { element: createCard(title, toolbar, createElement("pre", { class: "command" }, code)), code };
}
