// Matches a pasted error with the messages that the site's cells print, and with the prose around
// them. The themes' own search cannot: it parses punctuation as syntax, and matches any one word.
import { extractPhrases, getExceptionName, getLastQuotedName, splitMessages } from "./search-messages.js";
import { stripMarkup } from "./search-words.js";

/** @typedef {import("./search-words.js").Section} Section */
/** @typedef {{ section: Section, message: string, score: number }} Match `message` is "" if only prose matched */

const BLOCK_PATTERN = /<pre>.*?<\/pre>/gs;
const OUTPUT_PATTERN = /<pre>(?!<code>)(.*?)<\/pre>/gs;
const MIN_MESSAGE_WORDS = 3;
const MIN_UNNAMED_ERROR_WORDS = 8; // of a paste that has a colon, but no exception's name

// A score is about 1 for the same message, and 0 for one that shares no word.
const MIN_SCORE = 0.37;
const MIN_FRAGMENT_SCORE = 0.5; // for a query that may be keywords
const MIN_SHARE_OF_BEST = 0.75;
const UNKNOWN_WEIGHT = 0.5; // of a phrase that is nowhere on the site. One that is in one section weighs 1
const PROSE_WEIGHT = 0.7; // of a phrase that a section mentions but does not print
const RECALL_EXPONENT = 0.35; // below a half, as a paste may be only part of a message
const TITLE_BONUS = 0.1; // a section about the error outranks one that only shows it
// Each of these is shared among the sections that have the same word.
const EXCEPTION_BONUS = 0.37;
const NAME_BONUS = 0.2;

/**
 * @param {Section[]} sections
 * @returns {(query: string) => Match[] | undefined} returns the matches from the best down, which
 *   are none for an error that the site does not cover, or undefined for a query of keywords
 */
export function createErrorMatcher(sections) {
  /** @type {ReturnType<typeof createScorer> | undefined} */
  let scoreSections;

  return (query) => {
    const wordCount = query.trim().split(/\s+/).length;
    const hasColon = query.includes(": ");
    if (!hasColon && wordCount < MIN_MESSAGE_WORDS) return;
    const isError = getExceptionName(query) || (hasColon && wordCount >= MIN_UNNAMED_ERROR_WORDS);
    scoreSections ??= createScorer(sections);
    const ranked = scoreSections(splitMessages(query).at(-1) ?? "").sort((a, b) => b.score - a.score);
    const minScore = Math.max(hasColon ? MIN_SCORE : MIN_FRAGMENT_SCORE, ranked[0].score * MIN_SHARE_OF_BEST);
    const matches = ranked.filter(({ score }) => score >= minScore);
    const isFragment = matches.length && (hasColon || getExceptionName(matches[0].message));
    return isError || isFragment ? matches : undefined;
  };
}

/**
 * @param {Section[]} sections
 * @returns {(pastedMessage: string) => Match[]} scores each section by its most similar message
 */
function createScorer(sections) {
  const index = sections.map(indexSection);
  /** @type {Map<string, number>} */
  const sectionCounts = new Map();
  for (const { all } of index) {
    for (const phrase of all) sectionCounts.set(phrase, (sectionCounts.get(phrase) ?? 0) + 1);
  }

  /**
   * A phrase that many sections have, such as a library's boilerplate, weighs little.
   * @param {Iterable<string>} phrases
   */
  function sumWeights(phrases) {
    let sum = 0;
    for (const phrase of phrases) {
      const count = sectionCounts.get(phrase);
      sum += count ? 1 / Math.sqrt(count) : UNKNOWN_WEIGHT;
    }
    return sum;
  }

  return (pastedMessage) => {
    const pasted = [...extractPhrases(pastedMessage)];
    const pastedWeight = sumWeights(pasted);
    const exception = getExceptionName(pastedMessage)?.toLowerCase() ?? "";
    const name = getLastQuotedName(pastedMessage) ?? "";

    return index.map(({ section, title, prose, outputs, all }) => {
      const shared = pasted.filter((phrase) => all.has(phrase));
      const inProse = shared.filter((phrase) => prose.has(phrase));
      /** @type {(phrases: Set<string>) => number} */
      const getSharedWeight = (phrases) => sumWeights(shared.filter((phrase) => phrases.has(phrase)));

      let best = { message: "", score: (PROSE_WEIGHT * sumWeights(inProse)) / pastedWeight };
      for (const { message, phrases } of outputs) {
        const printedWeight = getSharedWeight(phrases);
        const mentionedWeight = sumWeights(inProse.filter((phrase) => !phrases.has(phrase)));
        const precision = (printedWeight + PROSE_WEIGHT * mentionedWeight) / pastedWeight;
        const recall = printedWeight / sumWeights(phrases);
        const score = precision ** (1 - RECALL_EXPONENT) * recall ** RECALL_EXPONENT;
        if (score > best.score) best = { message, score };
      }
      best.score += (TITLE_BONUS * getSharedWeight(title)) / sumWeights(title);
      if (all.has(exception)) best.score += EXCEPTION_BONUS / (sectionCounts.get(exception) ?? 1);
      if (all.has(name)) best.score += NAME_BONUS / (sectionCounts.get(name) ?? 1);
      return { section, ...best };
    });
  };
}

/** @param {Section} section */
function indexSection(section) {
  const title = extractPhrases(stripMarkup(section.title));
  const prose = extractPhrases(stripMarkup(`${section.title} ${section.text.replace(BLOCK_PATTERN, " ")}`));
  const outputs = [...section.text.matchAll(OUTPUT_PATTERN)]
    .flatMap(([, html]) => splitMessages(stripMarkup(html)))
    .flatMap((text) => (getExceptionName(text) ? text : text.split("\n"))) // a log has one message a line
    .map((message) => ({ message, phrases: extractPhrases(message) }));
  const all = new Set([...prose, ...outputs.flatMap(({ phrases }) => [...phrases])]);
  return { section, title, prose, outputs, all };
}
