// Stores the reader's progress in localStorage.

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {boolean} finished
 * @property {string[]} answers the quiz answers that the reader has opened
 * @property {string} section the id of the last section heading read, or ""
 */

/**
 * @typedef {object} Progress
 * @property {string} [last] the page of the last visited lesson
 * @property {Record<string, Lesson>} lessons by page, from the least to the most recently visited
 */

export const SITE_URL = new URL("../..", import.meta.url);
// Sites on one origin, such as a user's GitHub Pages, share their storage.
const STORAGE_KEY = `tfguide.progress:${SITE_URL.pathname}`;

/** Replaces localStorage after a failed write, until the next page load. @type {Progress | undefined} */
let memoryFallback;

/**
 * Returns a page's path relative to the site root, without a trailing "index.html".
 * @param {{pathname: string}} url
 */
export function getPagePath({ pathname }) {
  return `./${pathname.slice(SITE_URL.pathname.length).replace(/(^|\/)index\.html$/, "$1")}`;
}

/** @returns {Progress} */
export function loadProgress() {
  if (memoryFallback) return memoryFallback;
  try {
    const progress = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "");
    if (Object.values(progress.lessons).every((lesson) => Array.isArray(lesson.answers))) return progress;
  } catch {
    // The entry is missing or corrupt, or storage access is denied.
  }
  return { lessons: {} };
}

/**
 * Applies `changes` to the lesson at `page`, and marks it as the last visited.
 * Rereads storage first, to preserve writes from other tabs.
 * @param {string} page
 * @param {Partial<Lesson>} changes
 */
export function saveLesson(page, changes) {
  const { [page]: savedLesson, ...otherLessons } = loadProgress().lessons;
  const lesson = savedLesson ?? { title: "", finished: false, answers: [], section: "" };
  writeProgress({ last: page, lessons: { ...otherLessons, [page]: { ...lesson, ...changes } } });
}

export function clearProgress() {
  writeProgress({ lessons: {} });
}

/** @param {Progress} progress */
function writeProgress(progress) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(progress));
    memoryFallback = undefined;
  } catch {
    memoryFallback = progress;
  }
  dispatchEvent(new Event("tfguide:progress"));
}

/**
 * Calls `listener` immediately, and after each change in this tab or another.
 * @param {(progress: Progress) => void} listener
 * @param {AbortSignal} signal
 */
export function watchProgress(listener, signal) {
  const notify = () => listener(loadProgress());
  for (const type of ["tfguide:progress", "storage", "pageshow"]) addEventListener(type, notify, { signal });
  notify();
}
