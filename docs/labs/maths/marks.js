// Finds the mark in a picture of ink that is most likely to be a digit, and measures it.

/** @import { Grey } from "./filters.js" */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/** @typedef {Box & { pixels: number[], weight: number }} Mark */
/** @typedef {"cropped" | "wide" | "solid" | "cluttered"} Flaw */

/** A mark with no side this long, in pixels, is a speck. */
export const SMALLEST_DIGIT = 10;
/** A pixel belongs to a mark above this share of the strongest ink. */
const INK_THRESHOLD = 0.4;
/** Other ink over this share of the photo, and well over the mark's own, makes it part of a texture or a text. */
const MAX_OTHER_INK = 0.025;

// The limits of a digit's shape: its width over its height, and its stroke's width and length over its size.
const MAX_ASPECT_RATIO = 2;
const MAX_STROKE_WIDTH = 0.4;
const MAX_STROKE_LENGTH = 5;

/** @type {(box: Box) => number} */
export const sizeOf = ({ left, top, right, bottom }) => Math.max(right - left, bottom - top);

/** @type {(box: Box, picture: Grey) => boolean} */
const touchesEdge = ({ left, top, right, bottom }, { width, height }) =>
  left === 0 || top === 0 || right === width || bottom === height;

/**
 * The patches of touching ink, heaviest first.
 * @type {(ink: Grey) => Mark[]}
 */
function marksIn(ink) {
  const { width, height, values } = ink;
  const unseen = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) unseen[i] = values[i] > INK_THRESHOLD ? 1 : 0;
  const marks = [];
  for (let start = 0; start < values.length; start++) {
    if (!unseen[start]) continue;
    unseen[start] = 0;
    const mark = { left: width, top: height, right: 0, bottom: 0, pixels: [start], weight: 0 };
    for (const i of mark.pixels) {
      const [x, y] = [i % width, Math.floor(i / width)];
      mark.left = Math.min(mark.left, x);
      mark.top = Math.min(mark.top, y);
      mark.right = Math.max(mark.right, x + 1);
      mark.bottom = Math.max(mark.bottom, y + 1);
      mark.weight += values[i] ** 2;
      for (let row = Math.max(0, y - 1); row < Math.min(height, y + 2); row++) {
        for (let column = Math.max(0, x - 1); column < Math.min(width, x + 2); column++) {
          if (unseen[row * width + column]) mark.pixels.push(row * width + column);
          unseen[row * width + column] = 0;
        }
      }
    }
    // What runs off the photo is more often the edge of the page than a digit.
    if (touchesEdge(mark, ink)) mark.weight /= 10;
    marks.push(mark);
  }
  return marks.sort((a, b) => b.weight - a.weight);
}

/**
 * The heaviest mark, with any that lie close enough to be its other strokes. `isAlone` says that
 * nothing else of any weight was left out. Undefined if there are only specks.
 * @param {Grey} ink
 */
export function findDigit(ink) {
  const marks = marksIn(ink);
  const first = marks.find((mark) => sizeOf(mark) >= SMALLEST_DIGIT);
  if (!first) return undefined;
  const digit = { ...first, isAlone: true };
  for (const mark of marks) {
    if (mark === first || mark.weight < 0.03 * first.weight) continue;
    const across = Math.max(mark.left - digit.right, digit.left - mark.right);
    const down = Math.max(mark.top - digit.bottom, digit.top - mark.bottom);
    if (Math.max(across, down) > 0.25 * sizeOf(digit)) {
      digit.isAlone &&= mark.weight < 0.3 * first.weight;
      continue;
    }
    digit.left = Math.min(digit.left, mark.left);
    digit.top = Math.min(digit.top, mark.top);
    digit.right = Math.max(digit.right, mark.right);
    digit.bottom = Math.max(digit.bottom, mark.bottom);
    digit.pixels = digit.pixels.concat(mark.pixels);
  }
  return digit;
}

/**
 * The digit's pixels at full strength, in the middle of a square that is cut from the photo.
 * @type {(pixels: number[], photoWidth: number, box: Box, margin: number) => Grey}
 */
export function cutOut(pixels, photoWidth, box, margin) {
  const side = sizeOf(box) + 2 * margin;
  const left = Math.floor((box.left + box.right - side) / 2);
  const top = Math.floor((box.top + box.bottom - side) / 2);
  const values = new Float32Array(side * side);
  for (const i of pixels) {
    values[(Math.floor(i / photoWidth) - top) * side + (i % photoWidth) - left] = 1;
  }
  return { width: side, height: side, values };
}

/**
 * A ribbon's width is twice its area over its outline. Counting pixels' edges makes an outline
 * 4/π times too long, on average.
 * @type {(mark: Mark, photoWidth: number) => number}
 */
export function strokeWidth(mark, photoWidth) {
  const { width, values } = cutOut(mark.pixels, photoWidth, mark, 1);
  let [area, edges] = [0, 0];
  for (let i = width; i < values.length; i++) {
    area += values[i];
    edges += Math.abs(values[i] - values[i - 1]) + Math.abs(values[i] - values[i - width]);
  }
  return (2 * area) / ((edges * Math.PI) / 4);
}

/**
 * Why `mark` cannot be read as a digit, if it cannot. The network names a digit for any input.
 * @type {(mark: Mark, ink: Grey) => Flaw | undefined}
 */
export function findFlaw(mark, ink) {
  const [size, width] = [sizeOf(mark), strokeWidth(mark, ink.width)];
  const area = mark.pixels.length;
  const otherArea = ink.values.filter((value) => value > INK_THRESHOLD).length - area;
  if (otherArea > Math.max(MAX_OTHER_INK * ink.values.length, 1.25 * area)) return "cluttered";
  if (area / width > MAX_STROKE_LENGTH * size) return "cluttered";
  if (touchesEdge(mark, ink)) return "cropped";
  if (mark.right - mark.left > MAX_ASPECT_RATIO * (mark.bottom - mark.top)) return "wide";
  if (width > MAX_STROKE_WIDTH * size) return "solid";
}
