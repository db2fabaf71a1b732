import { createElement } from "./dom.js";

/**
 * Shows a modal dialog with a Cancel button and a confirm button.
 * @param {string} title
 * @param {string} confirmLabel
 * @param {Node[]} content
 * @returns {Promise<boolean>} true if the user confirmed
 */
export async function showConfirmDialog(title, confirmLabel, ...content) {
  const cancelButton = createElement("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const confirmButton = createElement("button", { class: "primary", value: confirmLabel }, confirmLabel);
  const buttons = createElement("div", { class: "row" }, cancelButton, confirmButton);
  const form = createElement("form", { method: "dialog" }, createElement("h2", {}, title), content, buttons);
  const dialog = createElement("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return dialog.returnValue === confirmLabel;
}
