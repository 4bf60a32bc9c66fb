// Turning a square drawing of any size into the 28 × 28 picture that the network expects.
// Pictures are flat lists of ink from 0 to 1, row by row.

export const SIDE = 28;

// MNIST's digits were fitted to a 20 × 20 box, then moved by whole pixels until their centre of
// mass fell on pixel (14, 14), whose middle is at 14.5.
const BOX = 20;
const MIDDLE = 14.5;

/** Ink fainter than this is the blur around a stroke, and does not widen the box. */
const FAINT = 0.02;

/**
 * The whole drawing, shrunk as it is.
 * @param {Float32Array} ink
 */
export const shrink = (ink) => resample(ink, 0, 0, Math.sqrt(ink.length) / SIDE);

/**
 * The drawing, fitted and centred as MNIST's digits were. An empty one stays empty.
 * @param {Float32Array} ink
 */
export function prepare(ink) {
  const size = Math.sqrt(ink.length);
  let [left, right, top, bottom] = [size, 0, size, 0];
  let [mass, momentX, momentY] = [0, 0, 0];
  for (let i = 0; i < ink.length; i++) {
    if (ink[i] < FAINT) continue;
    const [x, y] = [i % size, Math.floor(i / size)];
    left = Math.min(left, x);
    right = Math.max(right, x + 1);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y + 1);
    mass += ink[i];
    momentX += ink[i] * (x + 0.5);
    momentY += ink[i] * (y + 0.5);
  }
  if (mass === 0) return new Float32Array(SIDE * SIDE);
  const scale = Math.max(right - left, bottom - top) / BOX;
  /** @type {(edge: number, centre: number) => number} */
  const corner = (edge, centre) => edge - scale * Math.round(MIDDLE - (centre - edge) / scale);
  return resample(ink, corner(left, momentX / mass), corner(top, momentY / mass), scale);
}

/**
 * Lays 28 × 28 squares of side `scale` on the drawing from (left, top), and averages each.
 * @param {Float32Array} ink
 * @param {number} left
 * @param {number} top
 * @param {number} scale
 */
function resample(ink, left, top, scale) {
  const size = Math.sqrt(ink.length);
  /** For each square along one axis: the pixels under it, and the share that each makes up. */
  const covered = (/** @type {number} */ origin) =>
    Array.from({ length: SIDE }, (_, square) => {
      const from = origin + square * scale;
      const shares = [];
      for (let at = Math.max(0, Math.floor(from)); at < Math.min(size, from + scale); at++) {
        shares.push({ at, share: (Math.min(at + 1, from + scale) - Math.max(at, from)) / scale });
      }
      return shares;
    });
  const [columns, rows] = [covered(left), covered(top)];
  return new Float32Array(SIDE * SIDE).map((_, i) => {
    let total = 0;
    for (const row of rows[Math.floor(i / SIDE)]) {
      for (const column of columns[i % SIDE]) {
        total += ink[row.at * size + column.at] * row.share * column.share;
      }
    }
    return total;
  });
}
