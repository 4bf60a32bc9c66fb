// A yes-or-no classifier on two columns of a table, and the counts that judge it.

import { randomNetwork } from "../network/dense.js";
import { binaryCrossentropy } from "../network/losses.js";
import { Adam } from "../network/optimizers.js";
import { Trainer, shuffle } from "../network/trainer.js";
import { mean, seededRandom } from "./numbers.js";

/** @import { Shape } from "../network/dense.js" */
/** @typedef {{ x: number[][], y: number[] }} Birds */

/** @type {Shape} */
const SHAPE = {
  inputs: 2,
  layers: [
    { units: 16, activation: "relu" },
    { units: 1, activation: "sigmoid" },
  ],
};
const EPOCHS = 30;
const BATCH_SIZE = 32;

/** The starting network, and each epoch's order of rows: the same every time. */
export function plan(/** @type {number} */ rows) {
  const random = seededRandom(1);
  const orders = Array.from({ length: EPOCHS }, () => shuffle([...Array(rows).keys()], random));
  return { network: randomNetwork(SHAPE, 1), orders };
}

/**
 * What Keras's `Normalization` does, once adapted to `rows`.
 * @type {(rows: number[][]) => (row: number[]) => number[]}
 */
function adapt(rows) {
  const means = rows[0].map((_, k) => mean(rows.map((row) => row[k])));
  const spreads = means.map((m, k) => Math.sqrt(mean(rows.map((row) => (row[k] - m) ** 2))));
  return (row) => row.map((value, k) => (value - means[k]) / spreads[k]);
}

/**
 * Trains a network, and returns the function from two raw measurements to its logit.
 * @param {Birds} birds
 * @param {{ rate: number, scaled: boolean }} options
 * @returns {(row: number[]) => number}
 */
export function train({ x, y }, { rate, scaled }) {
  const scale = scaled ? adapt(x) : (/** @type {number[]} */ row) => row;
  const { network, orders } = plan(x.length);
  const trainer = new Trainer(network, { loss: binaryCrossentropy, optimizer: new Adam({ rate }) });
  const examples = { x: x.map(scale), y };
  for (const order of orders) trainer.epoch(examples, order, BATCH_SIZE);
  return (row) => {
    network.predict(scale(row));
    return network.last.sums[0];
  };
}

/** The logit whose sigmoid is `probability`. */
export const logitOf = (/** @type {number} */ probability) =>
  Math.log(probability / (1 - probability));

/**
 * A row for each truth and a column for each answer, no before yes.
 * @type {(labels: number[], answers: boolean[]) => number[][]}
 */
export function confusionMatrix(labels, answers) {
  const counts = [0, 1].map(() => [0, 0]);
  labels.forEach((label, i) => counts[label][Number(answers[i])]++);
  return counts;
}
