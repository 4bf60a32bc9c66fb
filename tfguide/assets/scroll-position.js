// Restores the scroll position after a reload, Back or Forward. The browser and the theme restore a
// pixel offset, which is wrong while a lab has not reached its height, or once a <details> has closed.
import { getNavigationType } from "./navigation-type.js";
import { readJson, writeJson } from "./web-storage.js";

/**
 * @typedef {object} Position
 * @property {number} index of the article's block at the top of the viewport
 * @property {number} fraction of that block's height that is above the viewport
 * @property {number} blockCount detects a page that has been edited
 */

const INPUT_EVENTS = ["wheel", "pointerdown", "keydown", "click"];

/** @param {AbortSignal} signal aborts when the reader leaves the page */
export function initScrollPosition(signal) {
  /** @type {Position | undefined} */
  const position = getNavigationType() === "navigate" ? undefined : readJson("sessionStorage", getStorageKey());
  if (position?.blockCount === getBlocks().length) restorePosition(position, signal);

  const { pathname } = location;
  // Instant navigation changes the history entry shortly before it replaces the content.
  const save = () => location.pathname === pathname && writeJson("sessionStorage", getStorageKey(), measurePosition());
  for (const type of ["scroll", "pagehide"]) addEventListener(type, save, { signal });
  addEventListener("click", save, { signal, capture: true });
}

/** Identifies the history entry. The theme overwrites `history.state`. */
function getStorageKey() {
  const entryKey = /** @type {any} */ (window).navigation?.currentEntry?.key ?? location.hash;
  return `tfguide.scroll:${location.pathname}:${entryKey}`;
}

const getBlocks = () => [...document.querySelectorAll(".md-content article > :not(.tfg-tooltip)")];

/** @returns {Position | null} null at the top of the page, and below the article */
function measurePosition() {
  const blocks = getBlocks();
  const index = blocks.findIndex((block) => block.clientHeight && block.getBoundingClientRect().bottom > 0);
  if (index < 0 || scrollY <= 0) return null;
  const { top, height } = blocks[index].getBoundingClientRect();
  return { index, fraction: -top / height, blockCount: blocks.length };
}

/**
 * Scrolls to `position`, and again as each lab loads, until the reader's first input.
 * @param {Position} position
 * @param {AbortSignal} signal
 */
function restorePosition({ index, fraction }, signal) {
  const block = getBlocks()[index];
  function scrollToBlock() {
    const { top, height } = block.getBoundingClientRect();
    scrollBy(0, top + fraction * height);
    if (!document.querySelector('.tfg-lab:is([data-state="waiting"], [data-state="loading"])')) observer.disconnect();
  }
  // The observer also fires once at the start, before the first paint.
  const observer = new ResizeObserver(scrollToBlock);
  observer.observe(/** @type {Element} */ (block.parentElement));
  for (const type of INPUT_EVENTS) {
    addEventListener(type, () => observer.disconnect(), { signal, capture: true, passive: true });
  }
  signal.addEventListener("abort", () => observer.disconnect());
}
