// Re-ranks the results of a query of keywords. Material matches any word of a query and weights
// titles heavily, so "model.fit" would rank "Fitting a line" first. Boost sections that contain the
// whole query, and add each glossary term's score to the section that teaches it.
import { createHit, groupByPage } from "./search-results.js";
import { tokenise } from "./search-words.js";

/** @typedef {import("./search-results.js").Hit} Hit */

const MATCH_BOOST = 1e4; // exceeds the weight of a title match
const TITLE_BOOST = 10;
const INTRODUCTION_WEIGHT = 0.4; // Material favours a page's introduction, which only outlines a lesson

/**
 * @param {Map<string, import("./search-words.js").Section>} sectionsByLocation
 * @returns {(forms: string[][], pages: Hit[][]) => Hit[][]} `forms` has the forms of each query word
 */
export function createRanker(sectionsByLocation) {
  const normalise = (/** @type {string} */ html) => ` ${tokenise(html).join(" ")} `;
  const sections = [...sectionsByLocation.values()];
  const texts = new Map(
    sections.map(({ location, title, text }) => [location, normalise(`${title} ${text}`)]),
  );
  const titles = new Map(sections.map(({ location, title }) => [location, normalise(title)]));

  return (forms, pages) => {
    const patterns = forms.map((wordForms) => ` (?:${wordForms.join("|")})`);
    const wordPatterns = patterns.map((pattern) => new RegExp(pattern));
    const phrasePattern = new RegExp(patterns.join(""));
    // The whole title counts most. A phrase, but not one word, also counts as part of a title.
    const titlePatterns = [new RegExp(`^${patterns.join("")} $`), ...(forms.length > 1 ? [phrasePattern] : [])];
    const hits = new Map(pages.flat().map((hit) => [hit.location, hit]));
    for (const hit of hits.values()) {
      const text = texts.get(hit.location) ?? "";
      const isFound = wordPatterns.map((pattern) => pattern.test(text));
      if (isFound.every(Boolean)) hit.score *= MATCH_BOOST;
      if (phrasePattern.test(text)) hit.score *= MATCH_BOOST;
      const title = titles.get(hit.location) ?? "";
      for (const pattern of titlePatterns) if (pattern.test(title)) hit.score *= TITLE_BOOST;
      if (!hit.location.includes("#")) hit.score *= INTRODUCTION_WEIGHT;
      // The theme would list each absent variant as a missing word.
      if (hit.score) hit.terms = Object.fromEntries(forms.map(([word], index) => [word, isFound[index]]));
    }
    for (const { location, score } of [...hits.values()]) {
      const teaching = sectionsByLocation.get(sectionsByLocation.get(location)?.taughtAt ?? location);
      if (!teaching || teaching.location === location) continue;
      const teachingHit = hits.get(teaching.location);
      if (teachingHit) teachingHit.score += score;
      else if (phrasePattern.test(texts.get(location) ?? "")) hits.set(teaching.location, createHit(teaching, score / 2));
    }
    return groupByPage([...hits.values()], sectionsByLocation);
  };
}
