// Test digits that the reader can put on the pad, in place of a drawing of their own.

import { button, numberBetween } from "../../assets/tfguide/kit.js";
import { SIDE } from "../maths/digit.js";
import { drawingPad } from "./pad.js";
import { paint, squareCanvas } from "./pixels.js";

/** @import { Lab } from "../../assets/tfguide/kit.js" */

export const DIGITS_ON_SHOW = 10;

/** The value of the `digit` setting when the pad holds the reader's own drawing, or nothing. */
const NONE = -1;

/**
 * @param {Lab} lab
 * @param {{ digits: number[][], labels: number[] }} examples with pixels from 0 to 255
 * @param {() => void} lifted the reader has ended a stroke
 */
export function padWithDigits(lab, { digits, labels }, lifted) {
  const inks = digits.map((pixels) => pixels.map((value) => value / 255));
  const pictures = inks.map((ink) => paint(squareCanvas(SIDE), ink));
  const digit = lab.setting("digit", 0, numberBetween(NONE, digits.length - 1, true));
  const pad = drawingPad(lab, { began: () => digit.set(NONE), lifted });

  /** @param {number} index */
  function show(index) {
    pad.wipe();
    digit.set(index);
  }

  const choices = pictures.map((picture, index) => {
    const element = button([picture], () => show(index), "");
    element.setAttribute("aria-label", `Test digit ${index + 1}, a ${labels[index]}`);
    return element;
  });
  const markChosen = () =>
    choices.forEach((element, index) => (element.ariaPressed = `${index === digit.value}`));
  digit.watch(markChosen);
  markChosen();

  return {
    pad,
    choices,
    clear: button("Clear", () => show(NONE), "lab-button lab-primary"),
    /** @type {() => number | undefined} undefined for the reader's own drawing */
    label: () => labels[digit.value],
    /** @param {number} shift sideways, in pixels of the network's input */
    inkAt: (shift) => pad.render(pictures[digit.value], shift),
  };
}
