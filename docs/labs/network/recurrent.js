// The forward pass of Keras's `GRU`, with its defaults: tanh, sigmoid gates and `reset_after`.

import { sigmoid } from "./activations.js";

/**
 * `get_weights()`: the kernel, the recurrent kernel, and a row of biases for each of them. Each
 * has the columns of the update gate, then of the reset gate, then of the candidate state.
 * @typedef {number[][][]} GruWeights
 */

/** @type {(vector: number[], matrix: number[][], bias: number[]) => number[]} */
function applyAffine(vector, matrix, bias) {
  const sums = bias.slice();
  for (let i = 0; i < vector.length; i++) {
    const value = vector[i];
    const row = matrix[i];
    for (let j = 0; j < row.length; j++) sums[j] += value * row[j];
  }
  return sums;
}

/**
 * Returns the state after the last time step of `sequence`.
 * @type {(weights: GruWeights, sequence: number[][]) => number[]}
 */
export function runGru([kernel, recurrentKernel, [inputBias, recurrentBias]], sequence) {
  const units = recurrentKernel.length;
  /** @type {number[]} */
  let state = Array(units).fill(0);
  for (const features of sequence) {
    const fromInput = applyAffine(features, kernel, inputBias);
    const fromState = applyAffine(state, recurrentKernel, recurrentBias);
    state = state.map((previous, j) => {
      const update = sigmoid(fromInput[j] + fromState[j]);
      const reset = sigmoid(fromInput[units + j] + fromState[units + j]);
      const candidate = Math.tanh(fromInput[2 * units + j] + reset * fromState[2 * units + j]);
      return update * previous + (1 - update) * candidate;
    });
  }
  return state;
}
