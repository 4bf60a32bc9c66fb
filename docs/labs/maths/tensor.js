// Operations on tensors of rank 0 to 2 that remember where each result came from.

import { sum } from "./numbers.js";

/** @typedef {{ shape: number[], values: number[] }} Tensor values lie row by row */
/** @typedef {Tensor & { sources: number[][][] }} Result the [a, b] index pairs behind each value */
/** @typedef {"+" | "-" | "*" | "@"} Operator */

/** @type {Record<Operator, (a: number, b: number) => number>} */
const PAIRWISE = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "@": (a, b) => a * b,
};

/**
 * A shape as [rows, columns]. Missing axes count as 1, on the left, as in broadcasting.
 * @param {number[]} shape
 */
export const asGrid = (shape) => [1, 1, ...shape].slice(-2);

/**
 * Which of a tensor's values lands on (row, column) once its axes of size 1 are stretched.
 * @type {(shape: number[], row: number, column: number) => number}
 */
export function stretchedIndex(shape, row, column) {
  const [rows, columns] = asGrid(shape);
  return (row % rows) * columns + (column % columns);
}

/**
 * The pairs of sizes that stop `a operator b` from working: none, if it works.
 * @type {(a: number[], operator: Operator, b: number[]) => number[][]}
 */
export function clashes(a, operator, b) {
  const [left, right] = [asGrid(a), asGrid(b)];
  if (operator === "@") return left[1] === right[0] ? [] : [[left[1], right[0]]];
  return [1, 0]
    .map((axis) => [left[axis], right[axis]])
    .filter(([m, n]) => m !== n && m !== 1 && n !== 1);
}

/**
 * `a operator b`, or null where TensorFlow would refuse.
 * @type {(a: Tensor, operator: Operator, b: Tensor) => Result | null}
 */
export function combine(a, operator, b) {
  const isProduct = operator === "@";
  if (isProduct && Math.min(a.shape.length, b.shape.length) < 2) return null;
  if (clashes(a.shape, operator, b.shape).length > 0) return null;

  const [left, right] = [asGrid(a.shape), asGrid(b.shape)];
  const grid = isProduct ? [left[0], right[1]] : left.map((size, i) => Math.max(size, right[i]));
  const sources = Array.from({ length: grid[0] * grid[1] }, (_, i) => {
    const [row, column] = [Math.floor(i / grid[1]), i % grid[1]];
    return isProduct
      ? Array.from({ length: left[1] }, (_, k) => [row * left[1] + k, k * right[1] + column])
      : [[stretchedIndex(a.shape, row, column), stretchedIndex(b.shape, row, column)]];
  });
  const values = sources.map((pairs) =>
    sum(pairs.map(([i, j]) => PAIRWISE[operator](a.values[i], b.values[j]))),
  );
  return { shape: grid.slice(2 - Math.max(a.shape.length, b.shape.length)), values, sources };
}
