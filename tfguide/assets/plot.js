// Loads plotly.js on first use, and restyles figures when the colour scheme or their width changes.
import { styled } from "./figure-style.js";

/** @typedef {import("./figure-style.js").Figure} Figure */

const PLOTLY_URL = new URL("plotly.min.js", import.meta.url).href;

/** @type {Promise<any> | undefined} */
let loadPromise;
/** @type {Promise<unknown> | undefined} */
let prefetchPromise;

/** Downloads plotly.js without executing it. Never rejects: `loadPlotly` reports failures. */
export function prefetchPlotly() {
  if (loadPromise) return loadPromise.catch(() => {});
  return (prefetchPromise ??= new Promise((resolve) => {
    const link = Object.assign(document.createElement("link"), { rel: "preload", as: "script", href: PLOTLY_URL });
    link.fetchPriority = "low";
    link.onload = link.onerror = resolve;
    document.body.append(link); // instant navigation would remove it from <head>
  }));
}

/** @returns {Promise<any>} the Plotly namespace */
export function loadPlotly() {
  return (loadPromise ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = PLOTLY_URL;
    script.fetchPriority = "low";
    script.onload = () => {
      adoptPlotlyStyles();
      resolve(/** @type {any} */ (window).Plotly);
    };
    script.onerror = () => {
      loadPromise = undefined;
      reject(new Error(`Failed to load ${PLOTLY_URL}`));
    };
    document.head.append(script);
  }));
}

/** @returns {any} the Plotly namespace, loaded synchronously if necessary */
export function loadPlotlySync() {
  const globals = /** @type {any} */ (window);
  if (!globals.Plotly) {
    document.head.append(Object.assign(document.createElement("script"), { text: fetchTextSync(PLOTLY_URL) }));
    adoptPlotlyStyles();
    loadPromise ??= Promise.resolve(globals.Plotly);
  }
  return globals.Plotly;
}

/** Blocks the main thread. For `beforeprint` handlers, which cannot await. @param {string} url */
export function fetchTextSync(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.send();
  if (request.status !== 200) throw new Error(`Failed to fetch ${url}: HTTP ${request.status}`);
  return request.responseText;
}

/** Instant navigation removes Plotly's <style> elements from <head>, but keeps adopted style sheets. */
function adoptPlotlyStyles() {
  const sheet = new CSSStyleSheet();
  for (const style of document.querySelectorAll("style")) {
    if (!style.id.startsWith("plotly.js")) continue;
    for (const rule of style.sheet?.cssRules ?? []) sheet.insertRule(rule.cssText, sheet.cssRules.length);
  }
  document.adoptedStyleSheets.push(sheet);
}

/** @param {string | undefined} name */
export function getDataUrl(name) {
  return new URL(`data/${name}.json`, import.meta.url).href;
}

/** @param {string | undefined} name @param {AbortSignal} signal */
export async function loadData(name, signal) {
  const response = await fetch(getDataUrl(name), { signal });
  if (!response.ok) throw new Error(`Failed to fetch ${response.url}: HTTP ${response.status}`);
  return response.json();
}

/** The unstyled layout of each drawn element. @type {WeakMap<HTMLElement, any>} */
const layouts = new WeakMap();

/**
 * Draws or redraws `figure` in `element`, and purges it when `signal` aborts.
 * @param {HTMLElement} element
 * @param {Figure} figure
 * @param {AbortSignal} signal
 */
export async function drawFigure(element, figure, signal) {
  const Plotly = await loadPlotly();
  if (signal.aborted) return;
  const isFirstDraw = !layouts.has(element);
  layouts.set(element, figure.layout);
  await Plotly.react(element, styled(element, figure));
  if (isFirstDraw) observeSizeAndTheme(Plotly, element, signal);
}

/** @param {any} Plotly @param {HTMLElement} element @param {AbortSignal} signal */
function observeSizeAndTheme(Plotly, element, signal) {
  let width = element.clientWidth;
  const restyle = () => {
    const { layout } = styled(element, { data: [], layout: layouts.get(element) });
    width = element.clientWidth; // 0 in a hidden tab, which is restyled when it is shown
    if (width) Plotly.relayout(element, { template: layout.template, width });
  };
  const resizeObserver = new ResizeObserver(() => element.clientWidth !== width && restyle());
  const themeObserver = new MutationObserver(restyle);
  resizeObserver.observe(element);
  themeObserver.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  const dispose = () => {
    resizeObserver.disconnect();
    themeObserver.disconnect();
    Plotly.purge(element);
  };
  if (signal.aborted) dispose();
  else signal.addEventListener("abort", dispose);
}
