// A code editor: a native text area, which assistive technology knows, over a highlighted copy of its text.
import { createElement } from "./dom.js";
import { highlightLines } from "./highlight.js";

const INDENT = "    ";
const HELP_ID = "tfg-editor-help";
const HELP = "Shift+Enter runs. Tab indents; to leave the editor, press Escape and then Tab.";

/**
 * @param {Element} block the page's highlighted code, which the editor replaces
 * @param {{ label: string, onInput: () => void, onRun: () => void }} options
 */
export function createEditor(block, { label, onInput, onRun }) {
  if (!document.getElementById(HELP_ID)) document.body.append(createElement("p", { id: HELP_ID, hidden: true }, HELP));
  const lines = createElement("div", { className: "tfg-lines", ariaHidden: "true" });
  const input = createElement("textarea", { ariaLabel: label, spellcheck: false, wrap: "off", autocapitalize: "off" });
  input.setAttribute("autocorrect", "off");
  input.setAttribute("aria-describedby", HELP_ID);
  const root = createElement("div", { className: "highlight tfg-editor" }, createElement("div", {}, lines, input));
  block.replaceWith(root);
  const highlightCode = () => lines.replaceChildren(...highlightLines(input.value));
  let capturesTab = true;

  input.addEventListener("input", () => {
    highlightCode();
    input.scrollTo(0, 0); // it scrolled to the caret before it had grown
    onInput();
  });
  // Someone who is only tabbing through the page must not indent the code.
  input.addEventListener("focus", () => (capturesTab = false));
  input.addEventListener("click", () => (capturesTab = true));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || event.key === "Shift") return;
    if (event.key !== "Tab") capturesTab = event.key !== "Escape";
    if (event.key === "Enter" && event.shiftKey) onRun();
    else if (event.key === "Enter") insertNewline(input);
    else if (event.key === "Tab" && capturesTab) shiftLines(input, event.shiftKey);
    else if (event.key === "Backspace" && /^( {4})+$/.test(getLineStart(input)) && !hasSelection(input))
      replaceRange(input, input.selectionStart - INDENT.length, input.selectionEnd, "");
    else return;
    event.preventDefault();
  });

  return {
    root,
    input,
    /** @param {string} code */
    setCode(code) {
      if (input.value !== code) input.value = code;
      highlightCode();
    },
    /** Replaces the code so that Ctrl+Z restores it. @param {string} code */
    replaceCode(code) {
      input.focus({ preventScroll: true });
      replaceRange(input, 0, input.value.length, code);
      input.setSelectionRange(0, 0);
    },
    /** @param {number | undefined} number counted from 1 */
    markLine(number) {
      [...lines.children].forEach((line, index) => line.classList.toggle("tfg-faulty", index + 1 === number));
    },
    /** @param {number} number */
    selectLine(number) {
      const sourceLines = input.value.split("\n");
      const end = sourceLines.slice(0, number).join("\n").length;
      input.focus({ preventScroll: true });
      input.setSelectionRange(end, end);
      lines.children[number - 1]?.scrollIntoView({ block: "center" });
    },
  };
}

/** @param {HTMLTextAreaElement} input */
const hasSelection = (input) => input.selectionStart !== input.selectionEnd;

/** Returns the text between the start of the line and the selection. @param {HTMLTextAreaElement} input */
const getLineStart = ({ value, selectionStart }) => value.slice(0, selectionStart).split("\n").at(-1) ?? "";

/** @param {HTMLTextAreaElement} input @param {number} start @param {number} end @param {string} text */
function replaceRange(input, start, end, text) {
  input.setSelectionRange(start, end);
  // Deprecated, but no other way keeps the undo history.
  if (text || start !== end) document.execCommand(text ? "insertText" : "delete", false, text);
}

/** @param {HTMLTextAreaElement} input */
function insertNewline(input) {
  const line = getLineStart(input);
  const indentation = line.match(/^ */)?.[0] + (/^[^#]*[:([{]\s*$/.test(line) ? INDENT : "");
  replaceRange(input, input.selectionStart, input.selectionEnd, `\n${indentation}`);
}

/** @param {HTMLTextAreaElement} input @param {boolean} isDedent */
function shiftLines(input, isDedent) {
  const { value, selectionStart, selectionEnd } = input;
  if (!isDedent && !hasSelection(input)) return replaceRange(input, selectionStart, selectionEnd, INDENT);
  const start = selectionStart - getLineStart(input).length;
  const end = hasSelection(input) ? selectionEnd : Math.max(selectionEnd, start + value.slice(start).search(/[^ ]|$/));
  const text = value.slice(start, end).replace(isDedent ? /^ {1,4}/gm : /^(?=.)/gm, isDedent ? "" : INDENT);
  replaceRange(input, start, end, text);
  if (selectionStart !== selectionEnd) input.setSelectionRange(start, start + text.length);
}
