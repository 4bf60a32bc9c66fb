// Splits the search index's HTML, and queries, into words.

/** @typedef {{ location: string, title: string, text: string, tags?: string[], taughtAt?: string }} Section */

export const WORD_PATTERN = /[\p{L}\p{N}_]+/gu;
// The themes search for these as prefixes, and "a" starts a word in nearly every title.
export const STOP_WORDS = new Set("a an and are do does how i in is it my not of the to what why".split(" "));
const MARKUP_PATTERN = /<[^>]*>|&#?\w+;/g;
/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#x27;": "'", "&#39;": "'" };

/** @param {string} html */
export function stripMarkup(html) {
  return html.replace(MARKUP_PATTERN, (markup) => ENTITIES[markup] ?? " ");
}

/**
 * Returns the words of `html` in their own case, stop words included.
 * @param {string} html
 * @returns {string[]}
 */
export function extractWords(html) {
  return stripMarkup(html).match(WORD_PATTERN) ?? [];
}

/**
 * Returns the words of `html` in lower case, without stop words.
 * @param {string} html
 */
export function tokenise(html) {
  return extractWords(html.toLowerCase()).filter((word) => !STOP_WORDS.has(word));
}

/**
 * Splits a name in snake case or camel case into lower-case words.
 * @param {string} identifier
 */
export function splitIdentifier(identifier) {
  return identifier.split(/_|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean).map((part) => part.toLowerCase());
}
