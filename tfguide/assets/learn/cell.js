// One cell in the page: its editor, if the page shows its code, its buttons and its outputs.
import { createButton, createElement, setText } from "./dom.js";
import { createEditor } from "./editor.js";
import { setOutputs } from "./outputs.js";

/**
 * @typedef {object} LessonState
 * @property {Record<number, { isCurrent: boolean, isRepeat: boolean, error: any }>} runs by cell index
 * @property {boolean} isRunning
 * @property {number} requestedIndex
 * @property {number | null} runningIndex
 * @property {string[]} awaitedLessons the dependencies that must run before its kernel starts
 * @property {string} failure
 */

export class Cell {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.key = root.dataset.cell ?? "";
    this.index = parseInt(this.key);
    this.lesson = this.key.slice(this.key.indexOf(" ") + 1);
    this.outputs = root.querySelector(".tfg-outputs");
    this.recordedOutputs = this.outputs?.innerHTML ?? "";
    this.block = root.querySelector(".highlight:not(.tfg-outputs *)");
    this.status = createElement("span", { role: "status" });
    this.problem = root.appendChild(createElement("div"));
  }

  /**
   * @param {{ name: string, original: string, edit: string | null }} source
   * @param {Record<"run" | "stop" | "restart" | "edit", (cell: Cell) => void>} actions
   */
  enableEditing({ name, original, edit }, actions) {
    if (this.editor || !this.block) return this.editor?.setCode(edit ?? original);
    this.name = name;
    const [onInput, onRun] = [() => actions.edit(this), () => actions.run(this)];
    const editor = (this.editor = createEditor(this.block, { label: `Code of cell ${name}`, onInput, onRun }));
    editor.setCode(edit ?? original);
    this.runButton = createButton("Run", onRun);
    this.stopButton = Object.assign(createButton("Stop", () => actions.stop(this)), { hidden: true });
    const resetButton = createButton("Reset cell", () => editor.replaceCode(original));
    const restartButton = createButton("Restart", () => actions.restart(this));
    restartButton.title = "Forget all variables and outputs. Your edits are kept.";
    const buttons = [this.runButton, this.stopButton, resetButton, restartButton];
    const group = { className: "tfg-actions", role: "group", ariaLabel: `Cell ${name}` };
    editor.root.after(createElement("div", group, ...buttons, this.status));
  }

  /** @param {string} markup */
  showOutputs(markup) {
    this.hasOwnOutputs = true;
    if (this.outputs) setOutputs(this.outputs, markup);
  }

  /** @param {LessonState} state */
  showState({ runs, isRunning, requestedIndex, runningIndex, awaitedLessons }) {
    const run = runs[this.index];
    if (!run && this.hasOwnOutputs && this.outputs) setOutputs(this.outputs, this.recordedOutputs);
    const isRequested = isRunning && requestedIndex === this.index;
    let [state, text] = ["", ""];
    if (runningIndex === this.index) [state, text] = ["running", "Running…"];
    else if (isRequested && awaitedLessons.length) [state, text] = ["running", `Running ${awaitedLessons} first…`];
    else if (isRequested && runningIndex === null) [state, text] = ["running", "Starting Python…"];
    else if (isRequested && Number(runningIndex) < this.index) [state, text] = ["running", "Running earlier cells…"];
    else if (run?.error && !run.isCurrent) [state, text] = ["failed", isInterrupt(run.error) ? "Stopped." : "Failed."];
    else if (run && !run.isCurrent) [state, text] = ["outdated", "Outdated: run it again."];
    else if (run) [state, text] = ["yours", run.isRepeat ? "Your run, on top of its earlier run." : "Your run."];
    this.root.dataset.state = state;
    // Only the cell that the reader ran is announced, and not each one before it.
    this.status.ariaLive = requestedIndex === this.index ? "polite" : "off";
    setText(this.status, text);
    if (!this.stopButton) return;
    if (!isRunning && document.activeElement === this.stopButton) this.runButton?.focus();
    this.stopButton.hidden = !isRunning;
  }
}

/** @param {{ message: string }} error */
export const isInterrupt = ({ message }) => message.startsWith("KeyboardInterrupt");
