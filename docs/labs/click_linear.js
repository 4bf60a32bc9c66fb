// Add, move and remove points, and watch gradient descent chase the best line.

import {
  Chart,
  Lab,
  axisAround,
  beside,
  box,
  button,
  counted,
  curve,
  fixed,
  icon,
  main,
  numberBetween,
  prefersStill,
  range,
  readouts,
  significant,
  slider,
  statusLine,
  watched,
} from "../assets/tfguide/kit.js";
import {
  LINE,
  descend,
  evaluate,
  leastSquares,
  lossContour,
  rateLimit,
} from "./maths/polynomial.js";
import { MOST_POINTS, pointEditor } from "./ui/point-editor.js";
import { TRAINING, tooBold } from "./ui/verdicts.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */
/** @import { Problem, State } from "./maths/polynomial.js" */

const SQUARE = { min: -0.04, max: 1.04 };

/** The rings of the loss map, as the square root of their height above the lowest loss. */
const RINGS = [1.6, 0.8, 0.4, 0.2, 0.1, 0.05, 0.025];

/** A line with more loss than this has left the chart, so the next run starts afresh. */
const LOST = 100;

/** Steps a second. The first steps matter most, so a run begins slowly and gathers speed. */
const pace = (/** @type {number} */ stepsTaken) => 20 + 2.5 * stepsTaken;

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  const lab = new Lab(root, signal);
  const fit = new Chart(lab, {
    title: "Your points",
    x: "x",
    y: "y",
    series: {
      before: { look: "thin soft vermilion" },
      line: { look: "line vermilion", label: "Descent" },
      best: { look: "dashes ink", label: "Best line" },
      residuals: { look: "thin vermilion", label: "Residuals" },
    },
  });
  const map = new Chart(lab, {
    title: "The loss of every line",
    x: "slope",
    y: "intercept",
    series: {
      ...Object.fromEntries(RINGS.map((radius) => [`ring ${radius}`, { look: "wash blue" }])),
      key: { look: "bars pale blue", label: "Low loss" },
      trail: { look: "thin vermilion" },
      now: { look: "large dots vermilion", label: "Descent" },
      best: { look: "large rings ink", label: "Best" },
    },
  });
  const points = pointEditor(lab, fit.overlay, SQUARE);
  const rate = slider(lab, {
    key: "rate",
    label: "Learning rate",
    initial: data.rate,
    stops: range(0.01, 1.2, 0.01),
  });
  const numbers = readouts("Slope", "Intercept", "Loss", "Steps");
  const status = statusLine();

  // Where the present run began, and after how many steps. Descent gives the same line from there.
  const origin = lab.setting("from", "", (text) => (isOrigin(text) ? text : undefined));
  /** @type {number[]} */
  let line = data.start;
  let steps = 0;
  /** @type {{ problem: Problem, rest: Iterator<State, void>, trail: State[], overflowed: boolean } | null} */
  let run = null;
  /** Steps that are due but not yet taken, with a fraction. An address opens on its finished run. */
  let owed = data.steps;
  /** How many of the lesson's clicks a replay has still to make. */
  const replay = lab.setting("replay", 0, numberBetween(0, data.clicks.length, true));

  function startFromOrigin() {
    const all = points.get();
    const begun =
      all.length && origin.value ? origin.value.split("_").map(Number) : [...data.start, 0];
    [line, steps] = [begun.slice(0, 2), begun[2]];
    const problem = { x: all.map(([x]) => x), y: all.map(([, y]) => y), powers: LINE };
    const rest = descend(problem, line, rate.value);
    const first = rest.next();
    // With no points there is no loss, so there is no run.
    run = first.done ? null : { problem, rest, trail: [first.value], overflowed: false };
    wake();
  }

  /** Sets the one run going again from the present line. */
  function train() {
    const isLost = (run?.trail.at(-1)?.loss ?? 0) > LOST;
    const isAfresh = points.get().length === 0 || isLost || steps === 0;
    // Nine digits are enough to tell one float32 from the next.
    origin.set(
      isAfresh ? "" : [...line.map((value) => Number(value.toPrecision(9))), steps].join("_"),
    );
    owed = 0;
    startFromOrigin();
  }

  const isTraining = () => run !== null && !run.overflowed && run.trail.length <= data.steps;

  /** @param {number} seconds */
  function advance(seconds) {
    if (!run) return;
    owed += prefersStill() ? data.steps : seconds * pace(run.trail.length);
    for (; owed >= 1 && isTraining(); owed--) {
      const next = run.rest.next();
      if (next.done) {
        run.overflowed = true;
      } else {
        run.trail.push(next.value);
        [line, steps] = [next.value.parameters, steps + 1];
      }
    }
    owed %= 1;
  }

  /** Makes the first of the lesson's last `count` clicks. The others wait for its run to end. */
  function replayClicks(/** @type {number} */ count) {
    points.set([...points.get(), data.clicks.at(-count)]);
    replay.set(count - 1);
  }

  const wake = lab.draw((seconds) => {
    advance(seconds);
    if (!isTraining() && replay.value > 0) replayClicks(replay.value);
    draw();
    return isTraining();
  });

  function draw() {
    const best = run && leastSquares(run.problem);
    const heightOf = (/** @type {number[]} */ parameters) => (/** @type {number} */ x) =>
      evaluate(parameters, LINE, x);
    const [slope, intercept] = line.map((value) => fixed(value, 3));
    fit.draw(
      {
        x: SQUARE,
        y: SQUARE,
        description: `${counted(points.get().length, "point")}, and a line of slope ${slope} and intercept ${intercept}.`,
      },
      {
        before:
          run && run.trail.length > 1
            ? [curve(SQUARE, heightOf(run.trail[run.trail.length - 2].parameters))]
            : [],
        line: [curve(SQUARE, heightOf(line))],
        best: best ? [curve(SQUARE, heightOf(best.parameters))] : [],
        residuals: points.get().map(([x, y]) => [
          [x, y],
          [x, heightOf(line)(x)],
        ]),
      },
    );
    drawMap(best);
    const latest = run?.trail.at(-1);
    numbers.show(slope, intercept, latest ? significant(latest.loss) : "none", fixed(steps));
    if (!run || !latest)
      return status.say([
        "plain",
        "With no points there is no loss, and nothing to learn from. Add a point to start training.",
      ]);
    const limit = rateLimit(run.problem);
    if (rate.value > limit + 1e-9)
      status.say(tooBold(limit, run.trail, run.trail.length - 1, run.overflowed));
    else if (isTraining()) status.say(TRAINING);
    else
      status.say(
        hopping(run.trail, rate.value > limit - 1e-9) ?? verdict(run.problem, latest, best),
      );
  }

  /** @param {State | null} best */
  function drawMap(best) {
    const trail = run?.trail.map(({ parameters }) => parameters) ?? [line];
    const target = best ? [best.parameters] : [];
    // The map holds both ends of the journey; a diverging line is left to fly off it.
    const ends = [data.start, trail[0], ...target];
    const [x, y] = [0, 1].map((k) =>
      axisAround(
        ends.flatMap((end) => [end[k] - 0.3, end[k] + 0.3]),
        1,
      ),
    );
    const problem = run?.problem;
    const rings = problem
      ? RINGS.map((radius) => [`ring ${radius}`, [lossContour(problem, radius)]])
      : [];
    const description = best
      ? `A map of the loss, lowest at slope ${fixed(best.parameters[0], 2)} and intercept ${fixed(best.parameters[1], 2)}.`
      : "A map of the loss, with no single lowest point.";
    map.draw(
      { x, y, description, note: run ? "" : "No points, so no loss" },
      { ...Object.fromEntries(rings), trail: [trail], now: [[line]], best: [target] },
    );
  }

  points.watch(() => {
    replay.set(0);
    train();
  });
  rate.watch(train);
  startFromOrigin();

  const replayButton = button(
    [icon("play"), "Replay the lesson"],
    () => {
      points.set([]);
      replayClicks(data.clicks.length);
    },
    "lab-button lab-primary",
  );
  const moreButton = button(`${fixed(data.steps)} more steps`, train);
  lab.layOut(
    {
      name: "Lab: fit a line to your clicks",
      task: "Click to add a point, and drag it to move it.",
    },
    watched(main(fit), beside(numbers)),
    beside(map),
    status,
    box("lab-row", points.form, rate),
    box("lab-buttons", replayButton, moreButton),
  );
}

