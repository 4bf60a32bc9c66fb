// Connects the page's cells, inline values and claims with the learner's runs.
import { debounceSave, sendRequest } from "./api.js";
import { Cell, isInterrupt } from "./cell.js";
import { createButton, createElement } from "./dom.js";
import { createErrorBox } from "./errors.js";

const VALUE_LABELS = { yours: "from your run", outdated: "outdated" };

/** @param {(passed: Record<string, boolean>) => void} onOpen gets the state of the course's exercises */
export function initCells(onOpen) {
  const roots = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".tfg-cell[data-cell]"));
  const cells = [...roots].map((root) => new Cell(root));
  /** The cells whose code the server does not have yet. @type {Set<Cell>} */
  const unsavedCells = new Set();
  /** What each lesson's error boxes show. @type {Map<string, string>} */
  const shownProblems = new Map();
  let isOpen = false;
  let lastCell = cells[0];
  let latestController = new AbortController();

  let previousArrival = Promise.resolve();

  /** Every request has the unsaved edits. Each response follows the whole page, so only the latest is read. */
  async function sendAction(/** @type {string} */ action, fields = {}) {
    const waitForPrevious = previousArrival; // or a run could overtake the edit before it
    let markArrival = () => {};
    previousArrival = new Promise((resolve) => (markArrival = resolve));
    if (!document.hidden) await waitForPrevious; // a page that is closing cannot wait
    const editedCells = [...unsavedCells];
    const edits = editedCells.map((cell) => [cell.lesson, cell.index, cell.editor?.input.value]);
    unsavedCells.clear();
    latestController.abort();
    const { signal } = (latestController = new AbortController());
    function onUpdate(/** @type {any} */ update) {
      markArrival();
      if (update.failure) editedCells.forEach((cell) => unsavedCells.add(cell));
      if (!signal.aborted) handleUpdate(update);
    }
    await sendRequest(action, { ...fields, edits }, onUpdate, signal).finally(markArrival);
  }

  const scheduleSave = debounceSave(() => sendAction("edit"));
  const actions = {
    /** The cells up to the next editor run too: they draw this one's figures, or make claims. @param {Cell} cell */
    run(cell) {
      const later = cells.filter((it) => it.editor && it.lesson === cell.lesson && it.index > cell.index);
      const stop = later.length ? Math.min(...later.map((it) => it.index)) : null;
      sendAction("run", { lesson: (lastCell = cell).lesson, index: cell.index, stop });
    },
    stop: (/** @type {Cell} */ { lesson }) => sendAction("stop", { lesson }),
    restart: (/** @type {Cell} */ { lesson }) => sendAction("restart", { lesson }),
    /** @param {Cell} cell */
    edit(cell) {
      for (const copy of cells) if (copy.key === cell.key) copy.editor?.setCode(cell.editor?.input.value ?? "");
      unsavedCells.add((lastCell = cell));
      scheduleSave();
    },
  };

  /** @param {any} update */
  function handleUpdate({ sources, cells: outputs = {}, lessons = {}, live = {}, exercises, failure }) {
    if (exercises && !isOpen) onOpen(exercises);
    isOpen ||= Boolean(exercises);
    for (const cell of cells) {
      if (sources?.[cell.key] && !unsavedCells.has(cell)) cell.enableEditing(sources[cell.key], actions);
      if (cell.key in outputs) cell.showOutputs(outputs[cell.key]);
      if (cell.lesson in lessons) cell.showState(lessons[cell.lesson]);
    }
    for (const [lesson, state] of Object.entries(lessons)) showProblems(lesson, state);
    for (const [id, part] of Object.entries(live)) showLivePart(id, part);
    if (!failure || !lastCell) return;
    shownProblems.delete(lastCell.lesson);
    lastCell.problem.replaceChildren(createErrorBox(failure));
  }

  /**
   * An error in a cell that the page omits is shown at the cell that was run.
   * @param {string} lesson
   * @param {import("./cell.js").LessonState} state
   */
  function showProblems(lesson, { runs, requestedIndex, failure }) {
    const errors = Object.entries(runs).filter(([, { error }]) => error && !isInterrupt(error));
    const signature = JSON.stringify([errors, failure]);
    if (shownProblems.get(lesson) === signature) return;
    shownProblems.set(lesson, signature);
    const editable = cells.filter((cell) => cell.lesson === lesson && cell.editor);
    const findCell = (/** @type {number} */ index) => editable.find((cell) => cell.index === index);
    const requested = findCell(requestedIndex) ?? editable.at(-1);
    for (const cell of editable) {
      cell.problem.replaceChildren();
      cell.editor?.markLine(undefined);
    }
    if (failure) requested?.problem.append(createErrorBox(failure));
    for (const [index, { error }] of errors) {
      const [faultyIndex, line] = error.locations.findLast((/** @type {number[]} */ [it]) => findCell(it)) ?? [];
      const { editor, name } = findCell(faultyIndex) ?? {};
      const location = editor && { editor, line, label: `Go to line ${line} of cell ${name}` };
      const context = findCell(Number(index)) ? "" : "In the lesson's own code, which uses your variables:\n";
      (findCell(Number(index)) ?? requested)?.problem.append(createErrorBox(context + error.message, location));
    }
    const hasFailedEarlier = errors.some(([index]) => Number(index) < requestedIndex && !runs[Number(index)].isCurrent);
    const box = editable.find((cell) => cell.problem.firstChild)?.problem;
    if (hasFailedEarlier && requested?.root.contains(document.activeElement)) box?.scrollIntoView({ block: "center" });
  }

  /** @param {string} id @param {{ html: string, state: "yours" | "outdated" | "", lesson?: string }} part */
  function showLivePart(id, { html, state, lesson }) {
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(`[data-live="${id}"]`))) {
      if (lesson && !element.querySelector("button")) {
        const runAll = () => sendAction("run", { lesson, index: 0, stop: null });
        element.replaceChildren(createElement("div"), createButton("Check the claims with my code", runAll));
      }
      const target = lesson ? /** @type {HTMLElement} */ (element.firstElementChild) : element;
      if (target.dataset.markup !== html) target.innerHTML = target.dataset.markup = html;
      element.dataset.state = state;
      element.title = state && VALUE_LABELS[state];
    }
  }

  sendAction("open");
  addEventListener("focus", () => sendAction("open")); // another tab may have edited the same cells
}
