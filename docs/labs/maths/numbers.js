// Small helpers for lists of numbers.

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @type {(values: number[]) => number} */
export const mean = (values) => sum(values) / values.length;

/** @type {(values: Float32Array, share: number) => number} the value above that share of `values` */
export const quantile = (values, share) => values.toSorted()[Math.floor(share * values.length)];

/** @type {(values: Float32Array) => number} */
export const median = (values) => quantile(values, 0.5);

/** @type {(left: ArrayLike<number>, right: number[]) => number} */
export const dot = (left, right) => sum(right.map((value, i) => left[i] * value));

/** @type {(predictions: number[], targets: number[]) => number} */
export const meanSquaredError = (predictions, targets) =>
  mean(targets.map((target, i) => (predictions[i] - target) ** 2));

/** @type {(values: number[]) => number} */
export const indexOfLargest = (values) => values.indexOf(Math.max(...values));

/**
 * A repeatable source of numbers from 0 up to 1: a counter, scrambled.
 * @param {number} seed
 */
export function seededRandom(seed) {
  let counter = Math.imul(seed, 0x632be5ab);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
