// A question's tokens as buttons, each shaded by its contribution to a logit.

import { button, buttonGrid, fixed, html, setText } from "../../assets/tfguide/kit.js";

/** @typedef {{ text: string, label: string, contribution: number }} TokenView */

/** @param {(position: number) => void} onSelect called with the position of the pressed token */
export function createTokenList(onSelect) {
  const grid = buttonGrid("lab-tokens", "Tokens");
  /** @type {HTMLElement[]} */
  let buttons = [];

  /** @param {number} position */
  function createButton(position) {
    const parts = [
      html("b"),
      html("span", { class: "lab-token-index" }),
      html("span", { class: "lab-token-contribution" }),
    ];
    return button(parts, () => onSelect(position), "lab-token blue");
  }

  /**
   * @param {TokenView[]} tokens
   * @param {number} selectedPosition
   */
  function showTokens(tokens, selectedPosition) {
    // The buttons are reused, so that a pressed one keeps the keyboard focus.
    if (buttons.length !== tokens.length) {
      buttons = tokens.map((_, position) => buttons[position] ?? createButton(position));
      grid.fill(buttons, 1);
    }
    const maxMagnitude = Math.max(1, ...tokens.map(({ contribution }) => Math.abs(contribution)));
    tokens.forEach(({ text, label, contribution }, position) => {
      const element = buttons[position];
      const sign = Number(contribution.toFixed(1)) > 0 ? "+" : "";
      element.classList.toggle("vermilion", contribution < 0);
      element.classList.toggle("blue", contribution >= 0);
      element.style.setProperty("--share", (Math.abs(contribution) / maxMagnitude).toFixed(2));
      element.setAttribute("aria-pressed", `${position === selectedPosition}`);
      [text, label, sign + fixed(contribution, 1)].forEach((part, i) => setText(element.children[i], part));
    });
  }

  return { element: grid.element, showTokens };
}
