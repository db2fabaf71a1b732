// The training form's fields, except the problem selector.
import { createElement } from "../ui/dom.js";
import { supportsSlowMotion } from "./request.js";

/** @import { Attributes } from "../ui/dom.js" */

const ALGORITHM_LABELS = {
  jsj: "jsj: model-free, from simulated steps",
  exact: "exact: model-based policy search",
  "williams-singh": "williams-singh (1998)",
  "williams-singh-batch": "williams-singh-batch (1998)",
  "jsj-1995": "jsj-1995",
  "jsj-1995-batch": "jsj-1995-batch",
};
const MEMORY_LABELS = { none: "None", nodes: "Controller", window: "Window" };
const BUDGET_LABELS = { slow: "Slow motion", auto: "Automatic", steps: "Steps", seconds: "Seconds" };
const OBJECTIVE_LABELS = { "": "Model default", average: "average", discounted: "discounted", total: "total" };

/** @type {Record<string, string>} keyed by memory or budget option */
const OPTION_HINTS = {
  none: "Memoryless: uses only the current observation.",
  nodes: "Finite-state controller. Size is the node count.",
  window: "Observation history. Size is the window length.",
  slow: "Low learning rate for up to 20 seconds, to show progress.",
  auto: "Sets the budget from the model's size.",
  steps: "Reproducible: the same seed and steps return the same policy.",
  seconds: "Counts run time only, not time in the queue.",
};

export function createSettingsFields() {
  const sizeField = createField("Size", createNumberInput("size", { min: 1, value: 5, required: true }));
  const stepsField = createField("Steps", createNumberInput("steps", { min: 1, value: 10_000_000, required: true }));
  const secondsField = createField(
    "Seconds",
    createNumberInput("seconds", { min: 0, step: "any", value: 30, required: true }),
  );
  const problemParametersField = createField("Problem parameters", createJsonInput("problemParameters", ""));
  const memoryControl = createSegmentedControl("Memory", "memory", MEMORY_LABELS);
  const budgetControl = createSegmentedControl("Budget", "budget", BUDGET_LABELS);
  const advancedSettings = createElement(
    "details",
    {},
    createElement("summary", {}, "More settings"),
    createElement(
      "div",
      { class: "stack" },
      createField("Name", createElement("input", { name: "name", maxlength: 200, autocomplete: "off" })),
      createElement(
        "div",
        { class: "field-row" },
        createField("Objective", createSelect("objective", OBJECTIVE_LABELS)),
        createField("Restarts", createNumberInput("restarts", { min: 1 })),
        createField("Seed", createNumberInput("seed", { min: Number.MIN_SAFE_INTEGER })),
      ),
      createField("Algorithm parameters", createJsonInput("parameters", '{"learningRate": 0.1}')),
      problemParametersField,
    ),
  );
  const algorithmField = createField("Algorithm", createSelect("algorithm", ALGORITHM_LABELS));
  return {
    elements: [
      algorithmField,
      memoryControl.element,
      sizeField,
      budgetControl.element,
      stepsField,
      secondsField,
      advancedSettings,
    ],
    /**
     * Updates the hints and enables the fields that apply to the selected options.
     * @param {HTMLFormElement} form
     * @param {Record<string, unknown>} defaultParameters of the selected problem
     */
    updateFields(form, defaultParameters) {
      budgetControl.setOptionEnabled("slow", supportsSlowMotion(new FormData(form)), "auto");
      memoryControl.updateHint();
      budgetControl.updateHint();
      setFieldEnabled(sizeField, memoryControl.getValue() !== "none");
      setFieldEnabled(stepsField, budgetControl.getValue() === "steps");
      setFieldEnabled(secondsField, budgetControl.getValue() === "seconds");
      setFieldEnabled(problemParametersField, Object.keys(defaultParameters).length > 0);
      problemParametersField.control?.setAttribute("placeholder", JSON.stringify(defaultParameters));
    },
  };
}

/**
 * Sets both `hidden` and `disabled`. FormData omits disabled controls, so a hidden field is not part of the request.
 * @param {HTMLLabelElement} field
 * @param {boolean} isEnabled
 */
function setFieldEnabled(field, isEnabled) {
  field.hidden = !isEnabled;
  field.control?.toggleAttribute("disabled", !isEnabled);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function createField(label, control) {
  return createElement("label", { class: "field" }, label, control);
}

/**
 * @param {string} name
 * @param {Attributes} attributes
 */
function createNumberInput(name, attributes) {
  return createElement("input", { name, type: "number", max: Number.MAX_SAFE_INTEGER, ...attributes });
}

/**
 * @param {string} name
 * @param {string} placeholder
 */
function createJsonInput(name, placeholder) {
  return createElement("textarea", { name, placeholder, rows: 2, spellcheck: "false" });
}

/**
 * @param {string} name
 * @param {Record<string, string>} labelsByValue
 */
function createSelect(name, labelsByValue) {
  const options = Object.entries(labelsByValue).map(([value, label]) => createElement("option", { value }, label));
  return createElement("select", { name }, options);
}

/**
 * Creates a horizontal radio group with a hint for the selected option. The first option is selected initially.
 * @param {string} legend
 * @param {string} name
 * @param {Record<string, string>} labelsByValue
 */
function createSegmentedControl(legend, name, labelsByValue) {
  const radios = Object.keys(labelsByValue).map((value, index) =>
    createElement("input", { type: "radio", name, value, checked: index === 0 }),
  );
  const labels = radios.map((radio) => createElement("label", {}, radio, labelsByValue[radio.value]));
  const radioGroup = createElement("div", { class: "segmented-control" }, labels);
  const hint = createElement("p", { class: "hint" });
  const getValue = () => radios.find((radio) => radio.checked)?.value ?? "";
  /** @param {string} value */
  const findRadio = (value) => radios.find((radio) => radio.value === value);
  return {
    element: createElement("fieldset", {}, createElement("legend", {}, legend), radioGroup, hint),
    getValue,
    updateHint() {
      hint.textContent = OPTION_HINTS[getValue()] ?? "";
    },
    /**
     * @param {string} value
     * @param {boolean} isEnabled
     * @param {string} fallbackValue selected if `value` is disabled while selected
     */
    setOptionEnabled(value, isEnabled, fallbackValue) {
      const [radio, fallbackRadio] = [value, fallbackValue].map(findRadio);
      if (radio && fallbackRadio) {
        fallbackRadio.checked ||= radio.checked && !isEnabled;
        radio.disabled = !isEnabled;
      }
    },
  };
}
