import { createElement } from "./dom.js";

const STORAGE_KEY = "goldfish.theme";
const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

/** Dispatches `change` when the theme changes, so that canvases can redraw. */
export const themeEvents = new EventTarget();

/** Creates the light/dark toggle. Selecting the system's theme removes the override from localStorage. */
export function createThemeButton() {
  const button = createElement("button", { class: "borderless", onclick: toggleTheme });
  const getSystemTheme = () => (darkSchemeQuery.matches ? "dark" : "light");
  const getCurrentTheme = () => localStorage.getItem(STORAGE_KEY) ?? getSystemTheme();
  const getOppositeTheme = () => (getCurrentTheme() === "dark" ? "light" : "dark");

  function toggleTheme() {
    if (getOppositeTheme() === getSystemTheme()) {
      localStorage.removeItem(STORAGE_KEY);
    } else {
      localStorage.setItem(STORAGE_KEY, getOppositeTheme());
    }
    applyTheme();
  }

  function applyTheme() {
    document.documentElement.style.colorScheme = getCurrentTheme();
    button.textContent = getOppositeTheme() === "dark" ? "Dark" : "Light";
    button.ariaLabel = `Switch to the ${getOppositeTheme()} theme`;
    themeEvents.dispatchEvent(new Event("change"));
  }

  darkSchemeQuery.addEventListener("change", applyTheme);
  applyTheme();
  return button;
}
