// JSON values in Web Storage. Access may be denied, the quota exceeded, or an entry corrupt.

/** @typedef {"localStorage" | "sessionStorage"} StorageName */

/**
 * Returns undefined if the entry is missing, corrupt or inaccessible.
 * @param {StorageName} storageName
 * @param {string} key
 * @returns {any}
 */
export function readJson(storageName, key) {
  try {
    return JSON.parse(window[storageName].getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

/**
 * Returns whether the write succeeded.
 * @param {StorageName} storageName
 * @param {string} key
 * @param {unknown} value
 */
export function writeJson(storageName, key, value) {
  try {
    window[storageName].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Removes the entries whose key starts with `prefix`. @param {StorageName} storageName @param {string} prefix */
export function removeEntries(storageName, prefix) {
  try {
    const storage = window[storageName];
    for (const key of Object.keys(storage)) if (key.startsWith(prefix)) storage.removeItem(key);
  } catch {
    // Access is denied, so nothing was stored.
  }
}
