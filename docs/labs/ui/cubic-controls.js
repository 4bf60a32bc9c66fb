// The sliders that shape the data in the cubic lab and the MLP lab.

import { group, range, slider } from "../../assets/tfguide/kit.js";
import { CUBIC, evaluate, noisyCubic } from "../maths/polynomial.js";

/** @import { Lab } from "../../assets/tfguide/kit.js" */

export const NAMES = ["a", "b", "c", "d"];

/**
 * @param {Lab} lab
 * @param {{ coefficients: number[], sigma: number }} data
 */
export function cubicControls(lab, data) {
  const sliders = NAMES.map((key, k) =>
    slider(lab, { key, label: key, initial: data.coefficients[k], stops: range(-1, 1, 0.05) }),
  );
  const sigma = slider(lab, {
    key: "sigma",
    label: "Noise σ",
    initial: data.sigma,
    stops: range(0, 0.3, 0.01),
  });
  const coefficients = () => sliders.map(({ value }) => value);
  return {
    element: group("The data: y = ax³ + bx² + cx + d + noise", ...sliders, sigma),
    inputs: [...sliders, sigma],
    coefficients,
    noiseFloor: () => sigma.value ** 2,
    truth: (/** @type {number} */ x) => evaluate(coefficients(), CUBIC, x),
    /** @type {(x: number[], noise: number[]) => { x: number[], y: number[] }} */
    points: (x, noise) => ({ x, y: noisyCubic(coefficients(), sigma.value, x, noise) }),
  };
}
