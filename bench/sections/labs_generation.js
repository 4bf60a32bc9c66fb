// The in-page half of labs_generation.py. It uses `time` from labs.js.

/**
 * Returns the lesson's transformer in TensorFlow.js, as a function from token ids to the next
 * token's logits. Like the lab, it computes only the last row of the last block.
 */
function createTfjsPredictor(weights) {
  const headCount = weights[5].length;
  const [tokens, positions] = weights.slice(0, 2).map((array) => tf.tensor(array));
  const pairs = [];
  for (let index = 2; index < weights.length; index += 2) {
    const [kernel, bias] = [0, 1].map((k) => tf.tensor1d(weights[index + k].flat(2)));
    pairs.push([kernel.reshape([-1, bias.size]), bias]);
  }

  const applyDense = (a, [b, bias], activation) => tf.fused.matMul({ a, b, bias, activation });
  const splitHeads = (x) => x.reshape([x.shape[0], headCount, -1]).transpose([1, 0, 2]);
  function normalizeRows(x, [scale, offset]) {
    const centred = x.sub(x.mean(1, true));
    const factor = centred.square().mean(1, true).add(1e-3).rsqrt();
    return centred.mul(factor).mul(scale).add(offset);
  }

  function applyBlock(x, block, isLast) {
    const [firstNormalization, query, key, value, merge, secondNormalization, hidden, output] = block;
    const length = x.shape[0];
    const selectRows = (rows) => (isLast ? rows.slice(length - 1) : rows);
    const h = normalizeRows(x, firstNormalization);
    const queries = splitHeads(applyDense(selectRows(h), query));
    const [keys, values] = [key, value].map((pair) => splitHeads(applyDense(h, pair)));
    let scores = queries.matMul(keys, false, true).div(Math.sqrt(keys.shape[2]));
    if (!isLast)
      scores = scores.add(tf.linalg.bandPart(tf.ones([length, length]), -1, 0).sub(1).mul(1e9));
    const mixed = scores.softmax().matMul(values).transpose([1, 0, 2]);
    const attended = selectRows(x).add(applyDense(mixed.reshape([mixed.shape[0], -1]), merge));
    const activations = applyDense(normalizeRows(attended, secondNormalization), hidden, "relu");
    return attended.add(applyDense(activations, output));
  }

  return (ids) =>
    tf.tidy(() => {
      let x = tokens.gather(tf.tensor1d(ids, "int32")).add(positions.slice(0, ids.length));
      for (let start = 0; start < pairs.length - 2; start += 8)
        x = applyBlock(x, pairs.slice(start, start + 8), start + 10 === pairs.length);
      return applyDense(normalizeRows(x, pairs.at(-2)), pairs.at(-1)).dataSync();
    });
}

/** Returns the milliseconds that each takes to write `count` characters, and their largest logit difference. */
async function timeGeneration(labs, { weights, reference }, count) {
  const { generateTokens } = await import(`${labs}maths/sampling.js`);
  const { Transformer } = await import(`${labs}network/transformer.js`);
  tf.enableProdMode();
  await tf.setBackend("cpu");

  const labModel = new Transformer(weights);
  const predictWithTfjs = createTfjsPredictor(weights);
  const tfjsModel = {
    context: labModel.context,
    predict: (ids) => ({ logits: Float64Array.from(predictWithTfjs(ids)) }),
  };
  const generateSteps = (model) =>
    generateTokens(model, reference.ids, { temperature: 1, seed: 0 }).take(count).toArray();

  const [tfjsTime] = await time(() => generateSteps(tfjsModel));
  const [labTime, steps] = await time(() => generateSteps(labModel));
  const differences = steps.flatMap(({ window }) => {
    const expected = predictWithTfjs(window);
    return [...labModel.predict(window).logits].map((logit, id) => Math.abs(logit - expected[id]));
  });
  return [tfjsTime, labTime, Math.max(...differences)];
}
