// Creates the elements that cells and exercises share.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function createElement(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => unknown} onClick */
export function createButton(label, onClick) {
  return createElement("button", { type: "button", className: "tfg-action", onclick: onClick }, label);
}

/**
 * A live region is announced whenever its text is set, so set it only on a change.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
