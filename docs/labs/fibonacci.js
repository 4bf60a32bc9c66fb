// Scrub through a descent that succeeds. With many terms, see a tiny loss hide huge errors.

import {
  Chart,
  Lab,
  beside,
  choice,
  counted,
  curve,
  fixed,
  group,
  lossChart,
  main,
  playback,
  range,
  readouts,
  roundCounts,
  side,
  significant,
  slider,
  statusLine,
  watched,
  zip,
} from "../assets/tfguide/kit.js";
import { scaledProblem, withHiddenTerms } from "./maths/fibonacci.js";
import { descend, evaluate, leastSquares, rateLimit } from "./maths/polynomial.js";
import { swings } from "./ui/swings.js";
import { TRAINING, UNTRAINED, tooBold } from "./ui/verdicts.js";

/** @import { Axis, Moment, Mount, Verdict } from "../assets/tfguide/kit.js" */
/** @import { State } from "./maths/polynomial.js" */

const SCALED_X = { min: -0.05, max: 1.05 };
const SCALED_Y = { min: -0.2, max: 2 };
/** Enough for descent to stall on all the terms. */
const LONGEST = 20_000;

/** @type {(terms: number) => Axis} only a long sequence has errors that need the taller one */
const errorAxis = (terms) =>
  terms > 20 ? { min: 1e-10, max: 1e21, scale: "log" } : { min: 1e-6, max: 1e4, scale: "log" };

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  const lab = new Lab(root, signal);
  const rate = slider(lab, {
    key: "rate",
    label: "Learning rate",
    initial: data.rate,
    stops: range(0.01, 1.2, 0.01),
  });
  const count = slider(lab, {
    key: "terms",
    label: "Terms",
    initial: data.count,
    stops: range(5, data.terms.length),
  });
  const steps = slider(lab, {
    key: "steps",
    label: "Steps",
    initial: data.steps,
    stops: roundCounts(LONGEST).slice(1),
  });
  const scaling = choice(lab, {
    key: "scaling",
    label: "Scaling",
    initial: "range",
    options: { range: "Min and range, with b", maximum: "Maximum, no b" },
  });
  const terms = () => data.terms.slice(0, count.value);
  const problem = () => scaledProblem(terms(), scaling.value);

  const fit = new Chart(lab, {
    title: "What training sees",
    x: "a term, scaled",
    y: "the next, scaled",
    series: {
      before: { look: "thin soft vermilion" },
      line: { look: "line vermilion", label: "The line" },
      points: { look: "large dots soft blue", label: "Examples" },
    },
  });
  const errors = new Chart(lab, {
    title: "Errors in real units",
    x: "term being predicted",
    y: "miss ÷ true term",
    series: {
      whole: { look: "dashes ink", label: "100% out" },
      known: { look: "line blue", label: "Known" },
      hidden: { look: "dots purple", label: "Held out" },
    },
  });
  const losses = lossChart(lab, { unit: "step" });
  const numbers = readouts(
    "Slope a",
    "Intercept b",
    "Loss",
    "After 2 comes",
    "Next guess",
    "True next",
  );
  const status = statusLine();

  const player = playback(lab, {
    unit: "Step",
    length: steps,
    longest: LONGEST,
    inputs: [rate, count, scaling],
    train: () => descend(problem(), data.start.slice(0, problem().powers.length), rate.value),
    draw(moment) {
      const scaled = problem();
      const { parameters, loss } = moment.state;
      const [a, b] = parameters;
      const sequence = withHiddenTerms(terms());
      const misses = sequence
        .slice(1)
        .map((term, i) => Math.abs(scaled.predictAfter(parameters, sequence[i]) / term - 1));
      const heights = errorAxis(count.value);
      const missed = misses.map((miss, i) => [i + 2, Math.max(miss, heights.min)]);
      const wild = misses.slice(0, scaled.x.length).filter((miss) => miss > 1).length;
      const afterTwo = scaled.predictAfter(parameters, 2);
      const truth = sequence[count.value];
      const next = scaled.predictAfter(parameters, sequence[count.value - 1]);

      const limit = rateLimit(scaled);
      const lineOf = (/** @type {number[]} */ parameters) =>
        curve(SCALED_X, (x) => evaluate(parameters, scaled.powers, x));
      const { line, before, y } = swings(moment, lineOf, SCALED_Y, rate.value > limit);

      fit.draw(
        {
          x: SCALED_X,
          y,
          description: `The scaled examples, and a line of slope ${significant(a)}.`,
        },
        { points: [zip(scaled.x, scaled.y)], before: [before], line: [line] },
      );
      errors.draw(
        {
          x: { min: 0, max: sequence.length + 1 },
          y: heights,
          description: `Each miss, as a share of the true term. ${wild} of the known terms are out by over 100%.`,
        },
        {
          whole: [zip([0, sequence.length + 1], [1, 1])],
          known: [missed.slice(0, scaled.x.length)],
          hidden: [missed.slice(scaled.x.length)],
        },
      );
      losses.draw(moment);
      numbers.show(
        fixed(a, 7),
        b === undefined ? "none" : significant(b),
        significant(loss),
        significant(afterTwo, 4),
        significant(next, 4),
        truth < 10_000 ? fixed(truth) : significant(truth, 4),
      );

      const best = leastSquares(scaled);
      if (rate.value > limit)
        status.say(tooBold(limit, moment.history, moment.step, moment.overflowed));
      else status.say(moment.moving || !best ? TRAINING : verdict(moment, best, wild, afterTwo));
    },
  });

  lab.layOut(
    {
      name: "Lab: descent on the Fibonacci numbers",
      task: "Press Play, and watch the line find the examples.",
    },
    watched(main(fit), beside(losses), beside(numbers)),
    side(errors),
    player,
    status,
    group("Training", rate, steps, count, scaling),
  );
}

/**
 * @param {Moment<State>} moment
 * @param {State} best the line with the lowest loss
 * @param {number} wild how many known terms are out by over 100%
 * @param {number} afterTwo
 * @returns {Verdict}
 */
function verdict({ step, state: { parameters, loss } }, best, wild, afterTwo) {
  const [a, b] = parameters;
  if (step === 0) return UNTRAINED;
  const [bestSlope] = best.parameters;
  if (Math.abs(a - bestSlope) > 1e-3 || loss > best.loss + 1e-5)
    return [
      "plain",
      `Not there yet: the slope is ${fixed(a, 3)}, where the best line has ${fixed(bestSlope, 3)}, and the loss is ${significant(loss)}. It needs more steps.`,
    ];
  const answer = `after 2 it predicts ${significant(afterTwo, 4)}`;
  const isOff = Math.abs(afterTwo - 3) > 0.5;
  if (wild > 0 || isOff) {
    const flaw = isOff ? answer : `it misses ${counted(wild, "known term")} by over 100%`;
    return [
      "bad",
      `The slope is the golden ratio and the loss is tiny, yet ${flaw}. Undoing the scaling magnifies b. Try fewer terms, or the other scaling.`,
    ];
  }
  if (b === undefined)
    return [
      "good",
      `With no b there is nothing for the scaling to magnify: ${answer}, and no known term is out by over 100%.`,
    ];
  return [
    "good",
    `Descent has found the best line for these terms, with a slope of ${fixed(a, 3)}. More steps would hardly change it.`,
  ];
}
