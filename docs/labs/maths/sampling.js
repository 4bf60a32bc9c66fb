// Text generation: draw a token from a language model's prediction, append it, and repeat.

import { ACTIVATE } from "../network/activations.js";
import { indexOfLargest, seededRandom } from "./numbers.js";

/** @import { Transformer } from "../network/transformer.js" */
/**
 * @typedef {object} Step
 * @property {number} id the token that was drawn
 * @property {number[]} window the token ids that the model read
 * @property {Float64Array} probabilities at the sampling temperature
 * @property {Float64Array[][]} attention the last position's weights, by block and head
 */

/**
 * The softmax of `logits / temperature`. At temperature 0, the largest logit gets probability 1.
 * @type {(logits: Float64Array, temperature: number) => Float64Array}
 */
export function computeProbabilities(logits, temperature) {
  const bestId = indexOfLargest([...logits]);
  if (temperature === 0) return logits.map((_, id) => Number(id === bestId));
  const probabilities = logits.map((logit) => (logit - logits[bestId]) / temperature);
  ACTIVATE.softmax(probabilities, probabilities);
  return probabilities;
}

/**
 * The first id at which the cumulative probability exceeds `uniform`, a number in [0, 1).
 * @type {(probabilities: Float64Array, uniform: number) => number}
 */
export function sampleId(probabilities, uniform) {
  let cumulative = 0;
  const id = probabilities.findIndex((probability) => (cumulative += probability) > uniform);
  return id >= 0 ? id : indexOfLargest([...probabilities]); // the total may round to under 1
}

/**
 * Yields a step for each token after `promptIds`, without end.
 * @param {Transformer} model
 * @param {number[]} promptIds at least one
 * @param {{ temperature: number, seed: number, isMuted?: boolean[] }} options
 * @returns {Generator<Step, never>}
 */
export function* generateTokens(model, promptIds, { temperature, seed, isMuted }) {
  const random = seededRandom(seed);
  let window = promptIds.slice(-model.context);
  while (true) {
    const { logits, attention } = model.predict(window, isMuted);
    const probabilities = computeProbabilities(logits, temperature);
    const id = sampleId(probabilities, random());
    yield { id, window, probabilities, attention };
    window = [...window, id].slice(-model.context);
  }
}
