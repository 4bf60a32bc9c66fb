// Fixes to the theme's search box: pasted text starts a search, and on a phone, a navigation that
// closes the search decides the scroll position.

/** @param {AbortSignal} signal */
export function initSearchNavigation(signal) {
  document.querySelector(".md-search")?.addEventListener("click", onResultClick, { signal });
  addEventListener("popstate", releaseScrollLock, { signal });
  document.querySelector(".md-search__input")?.addEventListener("input", startSearch, { signal });
}

/**
 * Material reads the query on `keyup`, which a paste by mouse or touch does not fire.
 * @param {Event} event
 */
function startSearch(event) {
  event.target?.dispatchEvent(new KeyboardEvent("keyup"));
}

/**
 * Material locks scrolling while search is open. On close, it restores the previous scroll
 * position, even on another page. Releasing the lock first prevents that.
 */
function releaseScrollLock() {
  document.body.removeAttribute("data-md-scrolllock");
  document.body.style.top = "";
}

/** @param {Event} event */
function onResultClick(event) {
  const link = event.target instanceof Element && event.target.closest("a.md-search-result__link");
  if (!(link instanceof HTMLAnchorElement && document.body.hasAttribute("data-md-scrolllock"))) return;
  releaseScrollLock();

  // For a link to the current URL, the theme would restore the locked scroll position.
  if (link.pathname === location.pathname && link.hash === location.hash) {
    event.preventDefault();
    event.stopPropagation();
    document.getElementById(decodeURIComponent(link.hash.slice(1)))?.scrollIntoView();
  }
}
