// Replaces a word that is not in the index with the closest one that is.
import { tokenise } from "./search-words.js";

// Edit distance is unreliable for scripts without spaces, for numbers and for short words.
const CORRECTABLE_PATTERN = /^(?!\d+$)[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d_]{4,}$/u;

/**
 * @param {import("./search-words.js").Section[]} sections
 * @returns {(word: string) => string}
 */
export function createSpellCorrector(sections) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { title, text, tags = [] } of sections) {
    for (const word of tokenise(`${title} ${text} ${tags.join(" ")}`)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const wordsByFrequency = [...counts].sort(([, a], [, b]) => b - a).map(([word]) => word);

  return (input) => {
    const word = input.toLowerCase();
    if (!CORRECTABLE_PATTERN.test(word) || wordsByFrequency.some((known) => known.startsWith(word))) return input;
    for (const maxEdits of word.length < 8 ? [1] : [1, 2]) {
      const match = wordsByFrequency.find((known) => isWithinEditDistance(maxEdits, word, known));
      if (match) return match;
    }
    // Match prefixes too, so that results persist while a misspelt word is still being typed.
    const prefixes = word.length > 5 ? wordsByFrequency.map((known) => known.slice(0, word.length)) : [];
    return prefixes.find((prefix) => isWithinEditDistance(1, word, prefix)) ?? input;
  };
}

/**
 * Whether at most `maxEdits` edits turn `a` into `b`. An edit is a substitution, a deletion, an
 * insertion or a transposition of adjacent characters.
 * @param {number} maxEdits
 * @param {string} a
 * @param {string} b
 * @returns {boolean}
 */
function isWithinEditDistance(maxEdits, a, b) {
  if (a === b) return true;
  if (maxEdits === 0 || Math.abs(a.length - b.length) > maxEdits) return false;
  let prefixLength = 0;
  while (a[prefixLength] === b[prefixLength]) prefixLength++;
  /** @type {(skipA: number, skipB: number) => boolean} */
  const matchesAfter = (skipA, skipB) =>
    isWithinEditDistance(maxEdits - 1, a.slice(prefixLength + skipA), b.slice(prefixLength + skipB));
  const isTransposition = a[prefixLength] === b[prefixLength + 1] && a[prefixLength + 1] === b[prefixLength];
  return matchesAfter(1, 1) || matchesAfter(1, 0) || matchesAfter(0, 1) || (isTransposition && matchesAfter(2, 2));
}