/** @param {string} text a slope, an intercept and a count of steps */
function isOrigin(text) {
  const parsers = [numberBetween(-1e4, 1e4), numberBetween(-1e4, 1e4), numberBetween(0, 1e9, true)];
  const parts = text.split("_");
  return parts.length === 3 && parts.every((part, k) => parsers[k](part) !== undefined);
}

/** @type {(trail: State[], atLimit: boolean) => Verdict | undefined} */
function hopping(trail, atLimit) {
  const [first, second, third] = trail
    .slice(-3)
    .map(({ parameters: [slope, intercept] }) => slope + intercept);
  if (Math.abs(third - second) < 0.005 || (third - second) * (second - first) > 0) return;
  const how = atLimit
    ? "for ever: at exactly this rate, each step overshoots by as much as it corrects"
    : "still, though by less each time";
  return [
    "bad",
    `The line hops from side to side ${how}. The thin line is the step before. Lower the rate.`,
  ];
}

/** @type {(problem: Problem, state: State, best: State | null) => Verdict} */
function verdict({ x }, { parameters }, best) {
  if (x.length === 1)
    return [
      "plain",
      "One point fixes no line: any line through it has no loss, so descent makes for the nearest. Add a second point.",
    ];
  if (!best)
    return [
      "plain",
      "These points share one x, so they fix no slope: every line through their middle is as good. Add a point at another x.",
    ];
  if (x.length === MOST_POINTS)
    return ["plain", `The chart is full, at ${MOST_POINTS} points. Remove one to add another.`];
  const gaps = parameters.map((value, k) => Math.abs(value - best.parameters[k]));
  const k = gaps.findIndex((gap) => gap >= 0.005);
  if (k < 0) return ["good", "Descent has reached the best line, the one that least squares gives."];
  const places = gaps[k] < 0.02 ? 3 : 2;
  return [
    "plain",
    `Not there yet: the ${["slope", "intercept"][k]} is ${fixed(parameters[k], places)} and the best is ${fixed(best.parameters[k], places)}. Take more steps, or spread the points out to make the valley rounder.`,
  ];
}
