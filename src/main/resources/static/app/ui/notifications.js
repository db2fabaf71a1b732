// Global notifications, which persist across navigation.
import { createElement } from "./dom.js";

const offlineNotification = createElement(
  "p",
  { class: "notification", hidden: true },
  "The service is unavailable. Retrying…",
);

export const notificationArea = createElement("div", { class: "notifications", role: "status" }, offlineNotification);

/** @param {boolean} isVisible */
export function setOfflineNotification(isVisible) {
  offlineNotification.hidden = !isVisible;
}

/**
 * Shows the message of `error` in a dismissible notification that replaces the previous one. Ignores AbortError.
 * @param {unknown} error
 */
export function showError(error) {
  if (error instanceof Error && error.name !== "AbortError") {
    const dismissButton = createElement("button", { onclick: () => notification.remove() }, "Dismiss");
    const notification = createElement("p", { class: "notification" }, error.message, dismissButton);
    notificationArea.replaceChildren(offlineNotification, notification);
  }
}
