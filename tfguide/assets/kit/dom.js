// DOM utilities. Strings are always inserted as text, never as markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */
/** @typedef {Node | string | { element: Node }} Part */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Part[]} children
 */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(
    ...children.map((part) =>
      typeof part === "object" && "element" in part ? part.element : part,
    ),
  );
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Part[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  populateElement(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Part[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(className: string, ...children: Part[]) => HTMLDivElement} */
export const box = (className, ...children) => html("div", { class: className }, ...children);

/**
 * Sets `text` only if it changed, so that screen readers do not announce it again.
 * @type {(element: Element, text: string) => void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {Record<string, number[] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * Returns the pointer position as fractions of the width and height of `element`, from its top left.
 * @type {(event: MouseEvent, element: Element) => number[]}
 */
export function pointerWithin(event, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

/**
 * Reserves touch drags for `element`. `touch-action` prevents scrolling, but a fast drag would
 * still start a fling gesture, and cancelling that would consume the next tap.
 * @param {HTMLElement} element
 */
export function holdsTouch(element) {
  element.style.touchAction = "none";
  element.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), {
    passive: false,
  });
}
