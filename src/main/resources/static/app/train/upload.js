import { ApiError, getErrorMessage, postRequest } from "../api/client.js";
import { createElement, setChildren } from "../ui/dom.js";
import { truncateText } from "../ui/format.js";

/** @import { Model } from "../types.js" */

const CONTEXT_LINE_COUNT = 3;
const MAX_LINE_LENGTH = 300;
const MAX_MODEL_NAME_LENGTH = 200;

/**
 * Uploads a model file that is selected in the file input or dropped anywhere on the document.
 * @param {AbortSignal} signal removes the drag listeners when aborted
 * @param {(model: Model) => void} onUploaded
 */
export function createUploader(signal, onUploaded) {
  const fileInput = createElement("input", {
    type: "file",
    class: "visually-hidden",
    onchange: () => uploadFile(fileInput.files?.[0]),
  });
  const observeStartCheckbox = createElement("input", { type: "checkbox" });
  const dropZone = createElement(
    "div",
    { class: "drop-zone" },
    createElement(
      "label",
      {},
      fileInput,
      createElement("strong", {}, "Drop a model file here, or select one"),
      createElement("span", { class: "muted" }, ".pomdp, .mdp, POMDPX or JSON"),
    ),
    createElement(
      "label",
      { class: "checkbox-label" },
      observeStartCheckbox,
      "The agent observes the start state before its first action",
    ),
  );
  const uploadStatus = createElement("div", { class: "stack", role: "status" });

  /** @param {File | undefined} file */
  async function uploadFile(file) {
    if (!file) {
      return;
    }
    setChildren(uploadStatus, createElement("p", { class: "muted" }, `Uploading ${file.name}…`));
    const query = new URLSearchParams({
      name: truncateText(file.name, MAX_MODEL_NAME_LENGTH),
      observeStart: `${observeStartCheckbox.checked}`,
    });
    try {
      /** @type {Model} */
      const model = await postRequest(`models?${query}`, file);
      const warnings = model.warnings.map((warning) => createElement("p", { class: "warning" }, warning));
      setChildren(uploadStatus, warnings);
      onUploaded(model);
    } catch (error) {
      const excerpt = error instanceof ApiError && error.line ? await createExcerpt(file, error.line) : undefined;
      const content = [createElement("strong", {}, file.name), createElement("p", {}, getErrorMessage(error)), excerpt];
      setChildren(uploadStatus, createElement("div", { class: "error" }, content));
    }
    uploadStatus.scrollIntoView({ block: "nearest" });
    // Without this reset, selecting the same file again would not fire a change event.
    fileInput.value = "";
  }

  /** @param {DragEvent} event */
  function handleDragEvent(event) {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      dropZone.classList.toggle("drag-over", event.type === "dragover");
      void uploadFile(event.type === "drop" ? event.dataTransfer.files[0] : undefined);
    }
  }

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, handleDragEvent, { signal });
  }
  return { dropZone, uploadStatus };
}

/**
 * Creates an excerpt of `file` that highlights `errorLine`, with `CONTEXT_LINE_COUNT` lines before and after it.
 * @param {File} file
 * @param {number} errorLine one-based
 */
async function createExcerpt(file, errorLine) {
  const firstLine = Math.max(1, errorLine - CONTEXT_LINE_COUNT);
  const lines = (await file.text()).split(/\r\n|\r|\n/, errorLine + CONTEXT_LINE_COUNT).slice(firstLine - 1);
  const lineElements = lines.map((line, index) => {
    const lineNumber = firstLine + index;
    const tag = lineNumber === errorLine ? "mark" : "span";
    return createElement(tag, { "data-line": lineNumber }, truncateText(line, MAX_LINE_LENGTH));
  });
  return createElement("pre", { class: "excerpt" }, lineElements);
}
