// Persists the answers that the reader has opened. Solving every quiz marks the lesson as finished.
import { loadProgress, saveLesson } from "./progress-storage.js";

const ANSWER_SELECTOR = "details:is(.right, .wrong)";

/**
 * @param {Element} article
 * @param {string} page
 * @param {AbortSignal} signal
 */
export function persistAnswers(article, page, signal) {
  const quizzes = [...article.querySelectorAll(".quiz")];
  const answerKeys = new Map(quizzes.flatMap(getAnswerKeys));
  const isSolved = () => quizzes.every((quiz) => quiz.querySelector("details.right[open]"));

  function saveAnswer(/** @type {HTMLDetailsElement} */ answer, /** @type {string} */ key) {
    const answers = (loadProgress().lessons[page]?.answers ?? []).filter((other) => other !== key);
    if (answer.open) answers.push(key);
    const completesLesson = answer.open && answer.matches(".right") && isSolved();
    saveLesson(page, completesLesson ? { answers, finished: true } : { answers });
  }

  const savedKeys = loadProgress().lessons[page]?.answers ?? [];
  for (const [answer, key] of answerKeys) {
    if (savedKeys.includes(key)) answer.open = true;
    // Printing also fires `toggle`, so use `click`. Keyboard activation fires it too; `open` changes after it.
    const summary = answer.querySelector("summary");
    summary?.addEventListener("click", () => setTimeout(saveAnswer, 0, answer, key), { signal });
  }
}

/** @param {Element} article @param {string} page */
export function clearAnswers(article, page) {
  for (const answer of article.querySelectorAll(`.quiz ${ANSWER_SELECTOR}`)) answer.removeAttribute("open");
  saveLesson(page, { answers: [] });
}

/**
 * An answer's key is its question's text plus its own, so that quizzes can be added and reordered.
 * @param {Element} quiz
 * @returns {[HTMLDetailsElement, string][]}
 */
function getAnswerKeys(quiz) {
  const question = [...quiz.children].filter((child) => !child.matches(ANSWER_SELECTOR));
  const answers = /** @type {NodeListOf<HTMLDetailsElement>} */ (quiz.querySelectorAll(ANSWER_SELECTOR));
  return [...answers].map((answer) => {
    const texts = [...question, answer.querySelector("summary")].map((part) => part?.textContent);
    return [answer, texts.join(" ").replace(/\s+/g, " ")];
  });
}
