// Predictors of the value after a window, and forecasts of several steps that are made from them.

import { fromKeras } from "../network/dense.js";
import { runGru } from "../network/recurrent.js";
import { mean } from "./numbers.js";

/** @typedef {(window: number[]) => number} Predictor */
/** @typedef {{ weights: any[], mean: number, std: number }} ExportedModel */

/** For each model, the function from its Keras weights to a predictor of standardised values. */
const NETWORKS = {
  linear: (/** @type {any[]} */ weights) => createDensePredictor(weights, ["linear"]),
  dense: (/** @type {any[]} */ weights) => createDensePredictor(weights, ["relu", "linear"]),
  gru: createGruPredictor,
};

/** @type {(...parameters: Parameters<typeof fromKeras>) => Predictor} */
function createDensePredictor(weights, activations) {
  const network = fromKeras(weights, activations);
  return (window) => network.predict(window)[0];
}

/**
 * `Reshape`, `GRU` and `Dense(1)`.
 * @param {any[]} weights
 * @returns {Predictor}
 */
function createGruPredictor(weights) {
  const featureCount = weights[0].length;
  const predictFromState = createDensePredictor(weights.slice(3), ["linear"]);
  return (window) => {
    const sequence = Array.from({ length: window.length / featureCount }, (_, step) =>
      window.slice(step * featureCount, (step + 1) * featureCount),
    );
    return predictFromState(runGru(weights.slice(0, 3), sequence));
  };
}

/** @type {(name: keyof typeof NETWORKS, model: ExportedModel) => Predictor} */
export function loadModel(name, { weights, mean, std }) {
  const predict = NETWORKS[name](weights);
  return (window) => predict(window.map((value) => (value - mean) / std)) * std + mean;
}

/** @type {(lag: number) => Predictor} */
export const createBaseline = (lag) => (window) => window[window.length - lag];

/**
 * Returns `horizon` predictions, the first of which is for `series[start]`. With `feedsBack`, each
 * prediction enters the next window. Without it, the value from `series` does.
 * @param {Predictor} predict
 * @param {number[]} series
 * @param {{ start: number, windowLength: number, horizon: number, feedsBack: boolean }} options
 */
export function forecastAhead(predict, series, { start, windowLength, horizon, feedsBack }) {
  const window = series.slice(start - windowLength, start);
  return Array.from({ length: horizon }, (_, step) => {
    const prediction = predict(window);
    window.shift();
    window.push(feedsBack ? prediction : series[start + step]);
    return prediction;
  });
}

/** @type {(predictions: number[], labels: number[]) => number} */
export const computeMae = (predictions, labels) =>
  mean(labels.map((label, i) => Math.abs(predictions[i] - label)));
