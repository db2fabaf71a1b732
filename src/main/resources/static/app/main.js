// Entry point and hash router.
import { clearApiKeyButton } from "./api/api-key.js";
import { getErrorMessage } from "./api/client.js";
import { createExperimentListView } from "./experiments/experiment-list-view.js";
import { createExperimentView } from "./experiments/experiment-view.js";
import { createCompareView } from "./sessions/compare-view.js";
import { createSessionListView } from "./sessions/session-list-view.js";
import { createSessionView } from "./sessions/session-view.js";
import { createTrainView } from "./train/train-view.js";
import { createEmptyState } from "./ui/components.js";
import { createElement } from "./ui/dom.js";
import { notificationArea } from "./ui/notifications.js";
import { createThemeButton } from "./ui/theme.js";

/** @import { ViewFactory } from "./types.js" */

/** @type {{ pattern: RegExp, tabHref: string, createView: ViewFactory }[]} */
const ROUTES = [
  { pattern: /^\/?$/, tabHref: "#/", createView: createTrainView },
  { pattern: /^\/sessions$/, tabHref: "#/sessions", createView: createSessionListView },
  { pattern: /^\/sessions\/(\w+)$/, tabHref: "#/sessions", createView: createSessionView },
  { pattern: /^\/compare$/, tabHref: "#/sessions", createView: createCompareView },
  { pattern: /^\/experiments$/, tabHref: "#/experiments", createView: createExperimentListView },
  { pattern: /^\/experiments\/(\w+)$/, tabHref: "#/experiments", createView: createExperimentView },
];

let navigationController = new AbortController();

/** Aborts the previous view's requests and renders the view that matches `location.hash`. */
async function renderRoute() {
  navigationController.abort();
  navigationController = new AbortController();
  const { signal } = navigationController;
  const [path = "", query] = location.hash.slice(1).split("?");
  const route = ROUTES.find(({ pattern }) => pattern.test(path));
  for (const link of document.querySelectorAll(".app-header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === route?.tabHref ? "page" : null;
  }
  const context = { id: route?.pattern.exec(path)?.[1] ?? "", query: new URLSearchParams(query), signal };
  const view = route
    ? await route.createView(context).catch((error) => createErrorView(getErrorMessage(error)))
    : createErrorView("No view matches this URL.");
  if (!signal.aborted) {
    mountView(view);
  }
}

/** @param {string} message */
function createErrorView(message) {
  return createEmptyState(
    createElement("h1", {}, "Cannot load this view"),
    createElement("p", {}, message),
    createElement("button", { onclick: renderRoute }, "Retry"),
  );
}

/** @param {HTMLElement} view */
function mountView(view) {
  document.querySelector("main")?.replaceChildren(view);
  scrollTo(0, 0);
  const heading = view.querySelector("h1");
  if (heading) {
    document.title = `${heading.textContent} · Goldfish`;
    // Focusing the heading makes screen readers announce the view and moves the tab order into it.
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }
}

document.querySelector(".app-header")?.append(clearApiKeyButton, createThemeButton());
document.body.append(notificationArea);
addEventListener("hashchange", renderRoute);
await renderRoute();
