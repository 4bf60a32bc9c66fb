// Fitting a polynomial to points, by gradient descent and exactly.
// `powers` names the model: [1, 0] is ax + b, [1] is ax alone, [3, 2, 1, 0] is a cubic.

import { range } from "../../assets/tfguide/kit.js";
import { dot, mean, sum } from "./numbers.js";

/** @typedef {{ x: number[], y: number[], powers: number[] }} Problem */
/** @typedef {{ parameters: number[], loss: number }} State */

export const LINE = [1, 0];
export const CUBIC = [3, 2, 1, 0];

/** A run stops before its loss passes this, so that nothing ever overflows. */
const HOPELESS_LOSS = 1e12;

const float32 = Math.fround;

/** @type {(parameters: number[], powers: number[], x: number) => number} */
export const evaluate = (parameters, powers, x) =>
  powers.reduce((total, power, k) => total + parameters[k] * x ** power, 0);

/** @type {(coefficients: number[], sigma: number, x: number[], noise: number[]) => number[]} */
export const noisyCubic = (coefficients, sigma, x, noise) =>
  x.map((value, i) => evaluate(coefficients, CUBIC, value) + sigma * noise[i]);

/**
 * Full-batch descent on the mean squared error, rounding to float32 as TensorFlow does.
 * Yields the start, then the state after each step. It ends only by diverging.
 * @param {Problem} problem
 * @param {number[]} start
 * @param {number} rate
 * @returns {Generator<State, void>}
 */
export function* descend({ x, y, powers }, start, rate) {
  const features = Float32Array.from(x.flatMap((value) => powers.map((power) => value ** power)));
  const targets = Float32Array.from(y);
  const gradient = new Float64Array(powers.length);
  let parameters = start.map(float32);
  for (;;) {
    const loss = lossAndGradient(features, targets, parameters, gradient);
    if (!(loss < HOPELESS_LOSS)) return;
    yield { parameters, loss };
    parameters = parameters.map((value, k) => float32(value - float32(rate * gradient[k])));
  }
}

/**
 * Returns the loss, and writes its gradient into `gradient`.
 * @param {Float32Array} features one row for each point
 * @param {Float32Array} targets
 * @param {number[]} parameters
 * @param {Float64Array} gradient
 */
function lossAndGradient(features, targets, parameters, gradient) {
  const width = parameters.length;
  const share = 2 / targets.length;
  let squares = 0;
  gradient.fill(0);
  for (let i = 0; i < targets.length; i++) {
    let prediction = 0;
    for (let k = 0; k < width; k++) {
      prediction = float32(prediction + float32(parameters[k] * features[i * width + k]));
    }
    const error = float32(prediction - targets[i]);
    squares += error * error;
    for (let k = 0; k < width; k++) gradient[k] += share * error * features[i * width + k];
  }
  return squares / targets.length;
}

/**
 * Half the loss's second derivatives, which for these models depend on x alone.
 * @param {Problem} problem
 */
const curvature = ({ x, powers }) =>
  powers.map((row) => powers.map((column) => mean(x.map((value) => value ** (row + column)))));

/**
 * The parameters with the lowest loss, or null when too few different x leave them undecided.
 * @param {Problem} problem
 * @returns {State | null}
 */
export function leastSquares(problem) {
  const { x, y, powers } = problem;
  if (new Set(x).size < powers.length) return null;
  // Gauss-Jordan on the normal equations. They are positive definite, so no pivot is zero.
  const rows = curvature(problem).map((row, k) => [
    ...row,
    mean(x.map((value, i) => value ** powers[k] * y[i])),
  ]);
  for (const k of rows.keys()) {
    const pivot = rows[k].map((value) => value / rows[k][k]);
    rows.forEach((row, r) => {
      rows[r] = r === k ? pivot : row.map((value, c) => value - row[k] * pivot[c]);
    });
  }
  const parameters = rows.map((row) => row[powers.length]);
  const loss = mean(x.map((value, i) => (evaluate(parameters, powers, value) - y[i]) ** 2));
  return { parameters, loss };
}

/**
 * The rate above which descent diverges: one over the largest curvature, by power iteration.
 * @param {Problem} problem
 */
export function rateLimit(problem) {
  const matrix = curvature(problem);
  let direction = matrix.map(() => 1);
  let stretch = 1;
  for (let i = 0; i < 100; i++) {
    const next = matrix.map((row) => dot(row, direction));
    stretch = Math.hypot(...next);
    direction = next.map((value) => value / stretch);
  }
  return 1 / stretch;
}

/**
 * The ring of [slope, intercept] pairs whose loss is `radius` squared above the lowest.
 * With only one x there is no lowest point, and the ring stretches into a trough.
 * @param {Problem} problem a line
 * @param {number} radius
 */
export function lossContour(problem, radius) {
  const { x, y } = problem;
  const [middleX, middleY] = [mean(x), mean(y)];
  const spread = Math.sqrt(sum(x.map((value) => (value - middleX) ** 2)) / x.length);
  const bestSlope = leastSquares(problem)?.parameters[0] ?? 0;
  return range(0, 1, 1 / 80).map((turn) => {
    const angle = 2 * Math.PI * turn;
    const slope = bestSlope + (radius * Math.cos(angle)) / Math.max(spread, 1e-3);
    return [slope, middleY - slope * middleX + radius * Math.sin(angle)];
  });
}
