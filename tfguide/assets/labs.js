// Mounts docs/labs/NAME.js, with the data that snippets/NAME.py published.
import { isSaveDataEnabled, onNearViewport } from "./lazy-load.js";
import { drawFigure, loadData } from "./plot.js";

/**
 * @typedef {object} LabContext
 * @property {any} data the data that the snippet published
 * @property {Record<string, any>} others the data published by each lesson listed after the directive's `with`
 * @property {AbortSignal} signal aborts when the reader leaves the page
 * @property {(element: HTMLElement, traces: any[], layout?: any) => Promise<void>} plot draws or
 *   redraws a chart in the site's style
 */

/** @typedef {(root: HTMLElement, context: LabContext) => void | Promise<void>} Mount */

/**
 * Labs load eagerly, so that each has its final height before the reader scrolls to it.
 * @param {AbortSignal} signal aborts when the reader leaves the page
 */
export function initLabs(signal) {
  for (const root of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll(".tfg-lab")
  )) {
    const message = showMessage(root, "Loading the lab…");
    const startLoading = () => root.dataset.state === "waiting" && loadLab(root, signal);
    root.dataset.state = "waiting";
    message.addEventListener("focus", startLoading);
    if (isSaveDataEnabled()) onNearViewport(root, signal, startLoading);
    else startLoading();
  }
}

/** @param {HTMLElement} root @param {AbortSignal} signal */
async function loadLab(root, signal) {
  root.dataset.state = "loading";
  const name = encodeURIComponent(root.dataset.lab ?? "");
  try {
    const [labModule, data, others] = await Promise.all([
      import(new URL(`../../labs/${name}.js`, import.meta.url).href),
      loadData(root.dataset.values, signal),
      loadOtherLessons(JSON.parse(root.dataset.others ?? "{}"), signal),
      root.hasAttribute("data-kit") && import("./kit.js"), // preload, in parallel with the lab's module
    ]);
    if (!signal.aborted) await mountLab(root, labModule.default, { data, others }, signal);
    root.dataset.state = "ready";
  } catch (error) {
    if (signal.aborted) return;
    root.dataset.state = "failed";
    const reloadButton = Object.assign(document.createElement("button"), {
      textContent: "Reload the page",
    });
    reloadButton.addEventListener("click", () => location.reload());
    showMessage(root, "This lab could not be loaded. Check your connection. ", reloadButton).role = "alert";
    throw error;
  }
}

/** @param {Record<string, string>} files data file names, by lesson @param {AbortSignal} signal */
async function loadOtherLessons(files, signal) {
  const pendingEntries = Object.entries(files).map(async ([lesson, file]) => [
    lesson,
    await loadData(file, signal),
  ]);
  return Object.fromEntries(await Promise.all(pendingEntries));
}

/**
 * @param {HTMLElement} root
 * @param {Mount} mount
 * @param {Pick<LabContext, "data" | "others">} published
 * @param {AbortSignal} signal
 */
async function mountLab(root, mount, published, signal) {
  const hadFocus = root.contains(document.activeElement);
  const bottom = root.getBoundingClientRect().bottom;
  root.replaceChildren();
  const plot = /** @type {LabContext["plot"]} */ (
    (element, traces, layout) => drawFigure(element, { data: traces, layout }, signal)
  );
  const mounted = mount(root, { ...published, signal, plot });
  // Not every browser implements scroll anchoring, so compensate for growth above the viewport.
  if (bottom < 0) scrollBy(0, root.getBoundingClientRect().bottom - bottom);
  await mounted;
  if (hadFocus) /** @type {HTMLElement | null} */ (root.querySelector("button, input"))?.focus();
}

/**
 * The message is focusable, so that Tab does not skip a lab that has not loaded.
 * @param {HTMLElement} root
 * @param {(string | Node)[]} content
 */
function showMessage(root, ...content) {
  const message = Object.assign(document.createElement("p"), {
    className: "lab-loading",
    tabIndex: 0,
  });
  message.append(...content);
  root.replaceChildren(message);
  return message;
}
