// Element factories. String children become text nodes and are never parsed as HTML, which prevents XSS.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * Creates an HTML element. A function-valued attribute, such as `onclick`, is registered as an event listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function createElement(tag, attributes = {}, ...children) {
  return setChildren(applyAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function createSvgElement(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return setChildren(applyAttributes(element, attributes), ...children);
}

/**
 * Replaces the children of `parent`, skipping false, null and undefined. If the focused element is removed, focus moves
 * to the focusable descendant with the same index.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {(Child | Child[])[]} children
 */
export function setChildren(parent, ...children) {
  const nodes = children.flat().filter((child) => typeof child === "string" || child instanceof Node);
  const isUnchanged =
    nodes.length === parent.childNodes.length && nodes.every((node, index) => node === parent.childNodes[index]);
  if (!isUnchanged) {
    const { activeElement } = document;
    const focusIndex =
      activeElement && parent.contains(activeElement) ? findFocusable(parent).indexOf(activeElement) : -1;
    parent.replaceChildren(...nodes);
    if (focusIndex >= 0) {
      const focusTarget = parent.contains(activeElement) ? activeElement : findFocusable(parent)[focusIndex];
      /** @type {HTMLElement | undefined} */ (focusTarget)?.focus({ preventScroll: true });
    }
  }
  return parent;
}

/** @param {Element} parent */
function findFocusable(parent) {
  return [...parent.querySelectorAll("a, button, input, [tabindex]")];
}

/**
 * @template {HTMLElement | SVGElement} Target
 * @param {Target} element
 * @param {Attributes} attributes
 */
function applyAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.replace(/^on/, ""), value);
    } else if (name === "style") {
      element.style.cssText = String(value);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return element;
}
