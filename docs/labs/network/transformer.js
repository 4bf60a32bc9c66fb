// The forward pass of the attention lesson's transformer, for the last position of one window.

import { ACTIVATE } from "./activations.js";

const NORMALIZATION_EPSILON = 1e-3; // the default of Keras's LayerNormalization
const ARRAYS_PER_BLOCK = 16;

/** @typedef {Float64Array} Matrix row-major, with one row for each position */

/** A dense layer that is applied to each row. */
class Projection {
  /** @param {Float64Array[]} weights a flattened kernel and its bias */
  constructor([kernel, bias]) {
    this.bias = bias;
    this.inputCount = kernel.length / bias.length;
    // Transposed, so that each unit's weights are contiguous.
    this.kernel = kernel.map(
      (_, k) => kernel[(k % this.inputCount) * bias.length + Math.floor(k / this.inputCount)],
    );
  }

  /** @param {Matrix} input */
  apply(input) {
    const { kernel, bias, inputCount } = this;
    const output = new Float64Array((input.length / inputCount) * bias.length);
    for (let row = 0, index = 0; row < input.length; row += inputCount) {
      for (let unit = 0, k = 0; unit < bias.length; unit++) {
        let total = bias[unit];
        for (let i = row; i < row + inputCount; i++) total += input[i] * kernel[k++];
        output[index++] = total;
      }
    }
    return output;
  }
}

/** @type {(input: Matrix, weights: Float64Array[]) => Matrix} */
function normalizeRows(input, [scale, offset]) {
  const width = scale.length;
  const output = new Float64Array(input.length);
  for (let row = 0; row < input.length; row += width) {
    let [mean, variance] = [0, 0];
    for (let i = 0; i < width; i++) mean += input[row + i] / width;
    for (let i = 0; i < width; i++) variance += (input[row + i] - mean) ** 2 / width;
    const factor = 1 / Math.sqrt(variance + NORMALIZATION_EPSILON);
    for (let i = 0; i < width; i++)
      output[row + i] = (input[row + i] - mean) * factor * scale[i] + offset[i];
  }
  return output;
}

/** Adds `right` to `left` in place. @type {(left: Matrix, right: Matrix) => Matrix} */
function addInto(left, right) {
  for (let i = 0; i < left.length; i++) left[i] += right[i];
  return left;
}

class Block {
  /**
   * @param {Float64Array[]} weights the block's arrays, in the order of `get_weights()`
   * @param {number} headCount
   */
  constructor(weights, headCount) {
    const getPair = (/** @type {number} */ index) => weights.slice(2 * index, 2 * index + 2);
    this.headCount = headCount;
    this.width = weights[0].length;
    this.attentionNormalization = getPair(0);
    this.query = new Projection(getPair(1));
    this.key = new Projection(getPair(2));
    this.value = new Projection(getPair(3));
    this.merge = new Projection(getPair(4));
    this.denseNormalization = getPair(5);
    this.hidden = new Projection(getPair(6));
    this.output = new Projection(getPair(7));
  }

  /**
   * Returns the block's output from the row `firstRow` on, and each head's weights for the last row.
   * @param {Matrix} input
   * @param {number} firstRow
   * @param {boolean[]} isMuted for each head, whether its output is replaced with zeros
   */
  apply(input, firstRow, isMuted) {
    const { headCount, width } = this;
    const normalized = normalizeRows(input, this.attentionNormalization);
    const queries = this.query.apply(normalized.subarray(firstRow * width));
    const [keys, values] = [this.key.apply(normalized), this.value.apply(normalized)];
    const stride = this.query.bias.length;
    const keySize = stride / headCount;
    const mixed = new Float64Array(queries.length);
    /** @type {Float64Array[]} */
    const attention = [];

    for (let row = 0; row < queries.length / stride; row++) {
      for (let head = 0; head < headCount; head++) {
        const queryStart = row * stride + head * keySize;
        // The causal mask: this row is scored only against itself and earlier rows.
        const weights = (attention[head] = new Float64Array(firstRow + row + 1));
        for (let j = 0, start = head * keySize; j < weights.length; j++, start += stride) {
          let score = 0;
          for (let i = 0; i < keySize; i++) score += queries[queryStart + i] * keys[start + i];
          weights[j] = score / Math.sqrt(keySize);
        }
        ACTIVATE.softmax(weights, weights);
        if (isMuted[head]) continue;
        for (let j = 0, start = head * keySize; j < weights.length; j++, start += stride)
          for (let i = 0; i < keySize; i++) mixed[queryStart + i] += weights[j] * values[start + i];
      }
    }

    const attended = addInto(this.merge.apply(mixed), input.subarray(firstRow * width));
    const hidden = this.hidden.apply(normalizeRows(attended, this.denseNormalization));
    ACTIVATE.relu(hidden, hidden);
    return { output: addInto(this.output.apply(hidden), attended), attention };
  }
}

export class Transformer {
  /** @param {any[][]} weights the Keras model's `get_weights()`, as nested arrays */
  constructor(weights) {
    const arrays = weights.map((array) => Float64Array.from(array.flat(2)));
    this.tokens = arrays[0];
    this.positions = arrays[1];
    this.context = weights[1].length;
    this.width = weights[1][0].length;
    this.headCount = weights[5].length; // the first query bias, as (head, key size)
    /** @type {Block[]} */
    this.blocks = [];
    for (let start = 2; start < arrays.length - 4; start += ARRAYS_PER_BLOCK)
      this.blocks.push(new Block(arrays.slice(start, start + ARRAYS_PER_BLOCK), this.headCount));
    this.normalization = arrays.slice(-4, -2);
    this.classifier = new Projection(arrays.slice(-2));
  }

  /**
   * Returns the logits of the token after `ids`, and the last position's `attention[block][head]`.
   * @param {number[]} ids from 1 to `context` token ids
   * @param {boolean[]} isMuted for each head, whether it is switched off in every block
   */
  predict(ids, isMuted = []) {
    const { width, tokens, positions, blocks } = this;
    /** @type {Matrix} */
    let x = positions.slice(0, ids.length * width);
    for (let row = 0; row < ids.length; row++)
      for (let i = 0; i < width; i++) x[row * width + i] += tokens[ids[row] * width + i];
    const attention = blocks.map((block, index) => {
      // Nothing reads the last block's earlier rows.
      const result = block.apply(x, index === blocks.length - 1 ? ids.length - 1 : 0, isMuted);
      x = result.output;
      return result.attention;
    });
    return { logits: this.classifier.apply(normalizeRows(x, this.normalization)), attention };
  }
}
