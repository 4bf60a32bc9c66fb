// Builds search results in the form that Material displays.
import { stripMarkup } from "./search-words.js";

/** @typedef {import("./search-words.js").Section} Section */
/** @typedef {Section & { score: number, terms: Record<string, boolean> }} Hit */

const MAX_TEASER_LENGTH = 240;

/**
 * @param {Section} section
 * @param {number} score
 * @param {string} [teaser] plain text to show, by default the start of the section's prose
 * @returns {Hit}
 */
export function createHit(section, score, teaser) {
  const text = teaser || stripMarkup(section.text.match(/<p>.*?<\/p>/s)?.[0].replaceAll(/<\/?code>/g, "") ?? "");
  const excerpt = text.length > MAX_TEASER_LENGTH ? `${text.slice(0, MAX_TEASER_LENGTH).replace(/\s+\S*$/, "")}…` : text;
  return { ...section, text: `<p>${excerpt.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`, score, terms: {} };
}

/**
 * Sorts `hits` from the best down, in one group for each page. Material heads a group with the
 * page's own entry, so that is added where it is not a hit.
 * @param {Hit[]} hits
 * @param {Map<string, Section>} sectionsByLocation
 */
export function groupByPage(hits, sectionsByLocation) {
  /** @type {Map<string, Hit[]>} */
  const groups = new Map();
  for (const hit of hits.toSorted((a, b) => b.score - a.score)) {
    const [page] = hit.location.split("#");
    groups.set(page, [...(groups.get(page) ?? []), hit]);
  }
  for (const [page, group] of groups) {
    const pageSection = sectionsByLocation.get(page);
    if (pageSection && !group.some(({ location }) => location === page)) group.push(createHit(pageSection, 0));
  }
  return [...groups.values()];
}
