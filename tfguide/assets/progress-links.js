// Shows progress: beside each lesson in the navigation and in a `.tfg-path`, and on a `.tfg-resume` link.
import { clearLabStates } from "./lab-storage.js";
import { clearProgress, getPagePath, SITE_URL, watchProgress } from "./progress-storage.js";

/** @typedef {import("./progress-storage.js").Progress} Progress */

/** @param {AbortSignal} signal */
export function initProgressLinks(signal) {
  const pathLinks = findPageLinks(".tfg-path a");
  const links = [...findPageLinks(".md-nav--primary a.md-nav__link"), ...pathLinks];
  watchProgress((progress) => links.forEach((link) => markProgress(link, progress)), signal);
  for (const link of findPageLinks("a.tfg-resume")) initResumeLink(link, pathLinks, signal);
}

/** Returns the matching links to a page of this site, except those with a fragment. @param {string} selector */
function findPageLinks(selector) {
  const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(selector));
  return [...links].filter((link) => link.href.startsWith(SITE_URL.href) && !link.hash);
}

/** @param {HTMLAnchorElement} link @param {Progress} progress */
function markProgress(link, { lessons }) {
  const lesson = lessons[getPagePath(link)];
  const item = link.closest("li");
  if (lesson) item?.setAttribute("data-progress", lesson.finished ? "finished" : "started");
  else item?.removeAttribute("data-progress");
}

/**
 * @param {HTMLAnchorElement} link
 * @param {HTMLAnchorElement[]} pathLinks
 * @param {AbortSignal} signal
 */
function initResumeLink(link, pathLinks, signal) {
  const defaultTarget = { href: link.href, textContent: link.textContent };
  const summary = Object.assign(document.createElement("span"), { className: "tfg-tally" });
  const count = document.createElement("span");
  const button = Object.assign(document.createElement("button"), { textContent: "Clear my progress" });
  summary.append(count, button);
  button.addEventListener("click", () => {
    if (!confirm("Clear your progress, quiz answers and saved labs from this browser?")) return;
    clearProgress();
    clearLabStates();
    link.focus();
  });

  watchProgress((progress) => {
    Object.assign(link, getResumeTarget(progress, pathLinks) ?? defaultTarget);
    const finishedCount = pathLinks.filter((pathLink) => progress.lessons[getPagePath(pathLink)]?.finished).length;
    count.textContent = pathLinks.length ? `${finishedCount} of ${pathLinks.length} finished` : "";
    if (!progress.last) summary.remove();
    else if (!summary.isConnected) link.after(summary);
  }, signal);
}

/**
 * Returns the last visited lesson or, if that is finished, the next unfinished one.
 * @param {Progress} progress
 * @param {HTMLAnchorElement[]} pathLinks
 */
function getResumeTarget({ last, lessons }, pathLinks) {
  if (!last) return undefined;
  // Prefer the path's links, because the last visited lesson may have been removed from the course.
  const candidates = pathLinks.length
    ? pathLinks.map((link) => ({ page: getPagePath(link), title: link.textContent }))
    : [{ page: last, title: lessons[last]?.title }];
  // A page outside the path, such as a reference, does not move the reader along it.
  const pages = candidates.map(({ page }) => page);
  const visitedIndexes = [...Object.keys(lessons), last].map((page) => pages.indexOf(page));
  const startIndex = visitedIndexes.findLast((index) => index >= 0) ?? 0;
  const next = [...candidates.slice(startIndex), ...candidates].find(({ page }) => !lessons[page]?.finished);
  if (!next) return undefined;
  const url = new URL(next.page, SITE_URL);
  url.hash = lessons[next.page]?.section ?? "";
  return { href: url.href, textContent: `Continue: ${next.title}` };
}
