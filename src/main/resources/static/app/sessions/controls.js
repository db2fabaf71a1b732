import { postRequest, sendRequest } from "../api/client.js";
import { showConfirmDialog } from "../ui/dialog.js";
import { createElement } from "../ui/dom.js";
import { showError } from "../ui/notifications.js";
import { isLive, isTerminal } from "./session-properties.js";

/** @import { SessionRequest, Status } from "../types.js" */

const LIVE_STOP_WARNING =
  "/steps will no longer return actions, and the session cannot be resumed. Pause suspends only the learning.";

/**
 * Creates the Pause/Resume, Stop and Delete buttons of a session, or the Stop and Delete buttons of an experiment.
 * @template {{ status: Status }} Resource
 * @param {string} path the resource's API path
 * @param {string} title the resource's name in confirmation dialogs
 * @param {{ onChanged: (resource: Resource) => void, onDeleted: () => void }} listeners
 * @param {SessionRequest} [request] omitted for an experiment
 */
export function createLifecycleControls(path, title, { onChanged, onDeleted }, request) {
  const isSession = request !== undefined;
  let isPaused = false;
  const pauseButton = createAsyncButton("Pause", () => sendCommand(isPaused ? "resume" : "pause"));
  const stopButton = createAsyncButton("Stop", stopResource);
  stopButton.title = "Stop training and keep the current result";
  const deleteButton = createAsyncButton("Delete", deleteResource);

  /** @param {"pause" | "resume" | "stop"} command */
  async function sendCommand(command) {
    onChanged(await postRequest(`${path}/${command}`));
  }

  async function stopResource() {
    const needsConfirmation = isSession && isLive(request);
    if (
      !needsConfirmation ||
      (await showConfirmDialog(`Stop “${title}”?`, "Stop", createElement("p", {}, LIVE_STOP_WARNING)))
    ) {
      await sendCommand("stop");
    }
  }

  async function deleteResource() {
    const scope = isSession ? "the session, its policy and its learning curve" : "the experiment and all its sessions";
    const warning = createElement("p", {}, `This permanently deletes ${scope}.`);
    if (await showConfirmDialog(`Delete “${title}”?`, "Delete", warning)) {
      await sendRequest(path, { method: "DELETE" });
      onDeleted();
    }
  }

  return {
    element: createElement("div", { class: "row controls" }, isSession && pauseButton, stopButton, deleteButton),
    /** @param {Resource} resource */
    updateButtons(resource) {
      isPaused = resource.status === "paused";
      pauseButton.textContent = isPaused ? "Resume" : "Pause";
      pauseButton.hidden = stopButton.hidden = isTerminal(resource);
    },
  };
}

/**
 * Creates a button that ignores clicks while `action` is pending. It sets `aria-disabled`, because `disabled` would
 * remove the keyboard focus.
 * @param {string} label
 * @param {() => Promise<void>} action
 */
function createAsyncButton(label, action) {
  const button = createElement("button", { onclick: handleClick }, label);
  async function handleClick() {
    if (button.ariaDisabled !== "true") {
      button.ariaDisabled = "true";
      await action().catch(showError);
      button.ariaDisabled = null;
    }
  }
  return button;
}
