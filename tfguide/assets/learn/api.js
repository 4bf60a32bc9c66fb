// Sends the page's requests to `tfguide learn`.
import { getPagePath, SITE_URL } from "../progress-storage.js";

const CONNECTION_FAILURE =
  "The page cannot reach tfguide learn. Start it again and open its URL in another tab; then go on here.";
/** The largest body that a browser sends on after its page has closed is 64 KiB. */
const MAX_KEEPALIVE_LENGTH = 16_000;

/**
 * Calls `onUpdate` with each line of the response, or with a `failure`.
 * @param {string} action
 * @param {object} fields
 * @param {(update: any) => void} onUpdate
 * @param {AbortSignal} [signal] stops following the response, but not the action
 */
export async function sendRequest(action, fields, onUpdate, signal) {
  const body = JSON.stringify({ page: getPagePath(location), ...fields });
  try {
    const response = await fetch(new URL(`_learn/${action}`, SITE_URL), {
      method: "POST",
      headers: { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" },
      body,
      keepalive: document.hidden && body.length < MAX_KEEPALIVE_LENGTH,
    });
    if (!response.ok || !response.body) throw new TypeError(`HTTP ${response.status}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    signal?.addEventListener("abort", () => reader.cancel());
    let buffer = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (buffer + chunk.value).split("\n");
      buffer = lines.pop() ?? "";
      for (const line of lines) onUpdate(JSON.parse(line));
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    onUpdate({ failure: CONNECTION_FAILURE });
  }
}

const SAVE_DELAY_MS = 300;

/**
 * Returns a function that calls `save` once the reader pauses, or at once if they leave the page.
 * @param {() => unknown} save
 */
export function debounceSave(save) {
  let timer = 0;
  function flush() {
    if (!timer) return;
    clearTimeout(timer);
    timer = 0;
    save();
  }
  addEventListener("visibilitychange", flush);
  return () => {
    clearTimeout(timer);
    timer = setTimeout(flush, SAVE_DELAY_MS);
  };
}
