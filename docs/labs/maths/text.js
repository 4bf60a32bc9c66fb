// The text lesson's model: TextVectorization, Embedding, a mean over the tokens, and Dense.

import { fromKeras } from "../network/dense.js";
import { dot, sum } from "./numbers.js";

export const PADDING_INDEX = 0;
export const UNKNOWN_INDEX = 1;

/**
 * Splits `text` as TextVectorization does by default. Its case conversion, punctuation and
 * whitespace are all limited to ASCII.
 * @param {string} text
 */
export const splitTokens = (text) =>
  text
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .replace(/[!-/:-@[-`{-~]/g, "")
    .split(/[ \t-\r]+/)
    .filter(Boolean);

export class TextClassifier {
  #indexByToken;
  #embeddings;
  #directions;
  #network;

  /**
   * @param {object} data what the lesson published
   * @param {string[]} data.vocabulary
   * @param {string} data.embedding_table little-endian float32 rows, in base64
   * @param {[number[][], number[]]} data.dense_weights the kernel and the bias
   */
  constructor({ vocabulary, embedding_table, dense_weights }) {
    const bytes = Uint8Array.from(atob(embedding_table), (character) => character.charCodeAt(0));
    const table = new Float32Array(bytes.buffer);
    const size = table.length / vocabulary.length;
    this.#indexByToken = new Map(vocabulary.map((token, index) => [token, index]));
    this.#embeddings = vocabulary.map((_, row) => [...table.subarray(row * size, (row + 1) * size)]);
    this.#directions = this.#embeddings.map((vector) => {
      const length = Math.hypot(...vector);
      return vector.map((value) => value / length);
    });
    this.#network = fromKeras(dense_weights, ["softmax"]);
  }

  /** @param {string} token */
  getIndex(token) {
    return this.#indexByToken.get(token) ?? UNKNOWN_INDEX;
  }

  /**
   * Returns the probabilities, and the terms whose sum is the top intent's logit: one contribution
   * for each of `indices`, and the bias. Returns null if the mean has no vectors to average.
   * @param {number[]} indices
   * @param {boolean} isMasked whether the mean omits padding
   */
  classify(indices, isMasked) {
    const isIncluded = (/** @type {number} */ index) => !isMasked || index !== PADDING_INDEX;
    const vectors = indices.filter(isIncluded).map((index) => this.#embeddings[index]);
    if (vectors.length === 0) return null;

    const mean = vectors[0].map((_, k) => sum(vectors.map((vector) => vector[k])) / vectors.length);
    const probabilities = [...this.#network.predict(mean)];
    const ranking = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);

    const [intent] = ranking;
    const { kernel, bias, sums } = this.#network.last;
    const weights = mean.map((_, k) => kernel[k * bias.length + intent]);
    const contributions = indices.map((index) =>
      isIncluded(index) ? dot(this.#embeddings[index], weights) / vectors.length : 0,
    );
    return { probabilities, ranking, contributions, bias: bias[intent], logit: sums[intent] };
  }

  /**
   * Returns the `count` other words with the highest cosine similarity to the token at `tokenIndex`.
   * @param {number} tokenIndex
   * @param {number} count
   */
  findNeighbours(tokenIndex, count) {
    return this.#directions
      .map((direction, index) => ({ index, similarity: dot(direction, this.#directions[tokenIndex]) }))
      .filter(({ index }) => index > UNKNOWN_INDEX && index !== tokenIndex)
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, count);
  }
}
