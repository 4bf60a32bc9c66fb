// Initialises the scripted behaviour of a page's text and of the surrounding theme.
import { enableDrawerKeyboard } from "./drawer.js";
import { initSearchNavigation } from "./search-navigation.js";
import { initTooltips } from "./tooltips.js";
import { preventLineBreaks } from "./line-breaks.js";

/** @param {AbortSignal} signal aborts when the content is replaced */
export function enhanceProse(signal) {
  const article = document.querySelector(".md-content article") ?? document.body;
  preventLineBreaks(article);
  initTooltips(article, signal);
  enableDrawerKeyboard(signal);
  initSearchNavigation(signal);
  requestAnimationFrame(() => {
    if (!signal.aborted) makeScrollersFocusable();
  });
}

/** Horizontally scrollable code and tables must be keyboard-accessible. */
function makeScrollersFocusable() {
  for (const block of document.querySelectorAll("pre > code, .md-typeset__scrollwrap")) {
    block.setAttribute("tabindex", "0");
  }
}
