// Keeps a lab's state in the query string, so that it can be reloaded or shared at any moment.

/** @import { SavedState } from "./saved-state.js" */

/** Browsers rate-limit history changes, so continuous updates are throttled to this interval. */
const THROTTLE_MS = 350;

/** Returns the page's URL with `parameters` applied. @param {Record<string, string | null>} parameters null deletes */
export function createUrl(parameters) {
  const url = new URL(location.href);
  for (const [key, text] of Object.entries(parameters)) {
    if (text === null) url.searchParams.delete(key);
    else url.searchParams.set(key, text);
  }
  return url;
}

export class UrlState {
  #pathname = location.pathname;
  #timer = 0;
  #isDirty = false;
  #root;
  #savedState;

  /**
   * @param {HTMLElement} root the lab
   * @param {SavedState} savedState
   * @param {AbortSignal} signal
   */
  constructor(root, savedState, signal) {
    this.#root = root;
    this.#savedState = savedState;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    // Write before a link is followed or copied, and after any other interaction.
    for (const type of ["pointerdown", "click", "focusin"]) {
      addEventListener(type, () => this.writeUrl(), { signal, capture: true });
    }
    for (const type of ["click", "keyup", "change", "beforeunload"]) {
      addEventListener(type, () => this.writeUrl(), { signal });
    }
    // Same-page history navigation keeps the lab's state, which overwrites the restored URL.
    addEventListener("popstate", () => this.writeUrl(), { signal });
  }

  update() {
    this.#setFragmentToLab();
    this.#isDirty = true;
    if (this.#timer) return;
    const tick = () => {
      this.#timer = this.#isDirty ? window.setTimeout(tick, THROTTLE_MS) : 0;
      this.#isDirty = false;
      this.writeUrl();
    };
    this.#timer = window.setTimeout(tick);
  }

  /** While the lab is visible, replaces a stale fragment, so that a shared URL opens at the lab. */
  #setFragmentToLab() {
    const labUrl = new URL(location.href);
    labUrl.hash = this.#root.id;
    if (!location.hash || location.hash === labUrl.hash || location.pathname !== this.#pathname) return;
    const { top, bottom } = this.#root.getBoundingClientRect();
    if (bottom > 0 && top < innerHeight) history.replaceState(history.state, "", labUrl);
  }

  writeUrl() {
    // Instant navigation changes the URL shortly before it aborts the lab.
    if (location.pathname !== this.#pathname) return;
    const url = createUrl(this.#savedState.getPageParameters());
    if (`${url.searchParams}` !== `${new URLSearchParams(location.search)}`) {
      history.replaceState(history.state, "", url);
    }
    this.#savedState.markSharedUrl();
    // The theme makes heading links absolute, with the query string from when the page loaded.
    for (const link of document.links) {
      const isSamePage = link.hash && link.origin === url.origin && link.pathname === url.pathname;
      if (isSamePage && link.search !== location.search) link.search = location.search;
    }
  }
}
