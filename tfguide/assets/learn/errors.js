// Shows an error with a link to its line, and to the section of the course that explains it.
import { SITE_URL } from "../progress-storage.js";
import { stripMarkup } from "../search-words.js";
import { createButton, createElement } from "./dom.js";

/** @type {Promise<(query: string) => import("../search-errors.js").Match[] | undefined> | undefined} */
let matcherPromise;

async function loadMatcher() {
  const { createErrorMatcher } = await import("../search-errors.js");
  const response = await fetch(new URL("_learn/help", SITE_URL));
  return createErrorMatcher(response.ok ? (await response.json()).docs : []);
}

/**
 * @param {string} message
 * @param {{ editor: ReturnType<typeof import("./editor.js").createEditor>, line: number, label: string }} [location]
 */
export function createErrorBox(message, location) {
  const links = createElement("p");
  if (location) links.append(createButton(location.label, () => location.editor.selectLine(location.line)), " ");
  location?.editor.markLine(location.line);
  if (/Error|Exception/.test(message)) appendHelpLink(links, message).catch(() => (matcherPromise = undefined));
  return createElement("div", { className: "tfg-problem" }, createElement("pre", { role: "alert" }, message), links);
}

/** @param {Element} parent @param {string} message */
async function appendHelpLink(parent, message) {
  const section = (await (matcherPromise ??= loadMatcher()))(message)?.[0]?.section;
  if (!section) return;
  const href = new URL(section.location, SITE_URL).href;
  parent.append(createElement("a", { href, target: "_blank" }, `Help: ${stripMarkup(section.title)}`));
}
