// A digit reader's probabilities, in words.

/** The second choice is mentioned once it has this much. */
const DOUBT = 0.1;

/** A network is never quite certain, so a probability is not rounded up to 100%. */
export const percent = (/** @type {number} */ share) =>
  share > 0.995 ? ">99%" : `${Math.round(100 * share)}%`;

/**
 * The digit that a network reads, and a sentence that says how sure it is.
 * @param {number[]} probabilities
 */
export function readingOf(probabilities) {
  const ranked = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
  const [best, second] = ranked;
  const named = (/** @type {number} */ digit) => `${digit} (${percent(probabilities[digit])})`;
  const doubt = probabilities[second] >= DOUBT ? `, or perhaps ${named(second)}` : "";
  return { best, reading: `It reads ${named(best)}${doubt}.` };
}
