// Tracks the reader's progress and quiz answers in their browser.
import { initProgressLinks } from "./progress-links.js";
import { clearAnswers, persistAnswers } from "./quizzes.js";
import { getPagePath, saveLesson, watchProgress } from "./progress-storage.js";

/** @param {AbortSignal} signal aborts when the content is replaced */
export function initProgress(signal) {
  // A lesson is a page with code to run or a quiz to answer.
  const article = document.querySelector("article:has(.tfg-toolbar, .quiz)");
  if (article) {
    const page = getPagePath(location);
    saveLesson(page, { title: getTitle(article) });
    persistAnswers(article, page, signal);
    trackSection(article, page, signal);
    article.append(createFooter(article, page, signal));
  }
  initProgressLinks(signal);
}

/** @param {Element} article */
function getTitle(article) {
  const heading = article.querySelector("h1");
  const permalink = heading?.querySelector(".headerlink")?.textContent ?? "";
  return heading?.textContent?.replace(permalink, "").trim() ?? document.title;
}

/**
 * Saves the current section on scroll, debounced.
 * @param {Element} article
 * @param {string} page
 * @param {AbortSignal} signal
 */
function trackSection(article, page, signal) {
  const headings = [...article.querySelectorAll(":scope > h2[id]")];
  let timer = 0;
  function saveSection() {
    // Instant navigation changes the URL shortly before it replaces the content.
    if (!article.isConnected || getPagePath(location) !== page) return;
    const currentHeading = headings.findLast((heading) => heading.getBoundingClientRect().top < innerHeight / 2);
    saveLesson(page, { section: currentHeading?.id ?? "" });
  }
  function scheduleSave() {
    clearTimeout(timer);
    timer = setTimeout(saveSection, 300);
  }
  addEventListener("scroll", scheduleSave, { signal, passive: true });
}

/**
 * Creates the lesson's footer, whose checkbox overrides the `finished` state.
 * @param {Element} article
 * @param {string} page
 * @param {AbortSignal} signal
 */
function createFooter(article, page, signal) {
  const footer = Object.assign(document.createElement("div"), { className: "tfg-finish" });
  const checkbox = Object.assign(document.createElement("input"), { type: "checkbox" });
  checkbox.addEventListener("change", () => saveLesson(page, { finished: checkbox.checked }));
  watchProgress(({ lessons }) => (checkbox.checked = Boolean(lessons[page]?.finished)), signal);
  footer.appendChild(document.createElement("label")).append(checkbox, "I have finished this lesson");

  if (article.querySelector(".quiz")) {
    const button = Object.assign(document.createElement("button"), { textContent: "Clear my quiz answers" });
    button.addEventListener("click", () => clearAnswers(article, page));
    footer.append(button);
  }
  return footer;
}
