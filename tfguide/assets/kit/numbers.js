// Numeric utilities for sliders and axes.

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(values: number[], target: number) => number} */
export function findNearestIndex(values, target) {
  const distances = values.map((value) => Math.abs(value - target));
  return distances.indexOf(Math.min(...distances));
}

/**
 * Values from `first` to `last` inclusive, rounded to remove floating-point error.
 * @type {(first: number, last: number, step?: number) => number[]}
 */
export const range = (first, last, step = 1) =>
  Array.from({ length: Math.floor((last - first) / step + 1e-9) + 1 }, (_, i) =>
    Number((first + i * step).toFixed(10)),
  );

/**
 * Round numbers from 0 to `last` with increasing spacing, because training changes fastest at the start.
 * @param {number} last
 */
export function roundCounts(last) {
  const counts = [];
  for (let count = 0; count < last;) {
    counts.push(count);
    const decade = 10 ** Math.floor(Math.log10(Math.max(count, 10)));
    count += count < 2 * decade ? decade / 10 : decade / 2;
  }
  return [...counts, last];
}
