// Axis ranges, projections and ticks.

import { range } from "./numbers.js";
import { fixed, formatPowerOfTen, withMinus } from "./format.js";

/**
 * A "count" axis is logarithmic but starts at zero, which suits steps of training. One that is
 * `whole` has ticks only at whole numbers. A `title` replaces the one that the chart was given.
 * @typedef {{ min: number, max: number, scale?: keyof typeof SCALES, whole?: boolean,
 *   title?: string }} Axis
 */

const SCALES = {
  linear: (/** @type {number} */ value) => value,
  log: Math.log10,
  count: Math.log1p,
};

/**
 * Returns a function that maps values on `axis` to pixels from `first` to `last`.
 * @type {(axis: Axis, first: number, last: number) => (value: number) => number}
 */
export function createProjection({ min, max, scale = "linear" }, first, last) {
  const transform = SCALES[scale];
  const [low, high] = [transform(min), transform(max)];
  return (value) => first + ((transform(value) - low) / (high - low)) * (last - first);
}

/**
 * Returns up to about `tickCount` round values, with their labels.
 * @type {(axis: Axis, tickCount: number) => { value: number, label: string }[]}
 */
export function computeTicks({ min, max, scale = "linear", whole }, tickCount) {
  if (scale === "linear") {
    const minStep = Math.max((max - min) / tickCount, whole ? 1 : 0);
    const decade = 10 ** Math.floor(Math.log10(minStep));
    const step = decade * ([1, 2, 5].find((multiple) => multiple * decade >= minStep) ?? 10);
    const values = range(Math.ceil(min / step - 1e-9) * step, max, step);
    return values.map((value) => ({ value, label: withMinus(value) }));
  }
  const [low, high] = [Math.log10(min || 1), Math.log10(max)];
  const step = Math.max(1, Math.ceil((high - low) / tickCount));
  const powers = range(Math.ceil(low / step - 1e-9) * step, high, step).map((exponent) => ({
    value: 10 ** exponent,
    label:
      Math.abs(exponent) > 3 ? formatPowerOfTen(exponent) : fixed(10 ** exponent, Math.max(0, -exponent)),
  }));
  if (scale === "log") return powers;
  const extras = high < 2 ? [0, 5, 50] : [0];
  return [
    ...powers,
    ...extras.filter((value) => value <= max).map((value) => ({ value, label: `${value}` })),
  ];
}

/**
 * A linear axis around `values`. Its limits are multiples of `step`, so that they rarely change.
 * @type {(values: number[], step: number) => Axis}
 */
export const axisAround = (values, step) => ({
  min: step * Math.floor(Math.min(...values) / step - 0.25),
  max: step * Math.ceil(Math.max(...values) / step + 0.25),
});

/**
 * Doubles the range of `axis` until it contains `values`. Leaves it unchanged if 32 times is not enough.
 * @type {(axis: Axis, values: number[]) => Axis}
 */
export function widened(axis, values) {
  const [centre, halfRange] = [(axis.min + axis.max) / 2, (axis.max - axis.min) / 2];
  const maxDistance = Math.max(...values.map((value) => Math.abs(value - centre)));
  const factor = [1, 2, 4, 8, 16, 32].find((candidate) => candidate * halfRange >= maxDistance) ?? 1;
  return { min: centre - factor * halfRange, max: centre + factor * halfRange };
}

/**
 * A log axis over integer powers of ten around `values`, which are clamped to at least `floor`.
 * @type {(values: number[], floor: number) => Axis}
 */
export function logAxisAround(values, floor) {
  const low = Math.floor(Math.log10(Math.max(floor, Math.min(...values))));
  const high = Math.max(low + 1, Math.ceil(Math.log10(Math.max(floor, ...values))));
  const margin = 0.04 * (high - low);
  return { min: 10 ** (low - margin), max: 10 ** (high + margin), scale: "log" };
}
