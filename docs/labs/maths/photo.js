// From a photo of a digit to the 28 × 28 picture that the network expects.

import { prepare, shrink } from "./digit.js";
import { bordered, largestNear, soften } from "./filters.js";
import { SMALLEST_DIGIT, cutOut, findDigit, findFlaw, sizeOf, strokeWidth } from "./marks.js";
import { median, quantile } from "./numbers.js";
import { removeRuling } from "./ruling.js";

/** @import { Grey } from "./filters.js" */
/** @import { Mark } from "./marks.js" */

/** Anything dark and wider than this share of the photo's shorter side is taken for a shadow. */
const WIDEST_STROKE = 0.22;
/** Ink must take away at least this share of the light. Grain in a shadow can take a sixth. */
const FAINTEST_INK = 0.18;
/** Darkness is relative to at least this much light, or a camera's noise would be ink on a black page. */
const MIN_LIGHT = 0.25;
// How far, out of 1, a mark's brightness must be from that of its surroundings.
const MIN_INK_CONTRAST = 0.06;
const MIN_CHALK_CONTRAST = 0.15;
/** The width of a typical MNIST stroke, as a share of its digit's size. */
const STROKE = 0.12;

/**
 * Each pixel's darkest channel, in which a pen of any colour shows. In the negative, so does any chalk.
 * @type {(photo: ImageData, isNegative: boolean) => Grey}
 */
function greyOf({ width, height, data }, isNegative) {
  const values = new Float32Array(width * height);
  for (let i = 0; i < values.length; i++) {
    const [red, green, blue] = [data[4 * i], data[4 * i + 1], data[4 * i + 2]];
    values[i] = (isNegative ? 255 - Math.max(red, green, blue) : Math.min(red, green, blue)) / 255;
  }
  return soften({ width, height, values });
}

/**
 * The paper as it would be with nothing written on it. Taking the brightest pixel nearby paints
 * over the strokes, and then taking the darkest puts the edges of shadows back where they were.
 * @type {(grey: Grey) => Grey}
 */
function barePaper(grey) {
  const reach = Math.ceil((WIDEST_STROKE / 2) * Math.min(grey.width, grey.height));
  return bordered(largestNear(largestNear(bordered(grey, reach), reach), reach, -1), -reach);
}

/**
 * The lesson's simpler idea: the whole page is as bright as its brightest pixel.
 * @type {(grey: Grey) => Grey}
 */
function flatPaper(grey) {
  const brightest = grey.values.reduce((most, value) => Math.max(most, value), 0);
  return { ...grey, values: new Float32Array(grey.values.length).fill(brightest) };
}

/**
 * The share of the paper's light that each pixel has lost.
 * @type {(grey: Grey, paper: Grey) => Grey}
 */
const measureDarkness = (grey, paper) => ({
  ...grey,
  values: paper.values.map((light, i) => (light - grey.values[i]) / Math.max(light + 0.05, MIN_LIGHT)),
});

/**
 * Rescales `darkness` to run from 0 for bare paper to 1 for the strongest ink.
 * @type {(darkness: Grey) => Grey}
 */
function normaliseInk(darkness) {
  const values = darkness.values.slice();
  const counts = new Int32Array(256);
  for (const value of values) counts[Math.floor(255 * value)]++;
  /** The value that `count` pixels reach. */
  const reachedBy = (/** @type {number} */ count) => {
    let level = 255;
    for (let seen = counts[level]; seen < count && level > 0; seen += counts[level]) level--;
    return level / 255;
  };
  // Most of a page is bare, so what half of its pixels lose is only grain.
  const grain = reachedBy(values.length / 2);
  const strength = reachedBy(2 * SMALLEST_DIGIT) - grain;
  const scale = strength < FAINTEST_INK ? 0 : 1 / strength;
  for (let i = 0; i < values.length; i++) {
    values[i] = Math.max(0, Math.min(1, (values[i] - grain) * scale));
  }
  return { ...darkness, values };
}

/**
 * How much darker `mark` is than the quantile `share` of its surroundings. The gap between light
 * strokes and the rim of a shadow also pass for marks, but much around them is just as dark.
 * @type {(mark: Mark, grey: Grey, share: number) => number}
 */
function measureContrast(mark, { width, height, values }, share) {
  const margin = Math.ceil(Math.max(sizeOf(mark) / 2, WIDEST_STROKE * Math.min(width, height)));
  const [left, right] = [Math.max(0, mark.left - margin), Math.min(width, mark.right + margin)];
  const [top, bottom] = [Math.max(0, mark.top - margin), Math.min(height, mark.bottom + margin)];
  const surroundings = new Float32Array((right - left) * (bottom - top));
  for (let y = top; y < bottom; y++) {
    surroundings.set(values.subarray(y * width + left, y * width + right), (y - top) * (right - left));
  }
  return quantile(surroundings, share) - median(Float32Array.from(mark.pixels, (i) => values[i]));
}

/**
 * The steps up to the choice of a mark, for writing that is darker than its background in `grey`.
 * @param {Grey} grey
 * @param {boolean} light whether to even out the light
 */
function findWriting(grey, light) {
  const paper = light ? barePaper(grey) : flatPaper(grey);
  const darkness = measureDarkness(grey, paper);
  // On flat paper a shadow would be removed too, as a bundle of lines.
  const ink = normaliseInk(light ? removeRuling(darkness) : darkness);
  const mark = findDigit(ink);
  return { paper, ink, mark, flaw: mark && findFlaw(mark, ink) };
}

/**
 * Looks for dark writing. If there is none and the photo is dark, looks in its negative.
 * @param {ImageData} photo
 * @param {boolean} light whether to even out the light
 */
function findInkOrChalk(photo, light) {
  const grey = greyOf(photo, false);
  const ink = { ...findWriting(grey, light), isChalk: false };
  const inkContrast = ink.mark ? measureContrast(ink.mark, grey, 0.5) : 0;
  if (!ink.flaw && inkContrast > MIN_INK_CONTRAST) return ink;

  const negative = greyOf(photo, true);
  if (median(negative.values) < 0.5) return ink;
  const chalk = { ...findWriting(negative, light), isChalk: true };
  const chalkContrast = chalk.mark ? measureContrast(chalk.mark, negative, 0.25) : 0;
  return chalkContrast > MIN_CHALK_CONTRAST ? chalk : ink;
}

/**
 * Every step for one photo. `digit` is missing if it holds no writing, and `input` also if there is a `flaw`.
 * @param {ImageData} photo
 * @param {{ light: boolean, thicken: boolean, fit: boolean }} steps which of them to take
 */
export function preparePhoto(photo, { light, thicken, fit }) {
  const { paper, ink, mark, flaw, isChalk } = findInkOrChalk(photo, light);
  if (!mark) return { paper, ink };

  const thinness = STROKE * sizeOf(mark) - strokeWidth(mark, photo.width);
  const reach = thicken ? Math.max(0, Math.round(thinness / 2)) : 0;
  const whole = { left: 0, top: 0, right: photo.width, bottom: photo.height };
  const margin = fit ? Math.ceil(0.15 * sizeOf(mark)) : 0;
  const digit = largestNear(cutOut(mark.pixels, photo.width, fit ? mark : whole, margin), reach);
  if (flaw) return { paper, ink, digit, flaw };
  const input = fit ? prepare(digit.values) : shrink(digit.values);
  return { paper, ink, digit, input, isAlone: mark.isAlone, isChalk };
}
