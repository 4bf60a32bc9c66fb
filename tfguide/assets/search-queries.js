// Decides what the theme's worker searches for, and how its results are ranked.
import { createErrorMatcher } from "./search-errors.js";
import { createRanker } from "./search-ranking.js";
import { createHit, groupByPage } from "./search-results.js";
import { createQueryExpander } from "./search-variants.js";
import { tokenise } from "./search-words.js";

/** @typedef {import("./search-results.js").Hit} Hit */

const ABSENT_WORD = "x".repeat(40);

/**
 * @param {import("./search-words.js").Section[]} sections
 * @returns {(query: string) => { text: string, rank: (pages: Hit[][]) => Hit[][] }} returns the
 *   query for the theme, and the function that orders Material's results for it
 */
export function createQueryPlanner(sections) {
  const sectionsByLocation = new Map(sections.map((section) => [section.location, section]));
  const matchError = createErrorMatcher(sections);
  const expandQuery = createQueryExpander(sections);
  const rankResults = createRanker(sectionsByLocation);

  return (query) => {
    const matches = matchError(query);
    if (!matches) {
      const { text, forms } = expandQuery(query);
      return { text, rank: (pages) => rankResults(forms, pages) };
    }
    // These hits replace Material's. Zensical's are its own, so it searches for the best one's title.
    const hits = matches.map(({ section, score, message }) => createHit(section, score, message));
    const text = tokenise(hits[0]?.title ?? "").join(" ") || ABSENT_WORD;
    return { text, rank: () => groupByPage(hits, sectionsByLocation) };
  };
}
