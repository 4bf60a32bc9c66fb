// The two ways in which the lesson scales the Fibonacci numbers, and what each then predicts.

import { LINE, evaluate } from "./polynomial.js";

/** The lesson tests on this many terms that training never saw. */
const HIDDEN_TERMS = 20;

/**
 * "range" subtracts the minimum, divides by the range and fits ax + b.
 * "maximum" only divides, and fits ax.
 * @param {number[]} terms
 * @param {"range" | "maximum"} scaling
 */
export function scaledProblem(terms, scaling) {
  const [before, after] = [terms.slice(0, -1), terms.slice(1)];
  const lowest = scaling === "range" ? Math.min(...before) : 0;
  const span = Math.max(...before) - lowest;
  const powers = scaling === "range" ? LINE : [1];
  const scale = (/** @type {number} */ term) => (term - lowest) / span;
  return {
    x: before.map(scale),
    y: after.map(scale),
    powers,
    span,
    /** @type {(parameters: number[], term: number) => number} */
    predictAfter: (parameters, term) => evaluate(parameters, powers, scale(term)) * span + lowest,
  };
}

/**
 * The terms, followed by the hidden ones.
 * @param {number[]} terms
 */
export function withHiddenTerms(terms) {
  const longer = [...terms];
  for (let i = terms.length; i < terms.length + HIDDEN_TERMS; i++) {
    longer.push(longer[i - 2] + longer[i - 1]);
  }
  return longer;
}
