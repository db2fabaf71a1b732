import { sendRequest } from "../api/client.js";
import { createElement } from "./dom.js";
import { showError } from "./notifications.js";

/** @typedef {{ label: string, path: string, fileName: string }} Download */

/**
 * Creates one button per download. A plain link cannot send the Authorization header.
 * @param {Download[]} downloads
 */
export function createDownloadButtons(downloads) {
  const buttons = downloads.map(({ label, path, fileName }) =>
    createElement(
      "button",
      { "aria-label": `Download ${label}`, onclick: () => downloadFile(path, fileName).catch(showError) },
      label,
    ),
  );
  return createElement("div", { class: "row small" }, createElement("span", { class: "hint" }, "Download"), buttons);
}

/**
 * @param {string} path
 * @param {string} fileName
 */
async function downloadFile(path, fileName) {
  const href = URL.createObjectURL(await (await sendRequest(path)).blob());
  createElement("a", { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
