// Edits each exercise's file in the page, checks it, and counts the passes.
import { debounceSave, sendRequest } from "./api.js";
import { createButton, createElement, setText } from "./dom.js";
import { createEditor } from "./editor.js";
import { createErrorBox } from "./errors.js";
import { setOutputs } from "./outputs.js";

const CONFLICT = "This exercise's file was changed outside the page, so your text here is not saved. The file has:";

/** @param {Record<string, boolean>} passed by the name of each of the course's exercises */
export function initExercises(passed) {
  const roots = [...document.querySelectorAll(".tfg-exercise")];
  const names = roots.map((root) => root.firstElementChild?.id.replace(/^exercise\./, "") ?? "");
  const counted = names.length ? names : document.querySelector(".tfg-resume") ? Object.keys(passed) : [];
  const tally = createElement("p", { className: "tfg-passed" });
  if (counted.length) (document.querySelector(".tfg-finish, p:has(> .tfg-resume)") ?? roots.at(-1))?.after(tally);
  const updateTally = () =>
    setText(tally, `Exercises passed: ${counted.filter((name) => passed[name]).length} of ${counted.length}`);
  updateTally();
  roots.forEach((root, index) =>
    initExercise(root, names[index], (isPassed) => {
      passed[names[index]] = isPassed;
      updateTally();
    }),
  );
}

/** @param {Element} root @param {string} exercise @param {(isPassed: boolean) => void} onResult */
function initExercise(root, exercise, onResult) {
  const block = root.querySelector(":scope > .tfg-cell > .highlight");
  if (!block) return;
  /** The version of the file that the editor's text is based on. */
  let base = { header: "", code: "", version: "" };
  let queue = Promise.resolve();
  let isChecking = false;
  const onRun = () => enqueueAction("save").then(() => enqueueAction("read")).then(checkAnswer);
  const stopButton = Object.assign(createButton("Stop", () => sendRequest("cancel", {}, () => {})), { hidden: true });
  const onInput = debounceSave(() => enqueueAction("save"));
  const editor = createEditor(block, { label: `Answer to ${exercise}`, onInput, onRun });
  const status = createElement("span", { role: "status" });
  const [outputs, problem] = [createElement("div"), createElement("div")];
  const group = { className: "tfg-actions", role: "group", ariaLabel: `Exercise ${exercise}` };
  editor.root.after(createElement("div", group, createButton("Check", onRun), stopButton, status), outputs, problem);
  root.querySelector(".tfg-exercise-how")?.remove();

  /** One at a time, as each needs the version that the previous one saved. @param {string} action */
  function enqueueAction(action) {
    return (queue = queue.then(async () => {
      const code = editor.input.value;
      const hasChanges = code !== base.code;
      if (action === (hasChanges ? "read" : "save")) return;
      await sendRequest(action, { exercise, ...base, code, hasChanges }, (answer) => showAnswer(answer, action, code));
    }));
  }

  /** It is not queued, so that the editor is saved even while an endless loop runs. */
  async function checkAnswer() {
    if (isChecking || editor.input.value !== base.code) return; // it could not be saved
    stopButton.hidden = !(isChecking = true);
    setText(status, "Checking…");
    await sendRequest("check", { exercise }, showGrade);
    if (document.activeElement === stopButton) editor.input.focus();
    stopButton.hidden = !(isChecking = false);
  }

  /** @param {any} grade */
  function showGrade({ failure, passed = false, headline = "Not checked.", details = failure, html = "", line }) {
    showResult(passed);
    setText(status, headline);
    setOutputs(outputs, html);
    editor.markLine(undefined);
    const editorLine = line - base.header.split("\n").length + 1;
    const location = line && editorLine > 0 ? { editor, line: editorLine, label: `Go to line ${line}` } : undefined;
    problem.replaceChildren(!passed && details ? createErrorBox(details, location) : "");
  }

  /** @param {boolean} isPassed */
  function showResult(isPassed) {
    onResult(isPassed);
    /** @type {HTMLElement} */ (root).dataset.state = isPassed ? "passed" : "";
  }

  /** @param {any} answer @param {string} action @param {string} sentCode */
  function showAnswer({ failure, unsaved, isPassed, ...file }, action, sentCode) {
    if (failure) return showGrade({ failure, headline: "Not saved." });
    if (unsaved !== null) return showConflict(file, base.version ? editor.input.value : unsaved);
    // If the file and the editor have both changed meanwhile, the next save is a conflict.
    if (action === "save") base = { ...base, code: sentCode, version: file.version };
    else if (editor.input.value === sentCode) editor.setCode((base = file).code);
    editor.root.style.setProperty("--tfg-first-line", `${base.header.split("\n").length}`);
    showResult(isPassed);
    if (!isChecking && (isPassed || action === "save")) setText(status, action === "save" ? "Saved." : "Passed.");
    if (problem.querySelector(".tfg-conflict")) problem.replaceChildren();
  }

  /** @param {typeof base} file @param {string} ownCode */
  function showConflict(file, ownCode) {
    editor.setCode(ownCode);
    setText(status, "Not saved.");
    /** @param {string} [code] */
    function resolveConflict(code) {
      base = { ...file, code: "\0" }; // so that it is saved even if it equals the file
      if (code !== undefined) editor.replaceCode(code);
      enqueueAction("save");
    }
    const choices = [createButton("Use the file", () => resolveConflict(file.code)), " "];
    choices.push(createButton("Overwrite the file", () => resolveConflict()));
    const message = createElement("pre", { role: "alert" }, `${CONFLICT}\n\n${file.code}`);
    problem.replaceChildren(createElement("div", { className: "tfg-problem tfg-conflict" }, message, createElement("p", {}, ...choices)));
  }

  enqueueAction("read");
  addEventListener("focus", () => enqueueAction("read"));
}
