// Initialises each component when a page loads, and aborts it when the reader navigates away.
import { scrollToAnchor } from "./anchors.js";
import { initFigures } from "./figures.js";
import { initFrames } from "./frames.js";
import { initLabs } from "./labs.js";
import { updateNavigationType } from "./navigation-type.js";
import { initProgress } from "./progress.js";
import { enhanceProse } from "./prose.js";
import { initScrollPosition } from "./scroll-position.js";
import { initTouchSliders } from "./touch-sliders.js";

/** @type {{ path: string, article: Element, pageController: AbortController,
 *   contentController: AbortController } | undefined} */
let currentPage;

function initPage() {
  // Search results are <article> elements too.
  const article = document.querySelector(".md-content article") ?? document.body;
  if (article === currentPage?.article) return;
  // The theme refetches the page even for a same-page link.
  const samePage = currentPage?.path === location.pathname ? currentPage : undefined;
  currentPage?.contentController.abort();
  if (samePage) transferState(samePage.article, article);
  else if (currentPage) {
    currentPage.pageController.abort();
    updateNavigationType();
  }

  const pageController = samePage?.pageController ?? new AbortController();
  currentPage = { path: location.pathname, article, pageController, contentController: new AbortController() };
  if (!samePage) {
    scrollToAnchor();
    for (const init of [initLabs, initFigures, initTouchSliders]) init(pageController.signal);
  }
  for (const init of [enhanceProse, initFrames, initProgress]) init(currentPage.contentController.signal);
  if (!samePage) initScrollPosition(pageController.signal); // after initProgress has added its footer
  const [banner, { signal }] = [article.querySelector(".tfg-pending"), currentPage.contentController];
  if (banner) import("./drafts.js").then(({ pollRuns }) => pollRuns(banner, signal));
}

/**
 * Preserves labs, figures, open <details> elements and selected tabs.
 * @param {Element} oldArticle
 * @param {Element} newArticle
 */
function transferState(oldArticle, newArticle) {
  /** @type {(selector: string, transfer: (oldElement: any, newElement: any) => void) => void} */
  function forEachPair(selector, transfer) {
    const [oldElements, newElements] = [oldArticle, newArticle].map((article) => article.querySelectorAll(selector));
    if (oldElements.length === newElements.length)
      oldElements.forEach((oldElement, index) => transfer(oldElement, newElements[index]));
  }
  forEachPair("details:not(.tfg-lab *)", (oldElement, newElement) => (newElement.open = oldElement.open));
  forEachPair(".tabbed-set > input", (oldElement, newElement) => (newElement.checked = oldElement.checked));
  forEachPair(".tfg-lab, .tfg-figure:not(.tfg-deferred *)", (oldElement, newElement) => newElement.replaceWith(oldElement));
}

// Material and Zensical replace pages without reloading, and emit each one on `document$`.
const documentObservable = /** @type {any} */ (window).document$ ?? { subscribe: queueMicrotask.bind(window) };
documentObservable.subscribe(initPage);
