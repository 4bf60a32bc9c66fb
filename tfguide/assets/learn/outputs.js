// Replaces an element's outputs, and draws the figures and frames among them.
import { initDeferredFigures } from "../figures.js";
import { initFrames } from "../frames.js";

/** @type {WeakMap<Element, { markup: string, controller: AbortController }>} */
const contents = new WeakMap();

/** @param {Element} element @param {string} markup */
export function setOutputs(element, markup) {
  const previous = contents.get(element);
  if (previous?.markup === markup) return;
  previous?.controller.abort();
  const controller = new AbortController();
  contents.set(element, { markup, controller });
  element.innerHTML = markup;
  for (const text of element.querySelectorAll(".tfg-output")) text.scrollTop = text.scrollHeight;
  initDeferredFigures(element, controller.signal);
  initFrames(controller.signal, element);
}
