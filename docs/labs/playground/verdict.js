// What the playground says of the moment on show.

import { fixed } from "../../assets/tfguide/kit.js";
import { UNTRAINED } from "../ui/verdicts.js";
import { PATIENCE, hasData, isOutOfPatience } from "./training.js";

/** @import { Moment, Verdict } from "../../assets/tfguide/kit.js" */
/** @import { Dense } from "../network/dense.js" */
/** @import { Point } from "./data.js" */
/** @import { Epoch, Plan } from "./training.js" */

/** Only all of them is 100%. */
export const percent = (/** @type {number} */ share) =>
  `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;

/**
 * Whether early stopping has gone back to the best weights, as Keras does whenever `fit` ends.
 * @type {(plan: Plan, moment: Moment<Epoch>) => boolean}
 */
export const isRestored = (plan, { step, length, state }) =>
  plan.stopsEarly && (step === length || isOutOfPatience(plan, step, state));

/**
 * The commoner colour and its share of `points`, which is the accuracy of always answering it.
 * @param {Point[]} points
 */
function findMajority(points) {
  const orangeCount = points.filter(([, , label]) => label === 1).length;
  const count = Math.max(orangeCount, points.length - orangeCount);
  return { colour: count === orangeCount ? "orange" : "blue", share: count / points.length };
}

/** @type {(plan: Plan, moment: Moment<Epoch>) => Verdict} */
export function verdict(plan, moment) {
  const { step, state, history, overflowed } = moment;
  if (!hasData(plan))
    return [
      "plain",
      "Tap or drag on the picture to add points of each colour. Some go to training, and some to validation.",
    ];
  const { colour, share: baseline } = findMajority(plan.validation);
  if (findMajority(plan.training).share === 1)
    return [
      "plain",
      `Every point is ${colour}, so there is nothing to tell apart, and a high score means nothing. Change the pen, and add the other colour.`,
    ];
  if (baseline === 1)
    return [
      "plain",
      `Every validation point is ${colour}, so nothing tests the other colour. Add more points of it.`,
    ];
  const hasStopped = isOutOfPatience(plan, step, state);
  if (overflowed && !hasStopped)
    return ["bad", "Diverging: the weights grew huge, so training ended. Lower the learning rate."];
  if (step === 0) return UNTRAINED;

  const best = history[state.best];
  if (isRestored(plan, moment)) {
    const why = hasStopped
      ? `Stopped at epoch ${step}, after ${PATIENCE} with no new low in validation loss.`
      : "The epochs ran out before the patience did.";
    return ["plain", `${why} These are the weights of the best epoch, ${state.best}.`];
  }

  const { training, validation } = state;
  /** @type {(set: "training" | "validation") => string} */
  const change = (set) => `from ${fixed(best[set].loss, 2)} to ${fixed(state[set].loss, 2)}`;
  const hasRisen = validation.loss > 1.25 * best.validation.loss + 0.05;
  if (hasRisen && training.loss < best.training.loss - 0.01)
    return [
      "bad",
      `Overfitting: since epoch ${state.best}, training loss has fallen ${change("training")}, but validation loss has risen ${change("validation")}.`,
    ];
  if (training.accuracy < 0.75)
    return [
      "plain",
      `Underfitting so far: it gets only ${percent(training.accuracy)} of its own training points right.`,
    ];
  const scores = `It gets ${percent(training.accuracy)} of the training points right, and ${percent(validation.accuracy)} of the validation points.`;
  if (hasRisen) return ["plain", `${scores} Validation loss was lower at epoch ${state.best}.`];
  if (validation.accuracy <= baseline)
    return ["plain", `${scores} Always answering ${colour} would get ${percent(baseline)}.`];
  const isGood = validation.accuracy >= 0.8 && training.accuracy - validation.accuracy < 0.1;
  return [isGood ? "good" : "plain", scores];
}

/** @type {(layer: Dense, unit: number) => Verdict} */
export function aboutUnit({ kernel, bias }, unit) {
  const weights = [...kernel].filter((_, at) => at % bias.length === unit);
  return [
    "plain",
    `This unit’s bias is ${fixed(bias[unit], 2)}. Weights in: ${weights.map((weight) => fixed(weight, 2)).join(", ")}. Press it again to go back.`,
  ];
}
