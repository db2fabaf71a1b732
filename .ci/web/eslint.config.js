import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

const HTML_INJECTION_SINKS = [
  "innerHTML",
  "outerHTML",
  "insertAdjacentHTML",
  "setHTMLUnsafe",
  "createContextualFragment",
];

export default defineConfig({
  extends: [js.configs.recommended],
  languageOptions: { globals: globals.browser },
  rules: {
    curly: "error",
    eqeqeq: "error",
    "max-lines": ["error", 250],
    "no-console": "error",
    "no-eval": "error",
    "no-restricted-properties": [
      "error",
      ...HTML_INJECTION_SINKS.map((property) => ({
        property,
        message: "Parsing strings as HTML allows XSS. Create elements with ui/dom.js.",
      })),
    ],
    "no-shadow": "error",
    "no-var": "error",
    "prefer-const": "error",
  },
});
