// Removes the printed lines of ruled or squared paper: straight lines from one edge of the photo to another.

import { largestNear, transpose } from "./filters.js";
import { median } from "./numbers.js";

/** @import { Grey } from "./filters.js" */

const SAMPLE_COUNT = 40;
/** Of a line's samples, this many may have no ink, though neither end may. */
const MAX_MISSES = 4;
/** A line must exceed the paper's grain by this share of the light. */
const MIN_CONTRAST = 0.06;
/** As a share of the photo's side. Only a line across a corner is shorter. */
const MIN_LENGTH = 0.2;
/** A line is darker in some parts than its median, so this multiple of the median is subtracted. */
const SUBTRACTED_MULTIPLE = 1.15;
/** The widest cut in a stroke that is repaired, in pixels. */
const MAX_GAP = 6;

/**
 * Subtracts each line's darkness, so that a stroke survives where it crosses a line.
 * @param {Grey} darkness the share of the paper's light that each pixel has lost
 * @returns {Grey}
 */
export function removeRuling(darkness) {
  const widened = largestNear(darkness, 1); // tolerates a line that is one pixel off straight
  const threshold = median(widened.values) + MIN_CONTRAST;
  const horizontal = findLines(widened, threshold).values;
  const vertical = transpose(findLines(transpose(widened), threshold)).values;
  const values = darkness.values.map((value, i) =>
    Math.max(0, value - SUBTRACTED_MULTIPLE * (horizontal[i] + vertical[i])),
  );
  // A morphological closing rejoins the strokes that the subtraction has cut.
  const closed = largestNear(largestNear({ ...darkness, values }, MAX_GAP / 2), MAX_GAP / 2, -1);
  return { ...darkness, values: closed.values.map((value, i) => Math.min(value, darkness.values[i])) };
}

/**
 * Tries every line within 45° of horizontal, and draws those above `threshold` at their median darkness.
 * @type {(darkness: Grey, threshold: number) => Grey}
 */
function findLines({ width, height, values }, threshold) {
  const lines = new Float32Array(values.length);
  const samples = new Float32Array(SAMPLE_COUNT);
  for (let rise = -width; rise <= width; rise += 2) {
    const slope = rise / width;
    for (let y0 = Math.min(0, -rise); y0 < Math.max(height, height - rise); y0++) {
      // Clip y = y0 + slope × x to the photo.
      const [xTop, xBottom] = rise ? [-y0 / slope, (height - 1 - y0) / slope] : [0, width];
      const left = Math.max(0, Math.ceil(Math.min(xTop, xBottom)));
      const right = Math.min(width - 1, Math.floor(Math.max(xTop, xBottom)));
      if (right - left < MIN_LENGTH * width) continue;

      const indexAt = (/** @type {number} */ x) => Math.round(y0 + slope * x) * width + x;
      if (values[indexAt(left)] < threshold || values[indexAt(right)] < threshold) continue;
      let missCount = 0;
      for (let k = 0; k < SAMPLE_COUNT && missCount <= MAX_MISSES; k++) {
        samples[k] = values[indexAt(left + Math.round(((right - left) * k) / (SAMPLE_COUNT - 1)))];
        if (samples[k] < threshold) missCount++;
      }
      if (missCount > MAX_MISSES) continue;

      const level = median(samples);
      for (let x = left; x <= right; x++) lines[indexAt(x)] = Math.max(lines[indexAt(x)], level);
    }
  }
  return { width, height, values: lines };
}
