// Reduces an error message to the phrases that it shares with the same error from another program,
// in which the paths, numbers and names differ.
import { splitIdentifier } from "./search-words.js";

// The start of a message, such as "pandas.errors.ParserError: ". The group omits the module.
const HEADER_PATTERN = /(?<![\w.])(?:[\w.]+\.)?_?([A-Z]\w*(?:Error|Exception|Warning))(?=: )/g;
const FRAME_PATTERN = /File "[^"]*", line \d+(, in \S+)?/g;
const SUGGESTION_PATTERN = /Did you mean\b[^?]*\?/g; // Python adds it to some messages, and not to others
// An absolute path, or one with a colon: a Windows path, a URL or a device.
const PATH_PATTERN = /(?<![^\s"'`])(?=\(?\/|[^\s"'`]*:)[^\s"'`/\\]*([/\\][^\s"'`/\\]*){2,}/g;
const SHAPE_PATTERN = /[([]((?:(?:None|\?|\d+)(?:, ?|(?=[)\]])))+)[)\]]/g;
const QUOTE_PATTERN = /(?<!\w)'[^'\s]*'/g;
const NUMBERS_PATTERN = /(?<![\w=])\d[\d.e+,\s[\]-]*/g; // a run of them, as in an array
const WORD_PATTERN = /\p{L}[\p{L}\p{N}_]*|(?<==)\d\b/gu; // keeps the digit of "ndim=4"
const MAX_PHRASE_WORDS = 3;

/**
 * Splits `text` before each exception's name. Of a traceback's parts, the last is its message.
 * @param {string} text
 */
export function splitMessages(text) {
  return text.replace(HEADER_PATTERN, "\0$1").split("\0").filter((part) => part.trim());
}

/**
 * Returns the name of the first exception in `text`, without its module.
 * @param {string} text
 */
export function getExceptionName(text) {
  return [...text.matchAll(HEADER_PATTERN)].at(0)?.[1];
}

/**
 * Returns the last quoted name in `text`, in lower case. It is usually the one at fault.
 * @param {string} text
 */
export function getLastQuotedName(text) {
  return text.replace(SUGGESTION_PATTERN, "").match(QUOTE_PATTERN)?.at(-1)?.slice(1, -1).toLowerCase();
}

/**
 * Returns each run of up to MAX_PHRASE_WORDS words in `text`. A quoted name such as '_MapDataset'
 * counts as itself, as "dataset" and as any name. A shape counts as its rank. Paths and stack frames
 * are omitted.
 * @param {string} text
 */
export function extractPhrases(text) {
  const general = text
    .replace(FRAME_PATTERN, " ")
    .replace(SUGGESTION_PATTERN, " ")
    .replace(PATH_PATTERN, " ")
    .replace(SHAPE_PATTERN, (_, lengths) => ` rank${lengths.match(/[^, ]+/g).length}d `)
    .replace(NUMBERS_PATTERN, " number ");
  /** @type {Set<string>} */
  const phrases = new Set();
  const variants = [
    general,
    general.replace(QUOTE_PATTERN, (name) => ` ${splitIdentifier(name.replace(/^.*\./, "")).at(-1)} `),
    general.replace(QUOTE_PATTERN, " quoted "),
  ];
  for (const variant of new Set(variants)) {
    // Without its numeric suffix, "dense_12" equals "dense".
    const words = (variant.match(WORD_PATTERN) ?? []).map((word) => word.replace(/(_\d+)+$/, ""));
    words.push("."); // so that the last word, often the name at fault, is in as many phrases as others
    words.forEach((word, start) => {
      for (const part of splitIdentifier(word)) phrases.add(part);
      for (let length = 1; length <= MAX_PHRASE_WORDS; length++) {
        phrases.add(words.slice(start, start + length).join(" ").toLowerCase());
      }
    });
  }
  return phrases;
}
