// How the reader reached the current page. The browser reports this only for a full page load.

const [loadEntry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

/** @type {NavigationTimingType} */
let navigationType = loadEntry?.type ?? "navigate";
/** @type {string | undefined} */
let clickedPath;

addEventListener(
  "click",
  ({ target }) => {
    const link = target instanceof Element && target.closest("a[href]");
    if (link instanceof HTMLAnchorElement) clickedPath = link.pathname;
  },
  { capture: true },
);

/** Call when instant navigation has replaced the page. `popstate` cannot tell: fragment links fire it too. */
export function updateNavigationType() {
  navigationType = clickedPath === location.pathname ? "navigate" : "back_forward";
  clickedPath = undefined;
}

export const getNavigationType = () => navigationType;
