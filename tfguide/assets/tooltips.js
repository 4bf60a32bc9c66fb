// Shows a term's definition on hover, touch or focus. The theme's tooltips cannot contain a link,
// and a course may disable them.

const MARGIN_PX = 8;

/**
 * @param {Element} article
 * @param {AbortSignal} signal
 */
export function initTooltips(article, signal) {
  /** @type {Map<Element, HTMLElement>} each term's tooltip */
  const tooltips = new Map([...article.querySelectorAll("abbr[title]")].map(attachTooltip));
  /** @type {Element | undefined} */
  let activeTerm;
  /** @type {Element | undefined} keeps a dismissed tooltip hidden until the pointer re-enters its term */
  let hoveredTerm;

  /** @param {Element | undefined} term */
  function showTooltip(term) {
    if (term === activeTerm) return;
    activeTerm = term;
    for (const [candidate, tooltip] of tooltips) {
      tooltip.togglePopover(candidate === term);
      if (candidate === term) positionTooltip(tooltip, candidate);
    }
  }

  /** Returns the term that contains `target`, or whose tooltip does. @param {EventTarget | null} target */
  function findTerm(target) {
    if (!(target instanceof Node)) return undefined;
    return [...tooltips].find((pair) => pair.some((part) => part.contains(target)))?.[0];
  }

  /** @param {Event} event */
  function onActivate({ target }) {
    document.body.classList.remove("tfg-tooltips-dismissed");
    showTooltip(findTerm(target));
  }

  /** @param {PointerEvent} event */
  function onPointerMove(event) {
    // Ignore touch scrolling, and events caused by the page moving under a stationary mouse.
    if (event.pointerType === "touch" || !(event.movementX || event.movementY)) return;
    document.body.classList.remove("tfg-tooltips-dismissed");
    const term = findTerm(event.target);
    if (term !== hoveredTerm) showTooltip((hoveredTerm = term));
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown({ key }) {
    if (key === "Enter" && document.activeElement?.matches("abbr")) showTooltip(findTerm(document.activeElement));
    if (key !== "Escape") return;
    if (activeTerm instanceof HTMLElement && findTerm(document.activeElement) === activeTerm) activeTerm.focus();
    showTooltip(undefined);
    document.body.classList.add("tfg-tooltips-dismissed"); // hides the theme's tooltips too, as on a copy button
  }

  document.addEventListener("pointermove", onPointerMove, { signal });
  document.addEventListener("click", onActivate, { signal });
  document.addEventListener("focusin", onActivate, { signal });
  document.addEventListener("keydown", onKeyDown, { signal });
}

/**
 * Replaces a term with a clone without `title`, which disables the theme's and the browser's tooltips.
 * @param {Element} original
 * @param {number} index
 * @returns {[Element, HTMLElement]}
 */
function attachTooltip(original, index) {
  const term = /** @type {HTMLElement} */ (original.cloneNode(true));
  const tooltip = document.createElement("span");
  Object.assign(tooltip, { className: "tfg-tooltip", popover: "manual" });
  const definition = Object.assign(document.createElement("span"), { id: `tfg-definition-${index}` });
  tooltip.append(Object.assign(definition, { textContent: term.title }));
  if (term.dataset.term) {
    const link = Object.assign(document.createElement("a"), { textContent: "See it in the glossary" });
    link.href = new URL(term.dataset.term, location.href).href;
    tooltip.append(link);
  }
  term.removeAttribute("title");
  term.setAttribute("aria-describedby", definition.id);
  original.replaceWith(term, tooltip); // adjacent, so that the link is next in the tab order
  return [term, tooltip];
}

/**
 * Positions `tooltip` below `term`, or above if it would overflow, and within the viewport's width.
 * @param {HTMLElement} tooltip
 * @param {Element} term
 */
function positionTooltip(tooltip, term) {
  const { left, top, bottom } = term.getBoundingClientRect();
  const { width, height } = tooltip.getBoundingClientRect();
  const isAbove = bottom + height + MARGIN_PX > innerHeight && top > height;
  const x = Math.max(MARGIN_PX, Math.min(left, document.documentElement.clientWidth - width - MARGIN_PX));
  tooltip.style.left = `${scrollX + x}px`;
  tooltip.style.top = `${scrollY + (isAbove ? top - height : bottom)}px`;
}
