import { createElement } from "./dom.js";

/**
 * Creates Previous and Next buttons and a range label, hidden while all items fit on one page.
 * @param {number} pageSize
 * @param {(offset: number) => void} onPageChange receives the zero-based index of the page's first item
 */
export function createPagination(pageSize, onPageChange) {
  let currentOffset = 0;
  const rangeLabel = createElement("span", { class: "muted" });
  const previousButton = createElement(
    "button",
    { onclick: () => onPageChange(Math.max(0, currentOffset - pageSize)) },
    "Previous",
  );
  const nextButton = createElement("button", { onclick: () => onPageChange(currentOffset + pageSize) }, "Next");
  const element = createElement("div", { class: "row pagination" }, rangeLabel, previousButton, nextButton);
  return {
    element,
    /**
     * @param {number} offset
     * @param {number} totalCount
     */
    setRange(offset, totalCount) {
      currentOffset = offset;
      const [first, last, total] = [offset + 1, offset + pageSize, totalCount].map((count) =>
        Math.min(count, totalCount).toLocaleString("en"),
      );
      rangeLabel.textContent = `${first}–${last} of ${total}`;
      previousButton.disabled = offset === 0;
      nextButton.disabled = offset + pageSize >= totalCount;
      element.hidden = previousButton.disabled && nextButton.disabled;
    },
  };
}
