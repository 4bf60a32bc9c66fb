// Sentences that more than one lab needs.

import { significant } from "../../assets/tfguide/kit.js";

/** @import { Verdict } from "../../assets/tfguide/kit.js" */

/** @type {Verdict} */
export const TRAINING = ["plain", "Training: each step moves the parameters against the gradient."];

/** @type {Verdict} */
export const UNTRAINED = [
  "plain",
  "This is the random start, before any training. Press Play or Step.",
];

/**
 * What to say of a rate above the limit, going by what the loss has done so far.
 * @param {number} limit
 * @param {{ loss: number }[]} history
 * @param {number} step
 * @param {boolean} overflowed
 * @returns {Verdict}
 */
export function tooBold(limit, history, step, overflowed) {
  const lowest = history.slice(0, step).reduce((low, { loss }) => Math.min(low, loss), Infinity);
  // Rounding alone can raise a loss that is all but zero.
  if (!overflowed && !(history[step].loss > 1.01 * lowest + 1e-6)) {
    return [
      "plain",
      `The rate is above the limit of ${significant(limit)}, but the loss has not grown so far. Any overshoot will grow with each step.`,
    ];
  }
  const stop = overflowed ? "Training stopped before the numbers overflowed. " : "";
  return [
    "bad",
    `Diverging: above a rate of ${significant(limit)}, each step overshoots by more than the last. ${stop}Lower the rate.`,
  ];
}
