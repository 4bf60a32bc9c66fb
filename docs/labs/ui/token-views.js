// The language model lab's displays: its text, its attention weights and its probabilities.

import { box, html, panel, setText } from "../../assets/tfguide/kit.js";
import { percent } from "./probability.js";

const BAR_COUNT = 8;

/** Replaces whitespace with visible symbols. @type {(character: string) => string} */
export const formatCharacter = (character) => character.replace(" ", "·").replace("\n", "¶");

/**
 * The prompt and its continuation, in which one character is selected.
 * @param {number} length the number of characters in a complete continuation
 * @param {(index: number) => void} onSelect called with the index of a clicked character
 */
export function createTextView(length, onSelect) {
  const promptElement = html("b");
  const spans = Array.from({ length }, () => html("span"));
  const attributes = { class: "lab-script", role: "group", "aria-label": "The text", tabindex: 0 };
  const scroller = html("div", attributes, promptElement, ...spans);
  scroller.addEventListener("click", ({ target }) => {
    const index = spans.findIndex((span) => span === target);
    if (index >= 0) onSelect(index);
  });

  /** @type {(prompt: string, characters: string[], selectedIndex: number) => void} */
  function show(prompt, characters, selectedIndex) {
    setText(promptElement, prompt);
    for (const [index, span] of spans.entries()) {
      setText(span, characters[index] ?? "");
      span.classList.toggle("selected", index === selectedIndex);
    }
    // scrollIntoView would scroll the page too.
    const { offsetTop, offsetHeight } = spans[selectedIndex];
    const minScrollTop = offsetTop + offsetHeight - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, minScrollTop), offsetTop);
  }

  return { element: panel("What it writes", scroller), show };
}

/**
 * A copy of the window for each head, shaded by attention weight and aligned at its last character.
 * @param {number} headCount
 * @param {number} context the maximum length of a window
 */
export function createAttentionView(headCount, context) {
  const rows = Array.from({ length: headCount }, (_, head) => {
    const cells = Array.from({ length: context }, () => html("span"));
    const element = html("div", { class: "lab-head", role: "img" }, html("b", {}, `${head + 1}`));
    element.append(...cells);
    element.style.setProperty("--context", `${context}`);
    return { element, cells };
  });

  /** @type {(characters: string[], weights: Float64Array[], isMuted: boolean[]) => void} */
  function show(characters, weights, isMuted) {
    for (const [head, { element, cells }] of rows.entries()) {
      for (const [column, cell] of cells.entries()) {
        const index = column - (context - characters.length);
        const weight = isMuted[head] ? 0 : (weights[head][index] ?? 0);
        setText(cell, formatCharacter(characters[index] ?? ""));
        cell.style.setProperty("--weight", weight.toFixed(3));
        cell.title = index < 0 ? "" : percent(weight);
      }
      const maxWeight = Math.max(...weights[head]);
      const distance = characters.length - weights[head].indexOf(maxWeight);
      const summary = `gives its largest weight, ${percent(maxWeight)}, to the character ${distance} back`;
      element.ariaLabel = `Head ${head + 1} ${isMuted[head] ? "is off" : summary}.`;
      element.classList.toggle("muted", isMuted[head]);
    }
  }

  return { element: panel("Where each head looks", ...rows), show };
}

/**
 * Bars for the most probable characters. The last bar shows the drawn one if it ranks lower.
 * @param {string[]} vocabulary
 */
export function createProbabilityView(vocabulary) {
  const bars = Array.from({ length: BAR_COUNT }, () => {
    const [label, bar, share] = [html("b"), box("lab-bar"), box("lab-share")];
    return { element: html("div", {}, label, bar, share), label, bar, share };
  });

  /** @type {(probabilities: Float64Array, drawnId: number) => void} */
  function show(probabilities, drawnId) {
    const rankedIds = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
    if (rankedIds.indexOf(drawnId) >= BAR_COUNT) rankedIds[BAR_COUNT - 1] = drawnId;
    for (const [rank, { element, label, bar, share }] of bars.entries()) {
      const id = rankedIds[rank];
      setText(label, formatCharacter(vocabulary[id]));
      setText(share, percent(probabilities[id]));
      bar.style.setProperty("--share", probabilities[id].toFixed(3));
      element.classList.toggle("lit", id === drawnId);
    }
  }

  return { element: panel("What it could have drawn", box("lab-bars", ...bars)), show };
}
