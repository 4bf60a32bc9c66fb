// Fetches and caches figure data, for both the screen and printing.
import { fetchTextSync, getDataUrl, loadData } from "./plot.js";

/** @typedef {import("./figure-style.js").Figure & {sliders: any[], buttons: any[]}} FigureWithControls */

/** @type {WeakMap<HTMLElement, any>} */
const cache = new WeakMap();

/** @returns {HTMLElement[]} */
export function getFigureElements() {
  return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-figure]"))];
}

/** @param {HTMLElement} element @param {AbortSignal} signal */
export async function fetchFigure(element, signal) {
  if (!cache.has(element)) cache.set(element, await loadData(element.dataset.figure, signal));
}

/**
 * Returns a copy of the figure (Plotly mutates its arguments), with the controls separated from the layout.
 * Fetches synchronously unless `fetchFigure` has completed.
 * @param {HTMLElement} element
 * @returns {FigureWithControls}
 */
export function getFigure(element) {
  if (!cache.has(element)) cache.set(element, JSON.parse(fetchTextSync(getDataUrl(element.dataset.figure))));
  const figure = structuredClone(cache.get(element));
  const { sliders = [], updatemenus = [], width, ...layout } = figure.layout ?? {};
  const data = figure.frames?.length ? figure.data : figure.data.map(convertToWebGl);
  const buttons = updatemenus.flatMap((/** @type {any} */ menu) => menu.buttons ?? []);
  return { ...figure, data, layout, sliders, buttons };
}

/**
 * SVG needs one element per marker, which blocks the page at tens of thousands of markers.
 * @param {any} trace
 */
function convertToWebGl(trace) {
  const values = trace.y ?? trace.x ?? [];
  // Plotly packs an array as Base64, at 6 bits a character, with a `dtype` such as "f8".
  const bitsPerValue = 8 * Number(values.dtype?.slice(1, 2));
  const pointCount = values.bdata ? (values.bdata.length * 6) / bitsPerValue : values.length;
  const isLarge = trace.type === "scatter" && trace.mode?.includes("markers") && pointCount > 10_000;
  const supportsWebGl = () => document.createElement("canvas").getContext("webgl");
  return isLarge && !trace.stackgroup && supportsWebGl() ? { ...trace, type: "scattergl" } : trace;
}
