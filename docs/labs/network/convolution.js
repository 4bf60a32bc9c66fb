// Convolution and pooling, forwards only, from the weights that Keras trained.

import { fromKeras } from "./dense.js";

/**
 * A stack of square feature maps. As in Keras, the channel changes fastest, then the column.
 * @typedef {{ side: number, channels: number, values: Float32Array }} Maps
 */
/**
 * The weights of a Conv2D. `kernel` runs through rows, columns, input channels and filters.
 * @typedef {{ size: number, kernel: Float32Array, bias: Float32Array }} Filters
 */
/** @typedef {"conv" | "pool" | "globalMax"} Kind */

/** @type {(pixels: ArrayLike<number>) => Maps} */
const pictureOf = (pixels) => ({
  side: Math.sqrt(pixels.length),
  channels: 1,
  values: Float32Array.from(pixels),
});

/**
 * One number of one map. Beyond the edge lies the padding, which is zero.
 * @type {(maps: Maps, row: number, column: number, channel: number) => number}
 */
export const valueAt = ({ side, channels, values }, row, column, channel) =>
  Math.min(row, column) < 0 || Math.max(row, column) >= side
    ? 0
    : values[(row * side + column) * channels + channel];

/** @type {(maps: Maps, channel: number) => Float32Array} */
export function mapOf({ side, channels, values }, channel) {
  const map = new Float32Array(side * side);
  for (let i = 0; i < map.length; i++) map[i] = values[i * channels + channel];
  return map;
}

/**
 * `Conv2D(padding="same", activation="relu")`, for a kernel of odd size.
 * @type {(input: Maps, filters: Filters) => Maps}
 */
export function convolve({ side, channels, values }, { size, kernel, bias }) {
  const [count, reach] = [bias.length, size >> 1];
  const output = new Float32Array(side * side * count);
  const sums = new Float64Array(count);
  for (let place = 0; place < side * side; place++) {
    const [top, left] = [Math.floor(place / side) - reach, (place % side) - reach];
    sums.set(bias);
    for (let y = Math.max(0, top); y < Math.min(side, top + size); y++) {
      for (let x = Math.max(0, left); x < Math.min(side, left + size); x++) {
        for (let channel = 0; channel < channels; channel++) {
          const value = values[(y * side + x) * channels + channel];
          if (value === 0) continue; // as most are, on blank paper and after a ReLU
          const first = (((y - top) * size + x - left) * channels + channel) * count;
          for (let filter = 0; filter < count; filter++)
            sums[filter] += value * kernel[first + filter];
        }
      }
    }
    for (let filter = 0; filter < count; filter++)
      output[place * count + filter] = Math.max(0, sums[filter]);
  }
  return { side, channels: count, values: output };
}

/**
 * `MaxPooling2D(size)`. Rows and columns that do not fill a window are dropped.
 * @type {(input: Maps, size?: number) => Maps}
 */
function maxPool({ side, channels, values }, size = 2) {
  const pooled = Math.floor(side / size);
  const output = new Float32Array(pooled * pooled * channels).fill(-Infinity);
  for (let y = 0; y < pooled * size; y++) {
    for (let x = 0; x < pooled * size; x++) {
      const from = (y * side + x) * channels;
      const to = (Math.floor(y / size) * pooled + Math.floor(x / size)) * channels;
      for (let channel = 0; channel < channels; channel++)
        output[to + channel] = Math.max(output[to + channel], values[from + channel]);
    }
  }
  return { side: pooled, channels, values: output };
}

/**
 * `GlobalMaxPooling2D()`, as maps of one pixel each.
 * @type {(input: Maps) => Maps}
 */
const globalMaxPool = (input) => maxPool(input, input.side);

/** Layers that work on maps, and then one Dense with softmax on all that the last of them gives. */
export class ConvNet {
  /**
   * @param {any[]} weights `get_weights()`: a kernel and biases for each Conv2D, and for the Dense
   * @param {Kind[]} kinds the layers before the Dense. Flatten moves nothing, so it is left out
   */
  constructor(weights, kinds) {
    const unused = [...weights];
    this.layers = kinds.map((kind) => {
      if (kind !== "conv") return { kind, apply: kind === "pool" ? maxPool : globalMaxPool };
      const [kernel, bias] = unused.splice(0, 2);
      /** @type {Filters} */
      const filters = {
        size: kernel.length,
        kernel: Float32Array.from(kernel.flat(3)),
        bias: Float32Array.from(bias),
      };
      return { kind, filters, apply: (/** @type {Maps} */ input) => convolve(input, filters) };
    });
    this.dense = fromKeras(unused, ["softmax"]);
  }

  /**
   * The picture itself, and then what each layer before the Dense makes of it.
   * @param {ArrayLike<number>} pixels a square picture, row by row
   */
  trace(pixels) {
    const stages = [pictureOf(pixels)];
    this.layers.forEach(({ apply }, k) => stages.push(apply(stages[k])));
    return stages;
  }

  /**
   * The probabilities. The next call overwrites them, so copy them to keep them.
   * @param {ArrayLike<number>} pixels
   */
  predict(pixels) {
    return this.dense.predict(this.trace(pixels)[this.layers.length].values);
  }
}

/**
 * The network that the lesson on convolution saves.
 * @param {any[]} weights
 */
export const digitReader = (weights) =>
  new ConvNet(weights, ["conv", "pool", "conv", "pool", "conv", "globalMax"]);
