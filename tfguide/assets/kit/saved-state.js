// Chooses between the state in a lab's URL and the stored state, and stores the reader's edits.

import { LabStorage } from "../lab-storage.js";
import { getNavigationType } from "../navigation-type.js";

/** @import { LabState } from "../lab-storage.js" */

/** A lab may change its own settings as it opens. A change is an edit only after one of these. */
const INPUT_EVENTS = ["pointerdown", "keydown", "click", "input", "change", "drop"];

export class SavedState {
  #hasReceivedInput = false;
  #hasEdits = false;
  #query = new URLSearchParams(location.search);
  #storage;
  #labId;
  #getState;
  #storedState;
  /** Whether the page's URL had a state for this lab when it opened. */
  hasUrlState;

  /**
   * @param {HTMLElement} root the lab
   * @param {string} labId unique within the page; also the URL key that selects the defaults
   * @param {() => LabState} getState
   * @param {AbortSignal} signal
   */
  constructor(root, labId, getState, signal) {
    this.#storage = new LabStorage(labId);
    this.#labId = labId;
    this.#getState = getState;
    this.hasUrlState = this.#query.has(labId);
    this.#storedState = this.#selectStoredState(getNavigationType(), this.#query);
    if (this.#storedState) this.#storage.saveForTab(this.#storedState);
    for (const type of INPUT_EVENTS) {
      root.addEventListener(type, () => (this.#hasReceivedInput = true), { signal, capture: true });
    }
    addEventListener("pageshow", (event) => event.persisted && this.#reloadIfOutdated(), { signal });
  }

  /** Returns the initial text of the setting `key`, or null for its default. @param {string} key */
  readText(key) {
    this.hasUrlState ||= this.#query.has(key);
    const state = this.#storedState;
    return state && Object.hasOwn(state, key) ? state[key] : this.#query.get(key);
  }

  /** Call after a setting changes. */
  saveEdit() {
    if (!this.#hasReceivedInput) return;
    this.#hasEdits = true;
    this.#storage.save(this.#getState());
  }

  /** The query parameters of a shared link, which override any stored state even at the defaults. */
  getLinkParameters() {
    const state = this.#getState();
    const isDefault = Object.values(state).every((text) => text === null);
    return { ...state, [this.#labId]: isDefault ? "defaults" : null };
  }

  /** The query parameters of the page's URL. A stored state is left out until the reader edits it. */
  getPageParameters() {
    if (this.#isShared()) return this.getLinkParameters();
    return this.hasUrlState || this.#hasEdits ? { ...this.#getState(), [this.#labId]: null } : {};
  }

  /** Call after the page's URL is written, so that Back and Forward can recognise a shared one. */
  markSharedUrl() {
    if (this.#isShared()) this.#storage.markShared(`${new URLSearchParams(location.search)}`);
  }

  #isShared() {
    return this.hasUrlState && !this.#storedState && !this.#hasEdits;
  }

  /**
   * Returns undefined if no state is stored, or if `query` takes precedence.
   * @param {NavigationTimingType} navigationType
   * @param {URLSearchParams} query
   */
  #selectStoredState(navigationType, query) {
    const tabState = navigationType === "navigate" ? undefined : this.#storage.loadForTab();
    // The URL of a history entry may hold the reader's older work.
    if (tabState && navigationType === "back_forward") return this.#storage.isShared(`${query}`) ? undefined : tabState;

    const state = tabState ?? this.#storage.loadLatest();
    if (!state || query.has(this.#labId)) return undefined;
    const entries = Object.entries(state);
    const hasSettings = entries.some(([key]) => query.has(key));
    const matchesState = entries.every(([key, text]) => query.get(key) === text);
    return hasSettings && !matchesState ? undefined : state;
  }

  /** A page from the back/forward cache lacks the edits that this tab has made in later pages. */
  #reloadIfOutdated() {
    const state = this.#selectStoredState("back_forward", new URLSearchParams(location.search));
    if (!state || JSON.stringify(state) === JSON.stringify(this.#getState())) return;
    // Without the lab's parameters, the reloaded page uses the tab's state.
    const url = new URL(location.href);
    for (const key of Object.keys(state)) url.searchParams.delete(key);
    this.hasUrlState = this.#hasEdits = false;
    history.replaceState(history.state, "", url);
    location.reload();
  }
}
