// Filters for grey pictures. Each takes the same time for a window of any size.

/** @typedef {{ width: number, height: number, values: Float32Array }} Grey */

/**
 * The largest value within `reach` pixels each way. With a `sign` of −1, the smallest.
 * @type {(picture: Grey, reach: number, sign?: number) => Grey}
 */
export const largestNear = (picture, reach, sign = 1) =>
  largestInRows(largestInRows(picture, reach, sign), reach, sign);

/**
 * Filters the rows and writes them out as columns, so that a second call finishes the job.
 * @type {(picture: Grey, reach: number, sign: number) => Grey}
 */
function largestInRows({ width, height, values }, reach, sign) {
  const turned = new Float32Array(values.length);
  const row = new Float32Array(width);
  // The places that may yet be a window's largest. Their values fall from first to last.
  const queue = new Int32Array(width);
  for (let y = 0; y < height; y++) {
    let first = 0;
    let end = 0;
    for (let x = 0; x < width + reach; x++) {
      if (x < width) {
        row[x] = sign * values[y * width + x];
        while (end > first && row[queue[end - 1]] <= row[x]) end--;
        queue[end++] = x;
      }
      if (queue[first] < x - 2 * reach) first++;
      if (x >= reach) turned[(x - reach) * height + y] = sign * row[queue[first]];
    }
  }
  return { width: height, height: width, values: turned };
}

/**
 * A slight blur, which calms a camera's noise.
 * @type {(picture: Grey) => Grey}
 */
export const soften = (picture) => softenRows(softenRows(picture));

/** @type {(picture: Grey) => Grey} */
function softenRows({ width, height, values }) {
  const turned = new Float32Array(values.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0, i = y * width; x < width; x++, i++) {
      const beside = values[x > 0 ? i - 1 : i] + values[x < width - 1 ? i + 1 : i];
      turned[x * height + y] = values[i] / 2 + beside / 4;
    }
  }
  return { width: height, height: width, values: turned };
}

/** @type {(picture: Grey) => Grey} */
export function transpose({ width, height, values }) {
  const transposed = new Float32Array(values.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) transposed[x * height + y] = values[y * width + x];
  }
  return { width: height, height: width, values: transposed };
}

/**
 * The picture with a border that repeats its edges. A negative `border` cuts one off.
 * @type {(picture: Grey, border: number) => Grey}
 */
export function bordered(picture, border) {
  const [width, height] = [picture.width + 2 * border, picture.height + 2 * border];
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = picture.width * Math.max(0, Math.min(picture.height - 1, y - border));
    for (let x = 0; x < width; x++) {
      const column = Math.max(0, Math.min(picture.width - 1, x - border));
      values[y * width + x] = picture.values[row + column];
    }
  }
  return { width, height, values };
}
