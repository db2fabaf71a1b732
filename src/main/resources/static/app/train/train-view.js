import { fetchJson, getErrorMessage, postRequest } from "../api/client.js";
import { createCard, createViewHeader } from "../ui/components.js";
import { buildCurlCommand, createCommandCard } from "../ui/curl.js";
import { createElement } from "../ui/dom.js";
import { formatQuantity, joinLabels } from "../ui/format.js";
import { buildSessionRequest } from "./request.js";
import { createSettingsFields } from "./settings.js";
import { createUploader } from "./upload.js";

/** @import { Model, Page, Problem, Session, ViewFactory } from "../types.js" */

const DEFAULT_SOURCE = "problem:grid-world";
const MAX_LISTED_MODELS = 12;

/** @type {ViewFactory} */
export async function createTrainView({ query, signal }) {
  /** @type {[Page<Problem>, Page<Model>]} */
  const [problems, models] = await Promise.all([
    fetchJson("problems", signal),
    fetchJson(`models?limit=${MAX_LISTED_MODELS}`, signal),
  ]);
  const modelOptions = createElement("div", { class: "source-options" }, models.items.map(createModelOption));
  const settings = createSettingsFields();
  const commandCard = createCommandCard("Equivalent curl command", "");
  const errorMessage = createElement("p", { class: "error", role: "alert" });
  const submitButton = createElement("button", { class: "primary large" }, "Start learning");
  const { dropZone, uploadStatus } = createUploader(signal, selectUploadedModel);
  const problemOptions = createElement(
    "div",
    { class: "source-options" },
    problems.items.map(createProblemOption),
    dropZone,
  );
  const sourceCard = createCard("Problem", null, problemOptions, uploadStatus, modelOptions);
  const settingsCard = createCard("Settings", null, settings.elements, errorMessage, submitButton);
  const sidebar = createElement("div", { class: "stack" }, settingsCard, commandCard.element);
  const form = createElement(
    "form",
    { class: "train-form", oninput: updateForm, onsubmit: submitForm },
    sourceCard,
    sidebar,
  );
  // The browser cannot focus an invalid control or show its validation message inside a closed <details>.
  form.addEventListener("invalid", () => form.querySelector("details:has(:invalid)")?.setAttribute("open", ""), true);

  /** @param {Model} model */
  function selectUploadedModel(model) {
    modelOptions.prepend(createModelOption(model));
    setFormValues(form, new URLSearchParams({ source: `modelId:${model.id}` }));
    updateForm();
    submitButton.focus({ preventScroll: true });
  }

  /** Synchronizes the dependent fields, the URL and the curl command with the form's values. */
  function updateForm() {
    const source = new FormData(form).get("source");
    settings.updateFields(form, problems.items.find(({ name }) => source === `problem:${name}`)?.parameters ?? {});
    const formData = new FormData(form);
    if (form.isConnected) {
      const entries = [...formData].filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
      history.replaceState(null, "", `#/?${new URLSearchParams(entries)}`);
    }
    errorMessage.textContent = "";
    try {
      commandCard.code.textContent = buildCurlCommand("sessions?wait=60", buildSessionRequest(formData));
    } catch (error) {
      commandCard.code.textContent = `# ${getErrorMessage(error)}`;
    }
  }

  /** @param {Event} event */
  async function submitForm(event) {
    event.preventDefault();
    submitButton.disabled = true;
    try {
      /** @type {Session} */
      const session = await postRequest("sessions", buildSessionRequest(new FormData(form)));
      location.hash = `#/sessions/${session.id}`;
    } catch (error) {
      errorMessage.textContent = getErrorMessage(error);
      submitButton.disabled = false;
      submitButton.focus();
    }
  }

  const [, linkedModelId] = /^modelId:(\w+)$/.exec(query.get("source") ?? "") ?? [];
  if (linkedModelId && !models.items.some(({ id }) => id === linkedModelId)) {
    modelOptions.prepend(createModelOption(await fetchJson(`models/${linkedModelId}`, signal)));
  }
  setFormValues(form, query);
  updateForm();
  const subtitle = "Select a built-in problem or upload a model file, then start a training session.";
  return createElement("div", { class: "stack" }, createViewHeader("Learn a policy", subtitle), form);
}

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} values keyed by control name; unknown names are ignored
 */
function setFormValues(form, values) {
  for (const [name, value] of values) {
    const control = form.elements.namedItem(name);
    if (control && "value" in control) {
      control.value = value;
    }
  }
}

/** @param {Problem} problem */
function createProblemOption(problem) {
  return createSourceOption(`problem:${problem.name}`, problem.name, problem.description, problem);
}

/** @param {Model} model */
function createModelOption(model) {
  const description = `${formatQuantity(model.states, "hidden state")}, with ${model.values}s.`;
  return createSourceOption(`modelId:${model.id}`, model.name ?? model.id, description, model);
}

/**
 * @param {string} value of the `source` radio button
 * @param {string} title
 * @param {string} description
 * @param {Pick<Model, "observations" | "actions">} dimensions
 */
function createSourceOption(value, title, description, { observations, actions }) {
  return createElement(
    "label",
    { class: "source-option" },
    createElement("input", { type: "radio", name: "source", value, checked: value === DEFAULT_SOURCE }),
    createElement("strong", {}, title),
    createElement("span", {}, description),
    createElement(
      "small",
      {},
      joinLabels(formatQuantity(observations, "observation"), formatQuantity(actions, "action")),
    ),
  );
}
