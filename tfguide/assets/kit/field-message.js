// A transient message next to a field. It overlays the lab, so that no control moves under the pointer.

import { html } from "./dom.js";
import { clamp } from "./numbers.js";

const GAP_PX = 4;
const STYLE = `
  position: absolute; top: 0; left: 0; z-index: 2; width: max-content; max-width: 14rem;
  padding: 0.25rem 0.5rem; border-radius: 0.3rem; pointer-events: none;
  background: var(--tfg-ink); color: var(--tfg-paper); outline: 1px solid transparent`;

/** @type {HTMLElement | undefined} */
let message;

const removeMessage = () => message?.remove();

/**
 * Shows `text` in place of any previous message, until the reader's next input.
 * @type {(field: HTMLElement, text: string) => void}
 */
export function showFieldMessage(field, text) {
  removeMessage();
  const container = field.closest(".lab") ?? document.body;
  message = container.appendChild(html("div", { role: "alert", style: STYLE }, text));

  // Centred on the field, but within the container.
  const [anchor, bounds, box] = [field, container, message].map((it) => it.getBoundingClientRect());
  const centredLeft = anchor.left + (anchor.width - box.width) / 2;
  const left = clamp(centredLeft, bounds.left + GAP_PX, bounds.right - GAP_PX - box.width);
  // The visual viewport excludes a phone's keyboard.
  const viewportBottom = visualViewport ? visualViewport.offsetTop + visualViewport.height : innerHeight;
  const fitsBelow = anchor.bottom + GAP_PX + box.height <= viewportBottom;
  const top = fitsBelow ? anchor.bottom + GAP_PX : anchor.top - GAP_PX - box.height;
  message.style.translate = `${left - box.left}px ${top - box.top}px`;

  for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, removeMessage, true);
}
