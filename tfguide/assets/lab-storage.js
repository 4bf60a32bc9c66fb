// Stores each lab's state: the last edit in any tab in localStorage, and each tab's own in sessionStorage.
import { getPagePath, SITE_URL } from "./progress-storage.js";
import { readJson, removeEntries, writeJson } from "./web-storage.js";

/** @typedef {Record<string, string | null>} LabState each setting's text by URL key, or null for its default */

// Sites on one origin share their storage.
const KEY_PREFIX = `tfguide.lab:${SITE_URL.pathname}:`;

export class LabStorage {
  #key;

  /** @param {string} labId unique within the current page */
  constructor(labId) {
    this.#key = `${KEY_PREFIX}${getPagePath(location)}:${labId}`;
  }

  /** Returns the state after the last edit in any tab. */
  loadLatest() {
    const isStale = readJson("sessionStorage", `${this.#key}:unsaved`);
    return isStale ? this.loadForTab() : validateState(readJson("localStorage", this.#key));
  }

  /** Returns the reader's own state that this tab showed last. */
  loadForTab() {
    return validateState(readJson("sessionStorage", this.#key));
  }

  /** @param {LabState} state */
  save(state) {
    // If localStorage is full, the tab's copy is newer.
    writeJson("sessionStorage", `${this.#key}:unsaved`, !writeJson("localStorage", this.#key, state));
    this.saveForTab(state);
  }

  /** @param {LabState} state */
  saveForTab(state) {
    writeJson("sessionStorage", this.#key, state);
  }

  /** Records that this tab opened a shared URL. @param {string} query */
  markShared(query) {
    writeJson("sessionStorage", `${this.#key}:shared?${query}`, true);
  }

  /** @param {string} query */
  isShared(query) {
    return Boolean(readJson("sessionStorage", `${this.#key}:shared?${query}`));
  }
}

export function clearLabStates() {
  removeEntries("localStorage", KEY_PREFIX);
  removeEntries("sessionStorage", KEY_PREFIX);
}

/** @param {unknown} value */
function validateState(value) {
  const isValid =
    value instanceof Object && Object.values(value).every((text) => text === null || typeof text === "string");
  return isValid ? /** @type {LabState} */ (value) : undefined;
}
