// Renders figures while the reader is idle, or at the latest when they approach the viewport.
import { addControls } from "./figure-controls.js";
import { fetchFigure, getFigure, getFigureElements } from "./figure-data.js";
import { isSaveDataEnabled, onNearViewport } from "./lazy-load.js";
import { drawFigure, loadPlotly, prefetchPlotly } from "./plot.js";
import { initPrinting } from "./print.js";
import { waitForIdle, waitForLabs } from "./scheduling.js";

/** Each figure uses memory, and possibly one of a limited number of WebGL contexts. */
const MAX_PRERENDERED_FIGURES = 8;

/** @param {AbortSignal} signal aborts when the reader leaves the page */
export function initFigures(signal) {
  initPrinting(signal);
  const elements = getFigureElements();
  if (!elements.length) return;
  const initialLabsLoaded = waitForLabs();
  // Under Save-Data, labs load lazily too, so each figure checks for them again.
  const waitForNetwork = isSaveDataEnabled() ? waitForLabs : () => initialLabsLoaded;
  for (const element of elements) {
    showStatus(element, "waiting", "Loading the figure…");
    onNearViewport(element, signal, () => waitForNetwork().then(() => renderFigure(element, signal)));
  }
  // A figure that fails here is retried, and its error reported, when it approaches the viewport.
  if (!isSaveDataEnabled())
    waitForNetwork()
      .then(() => prerenderFigures(elements.slice(0, MAX_PRERENDERED_FIGURES), signal))
      .catch(() => {});
}

/** Draws the figures that a click has inserted. @param {Element} parent @param {AbortSignal} signal */
export function initDeferredFigures(parent, signal) {
  for (const element of getFigureElements()) if (parent.contains(element)) renderFigure(element, signal);
}

/** Waits for idle before each blocking step. @param {HTMLElement[]} elements @param {AbortSignal} signal */
async function prerenderFigures(elements, signal) {
  signal.throwIfAborted();
  await Promise.all([fetchFigure(elements[0], signal), prefetchPlotly()]);
  await waitForIdle(signal);
  await loadPlotly();
  for (const element of elements) {
    await fetchFigure(element, signal);
    await waitForIdle(signal);
    if (element.clientWidth) await renderFigure(element, signal); // the width is 0 in a hidden tab
  }
}

/** @type {WeakSet<HTMLElement>} */
const startedElements = new WeakSet();

/** @param {HTMLElement} element @param {AbortSignal} signal */
async function renderFigure(element, signal) {
  if (signal.aborted || startedElements.has(element)) return;
  startedElements.add(element);
  try {
    const [Plotly] = await Promise.all([loadPlotly(), fetchFigure(element, signal)]);
    const { buttons, sliders, ...figure } = getFigure(element);
    element.replaceChildren();
    await drawFigure(element, figure, signal);
    if (signal.aborted) return;
    addControls(Plotly, element, buttons, sliders);
    element.dataset.state = "ready";
  } catch (error) {
    if (signal.aborted) return;
    showRetryButton(element, signal);
    reportError(error);
  }
}

/** @param {HTMLElement} element @param {AbortSignal} signal */
function showRetryButton(element, signal) {
  const retry = Object.assign(document.createElement("button"), { textContent: "Try again" });
  retry.addEventListener("click", () => {
    startedElements.delete(element);
    showStatus(element, "waiting", "Loading the figure…");
    renderFigure(element, signal);
  });
  showStatus(element, "failed", "This figure could not be loaded. Check your connection. ", retry);
}

/** @param {HTMLElement} element @param {string} state @param {(string | Node)[]} message */
function showStatus(element, state, ...message) {
  const status = Object.assign(document.createElement("p"), { className: "tfg-figure-status" });
  status.append(...message);
  element.replaceChildren(status);
  element.dataset.state = state;
}
