// The API key is stored in sessionStorage and sent only in the Authorization header.
import { showConfirmDialog } from "../ui/dialog.js";
import { createElement } from "../ui/dom.js";

const STORAGE_KEY = "goldfish.key";

/** @type {Promise<boolean> | undefined} */
let pendingPrompt;

export const clearApiKeyButton = createElement(
  "button",
  { class: "borderless", hidden: !getApiKey(), onclick: clearApiKey },
  "Clear key",
);

export function getApiKey() {
  return sessionStorage.getItem(STORAGE_KEY);
}

/**
 * Prompts for a key unless the stored one already differs from `rejectedKey`. Concurrent callers share one prompt.
 * @param {string | null} rejectedKey the key of the request that got status 401, or null if it had none
 * @returns {Promise<boolean>} false if the user cancelled the prompt
 */
export async function replaceApiKey(rejectedKey) {
  if (getApiKey() !== rejectedKey) {
    return true;
  }
  pendingPrompt ??= promptForApiKey(rejectedKey !== null).finally(() => (pendingPrompt = undefined));
  return pendingPrompt;
}

/** @param {boolean} wasKeyRejected */
async function promptForApiKey(wasKeyRejected) {
  const input = createElement("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  const isConfirmed = await showConfirmDialog(
    "API key required",
    "Use key",
    wasKeyRejected
      ? createElement("p", { class: "error" }, "The service rejected the key.")
      : createElement(
          "p",
          { class: "muted" },
          "Enter a key from GOLDFISH_API_KEYS. It is stored until you close this tab.",
        ),
    createElement("label", { class: "field" }, "API key", input),
  );
  if (isConfirmed) {
    sessionStorage.setItem(STORAGE_KEY, input.value.trim());
    clearApiKeyButton.hidden = false;
  }
  return isConfirmed;
}

function clearApiKey() {
  sessionStorage.removeItem(STORAGE_KEY);
  location.reload();
}
