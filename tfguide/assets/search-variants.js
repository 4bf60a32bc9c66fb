// Finds the other forms in which the site writes a word of a query: in the other spelling of
// English, inside an identifier, with a hyphen, or as the glossary term that it abbreviates.
import { createSpellCorrector } from "./search-spelling.js";
import { STOP_WORDS, WORD_PATTERN, extractWords, splitIdentifier, stripMarkup, tokenise } from "./search-words.js";

const QUERY_SYNTAX = /["*~^]|(^|\s)[+-]\w|\b(title|text|tags):/;
const HYPHENATED_PATTERN = /\p{L}+(?:-\p{L}+)+/gu;
const MIN_LENGTH = 3; // of a word that has variants: shorter ones are part of too many identifiers
const MAX_VARIANTS = 12;

/**
 * Reduces a word's British and American spellings, and a verb in -ise and its noun, to one key.
 * @param {string} word
 */
function foldSpelling(word) {
  return word
    .replace(/(?<=...)([iy])[sz](e[ds]?|ing|ations?)$/, "$1z")
    .replace(/(?<=...)is(?=er)/, "iz")
    .replace(/(?<=...)our/, "or")
    .replace(/tre(s?)$/, "ter$1")
    .replace(/(?<=...)ll(?=ed|ing)/, "l")
    .replace(/^grey/, "gray");
}

/**
 * @param {import("./search-words.js").Section[]} sections
 * @returns {(query: string) => { text: string, forms: string[][] }} returns the query for the theme,
 *   and the forms of each of its words, the word itself first
 */
export function createQueryExpander(sections) {
  const correctWord = createSpellCorrector(sections);
  /** @type {Map<string, Set<string>>} */
  const variantsByKey = new Map();
  /** @type {(word: string, variant: string) => void} */
  const addVariant = (word, variant) => {
    const key = foldSpelling(word);
    variantsByKey.set(key, (variantsByKey.get(key) ?? new Set()).add(variant));
  };

  for (const { title, taughtAt } of sections) {
    const words = tokenise(title);
    if (taughtAt !== undefined && words.length > 1) addVariant(words.map((word) => word[0]).join(""), words.join(" "));
  }
  const html = sections.map(({ title, text }) => `${title} ${text}`).join(" ");
  for (const compound of stripMarkup(html).toLowerCase().match(HYPHENATED_PATTERN) ?? []) {
    addVariant(compound.replaceAll("-", ""), tokenise(compound).join(" "));
  }
  for (const word of new Set(extractWords(html))) {
    for (const part of [word.toLowerCase(), ...splitIdentifier(word)]) addVariant(part, word.toLowerCase());
  }

  /** @param {string} word */
  function correctUnknownWord(word) {
    return variantsByKey.has(foldSpelling(word.toLowerCase())) ? word : correctWord(word);
  }

  /** @param {string} word */
  function findVariants(word) {
    const variants = word.length < MIN_LENGTH ? [] : (variantsByKey.get(foldSpelling(word)) ?? []);
    // The themes search for each word as a prefix, so a variant that starts with it adds nothing.
    return [...variants].filter((variant) => !variant.startsWith(word)).slice(0, MAX_VARIANTS);
  }

  return (query) => {
    // Material rejects an option's dashes.
    const keywords = query.replace(/(^|\s)--+/g, "$1").split(" ").filter((part) => !STOP_WORDS.has(part.toLowerCase()));
    if (QUERY_SYNTAX.test(query) || !keywords.some(Boolean)) {
      return { text: query, forms: tokenise(query).map((word) => [word]) };
    }
    const corrected = keywords.join(" ").replace(WORD_PATTERN, correctUnknownWord);
    const forms = tokenise(corrected).map((word) => [word, ...findVariants(word)]);
    return { text: [corrected, ...forms.flatMap(([, ...variants]) => variants)].join(" "), forms };
  };
}
