// Prepares a page for printing, together with print.css. The browser prints as soon as the
// `beforeprint` handlers return, so this module is synchronous.
import { getCaptions } from "./figure-controls.js";
import { getFigure, getFigureElements } from "./figure-data.js";
import { styled } from "./figure-style.js";
import { loadPlotlySync } from "./plot.js";

/** The printable area of A4 and Letter in CSS pixels, minus the padding of an enclosing box. */
const [PAGE_WIDTH, PAGE_HEIGHT] = [640, 880];
const UNWRAPPABLE_SELECTOR = ".tfg-rich, .tfg-numbered, .tfg-maths, .md-typeset__table";

/** @param {AbortSignal} signal aborts when the reader leaves the page */
export function initPrinting(signal) {
  /** @type {(() => void)[]} */
  const cleanups = [];
  const restore = () => cleanups.splice(0).forEach((cleanup) => cleanup());
  function prepare() {
    restore();
    // Measure offscreen, because an element's own container may be narrow or collapsed.
    const offscreen = Object.assign(document.createElement("div"), { className: "tfg-bench md-typeset" });
    document.body.append(offscreen);
    cleanups.push(useLightScheme());
    for (const block of document.querySelectorAll(UNWRAPPABLE_SELECTOR))
      setPrintScale(/** @type {HTMLElement} */ (block), offscreen);
    for (const viewport of document.querySelectorAll(".tfg-frame[data-state=ready] .tfg-viewport"))
      setFrameScale(/** @type {HTMLElement} */ (viewport));
    for (const element of getFigureElements()) cleanups.push(addPrintedFigure(element, offscreen));
    offscreen.remove();
  }
  addEventListener("beforeprint", prepare, { signal });
  addEventListener("afterprint", restore, { signal });
}

function useLightScheme() {
  const { dataset } = document.body;
  if (dataset.mdColorScheme !== "slate") return () => {};
  dataset.mdColorScheme = "default";
  return () => (dataset.mdColorScheme = "slate");
}

/** Sets `--tfg-fit` if `block` is too wide. @param {HTMLElement} block @param {HTMLElement} offscreen */
function setPrintScale(block, offscreen) {
  if (block.parentElement?.closest(UNWRAPPABLE_SELECTOR)) return;
  const copy = /** @type {HTMLElement} */ (block.cloneNode(true));
  for (const player of copy.querySelectorAll("audio, video, iframe")) player.remove();
  copy.style.width = "min-content";
  offscreen.replaceChildren(copy);
  if (copy.offsetWidth > PAGE_WIDTH) block.style.setProperty("--tfg-fit", `${PAGE_WIDTH / copy.offsetWidth}`);
}

/** A frame cannot lay itself out again in time, so it is printed as a picture. @param {HTMLElement} viewport */
function setFrameScale(viewport) {
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (viewport.firstElementChild);
  const scale = Math.min(1, PAGE_WIDTH / offsetWidth, PAGE_HEIGHT / offsetHeight);
  viewport.style.setProperty("--tfg-print-scale", `${scale}`);
  viewport.style.setProperty("--tfg-print-height", `${offsetHeight * scale}px`);
}

/**
 * Draws a separate copy of the figure for printing. Returns a function that removes it.
 * @param {HTMLElement} element
 * @param {HTMLElement} offscreen
 */
function addPrintedFigure(element, offscreen) {
  const printed = Object.assign(document.createElement("div"), { className: "tfg-printed" });
  const plot = printed.appendChild(document.createElement("div"));
  plot.style.width = `${PAGE_WIDTH}px`;
  offscreen.replaceChildren(printed);
  try {
    const { data, layout, captions } = getCurrentFigure(element);
    const size = { width: PAGE_WIDTH, height: Math.min(layout.height ?? 320, PAGE_HEIGHT) };
    const Plotly = loadPlotlySync();
    Plotly.newPlot(plot, styled(plot, { data, layout: { ...layout, ...size }, config: { staticPlot: true } }));
    // A 3-D scene is painted in the next frame, after printing, so use a snapshot.
    if (plot.querySelector(".gl-container > *")) {
      printed.innerHTML = `<div>${Plotly.Snapshot.toSVG(plot)}</div>`;
    }
    printed.append(captions.join(", "));
  } catch (error) {
    printed.textContent = "This figure could not be loaded.";
    reportError(error);
  }
  element.after(printed);
  return () => {
    printed.remove();
    // After `print()`, Plotly's promises are still pending.
    setTimeout(() => /** @type {any} */ (window).Plotly?.purge(plot));
  };
}

/** Returns the figure in its current control state, or its initial state if not drawn. @param {any} element */
function getCurrentFigure(element) {
  const { data, layout, sliders } = getFigure(element);
  /** @type {HTMLElement | null} */
  const controls = element.parentElement.querySelector(".tfg-controls");
  if (!controls || element.dataset.state !== "ready") {
    return { data, layout, captions: sliders.map((slider) => getCaptions(slider)[slider.active ?? 0]) };
  }
  // Discard the on-screen template and height.
  const { template, height, ...currentLayout } = structuredClone(element.layout);
  const captions = [...controls.querySelectorAll("label")].map((label) => label.textContent);
  return { data: structuredClone(element.data), layout: { ...layout, ...currentLayout }, captions };
}
