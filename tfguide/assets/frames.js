// Loads each output's frame when it approaches the viewport.
import { initDeferredFigures } from "./figures.js";
import { mountDeferred, mountFrame } from "./frame.js";
import { isSaveDataEnabled, onNearViewport } from "./lazy-load.js";
import { waitForIdle } from "./scheduling.js";

/** Printing cannot wait for a frame to draw, so the others load once the page has been open a while. */
const BACKGROUND_DELAY_MS = 5000;
const MAX_BACKGROUND_FRAMES = 24;

/** @type {WeakSet<HTMLElement>} */
const startedElements = new WeakSet();

/** @param {AbortSignal} signal aborts when the page's content is replaced @param {ParentNode} root */
export function initFrames(signal, root = document) {
  for (const element of root.querySelectorAll(".tfg-deferred"))
    mountDeferred(element, () => initDeferredFigures(element, signal));
  const elements = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".tfg-frame"))];
  for (const element of elements) {
    const hasPrompt = element.querySelector(".tfg-prompt:not([hidden])");
    if (hasPrompt) loadFrame(element, signal);
    else onNearViewport(element, signal, () => loadFrame(element, signal));
  }
  if (elements.length && !isSaveDataEnabled())
    setTimeout(() => loadInBackground(elements, signal).catch(() => {}), BACKGROUND_DELAY_MS);
}

/** @param {HTMLElement[]} elements @param {AbortSignal} signal */
async function loadInBackground(elements, signal) {
  for (const element of elements.slice(0, MAX_BACKGROUND_FRAMES)) {
    await waitForIdle(signal);
    if (element.clientWidth) await loadFrame(element, signal); // the width is 0 in a hidden tab
  }
}

/** @param {HTMLElement} element @param {AbortSignal} signal */
async function loadFrame(element, signal) {
  if (startedElements.has(element)) return;
  startedElements.add(element);
  const loadMarkup = async () => (await fetchFile(`frames/${element.dataset.frame}.json`)).json();
  await mountFrame(element, loadMarkup, loadLibrary, signal);
}

/** @type {Map<string, Promise<string>>} */
const libraries = new Map();

/** The page fetches a library for all its frames, which have no origin and so no HTTP cache. @param {string} name */
function loadLibrary(name) {
  const dataUrl = libraries.get(name) ?? fetchFile(`libraries/${name}`).then(readDataUrl);
  libraries.set(name, dataUrl);
  dataUrl.catch(() => libraries.delete(name));
  return dataUrl;
}

/** @param {string} path */
async function fetchFile(path) {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`Failed to fetch ${response.url}: HTTP ${response.status}`);
  return response;
}

/** @param {Response} response @returns {Promise<string>} */
async function readDataUrl(response) {
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  return new Promise((resolve) => (reader.onload = () => resolve(String(reader.result))));
}
