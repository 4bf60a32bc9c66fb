// Set the weights and the bias by hand, and watch each term of the sum and the error.

import {
  Chart,
  Lab,
  axisAround,
  beside,
  box,
  fixed,
  html,
  main,
  numberBetween,
  range,
  readouts,
  significant,
  slider,
  statusLine,
  table,
  zip,
} from "../assets/tfguide/kit.js";
import { dot, meanSquaredError, sum } from "./maths/numbers.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */

const COLOURS = ["blue", "vermilion", "green"];

/** Weights have two decimal places and inputs none, so this drops only floating-point dust. */
const toHundredths = (/** @type {number} */ value) => Number(value.toFixed(2));

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  /** @type {{ cases: number[], countries: number[], actual: number[] }} */
  const { cases, countries, actual } = data;
  const inputs = cases.map((count, day) => [count, countries[day], 1]);
  const days = cases.map((_, day) => day + 1);
  const predict = (/** @type {number[]} */ weights) =>
    inputs.map((row) => toHundredths(dot(row, weights)));

  const lab = new Lab(root, signal);
  const sliders = [
    { key: "cases", label: "Weight on cases", initial: data.weights[0], stops: range(0, 4, 0.01) },
    {
      key: "countries",
      label: "Weight on countries",
      initial: data.weights[1],
      stops: range(-3, 3, 0.01),
    },
    { key: "bias", label: "Bias", initial: data.bias, stops: range(-5, 5, 0.05) },
  ].map((options) => slider(lab, { ...options, places: 2 }));
  const lessons = [...data.weights, data.bias].map(toHundredths);
  const lessonLoss = meanSquaredError(predict(lessons), actual);
  const lowest = lab.setting("lowest", lessonLoss, numberBetween(0, lessonLoss));
  const chart = new Chart(lab, {
    title: "The terms of each forecast",
    x: "day of the forecast",
    y: "next day’s cases",
    series: {
      cases: { look: `bars ${COLOURS[0]}`, label: "Cases" },
      countries: { look: `bars ${COLOURS[1]}`, label: "Countries" },
      bias: { look: `bars ${COLOURS[2]}`, label: "Bias" },
      actual: { look: "line amber", label: "Actual" },
      forecast: { look: "large dots purple", label: "Forecast" },
    },
  });
  const sums = table("Each day’s weighted sum", [
    "Day",
    "Weighted sum",
    "Forecast",
    "Actual",
    "Error",
  ]);
  const losses = readouts("Loss", "Lowest so far");
  const status = statusLine();

  /** @type {(weights: number[], predictions: number[]) => void} */
  function drawChart(weights, predictions) {
    const terms = inputs.map((row) => row.map((input, k) => input * weights[k]));
    const bars = COLOURS.map((_, k) => terms.map((row, day) => stackedBar(days[day], row, k)));
    const heights = [...bars.flat(2).map(([, y]) => y), ...actual];
    // The axis moves in large jumps, so that it is the bars that are seen to grow.
    const { min, max } = axisAround(heights, 20);
    chart.draw(
      {
        x: { min: 0.45, max: days.length + 0.55, whole: true },
        y: { min: Math.min(...heights) > -5 ? -5 : min, max: Math.max(100, max) },
        description:
          "Bars stack up the three terms of each day’s forecast, beside what happened. The table gives the numbers.",
      },
      {
        cases: bars[0],
        countries: bars[1],
        bias: bars[2],
        actual: actual.map((count, day) =>
          zip([days[day] + 0.06, days[day] + 0.34], [count, count]),
        ),
        forecast: [predictions.map((forecast, day) => [days[day] + 0.2, forecast])],
      },
    );
  }

  lab.draw(() => {
    const weights = sliders.map(({ value }) => value);
    const predictions = predict(weights);
    const errors = actual.map((count, day) => predictions[day] - count);
    const loss = meanSquaredError(predictions, actual);
    if (loss < lowest.value) lowest.set(loss);
    sums.show(
      inputs.map((row, day) => [
        `${days[day]}`,
        writtenSum(row, weights),
        fixed(predictions[day], 2),
        day < actual.length ? fixed(actual[day]) : "?",
        day < actual.length ? fixed(errors[day], 2) : "?",
      ]),
    );
    losses.show(significant(loss), significant(lowest.value));
    status.say(verdict(errors, loss < lessonLoss, `${weights}` === `${lessons}`));
    drawChart(weights, predictions);
  });

  lab.layOut(
    {
      name: "Lab: a weighted sum by hand",
      task: "Move the weights and the bias. How low can you get the loss?",
    },
    main(chart),
    beside(...sliders, losses),
    sums,
    status,
  );
}

/** @type {(day: number, terms: number[], k: number) => number[][]} a term, on those of its sign */
function stackedBar(day, terms, k) {
  const foot = sum(terms.slice(0, k).filter((term) => term * terms[k] > 0));
  const head = foot + terms[k];
  return zip([day - 0.4, day - 0.4, day, day], [foot, head, head, foot]);
}

/** @type {(inputs: number[], weights: number[]) => HTMLElement} each term in its bar's colour */
function writtenSum(inputs, weights) {
  const terms = COLOURS.map((colour, k) => {
    const factors = k < 2 ? html("small", {}, `${inputs[k]} × ${fixed(weights[k], 2)} = `) : "";
    return html("span", { class: `lab-term ${colour}` }, factors, fixed(inputs[k] * weights[k], 2));
  });
  return box("lab-sum", terms[0], "+", terms[1], "+", terms[2]);
}

/** @type {(errors: number[], isLower: boolean, isLessons: boolean) => Verdict} */
function verdict(errors, isLower, isLessons) {
  if (isLower)
    return [
      "good",
      "That loss is lower than the lesson’s. You are doing by hand what training will do by itself.",
    ];
  if (isLessons)
    return [
      "plain",
      "These are the lesson’s weights. An error is a forecast minus what happened, and the loss is the mean of their squares.",
    ];
  if (errors.every((error) => error > 0))
    return ["plain", "Every forecast is too high. Lower a weight or the bias."];
  if (errors.every((error) => error < 0))
    return ["plain", "Every forecast is too low. Raise a weight or the bias."];
  return [
    "plain",
    "The forecasts do not all miss the same way. The bias moves every day alike; a weight moves the days with large inputs most.",
  ];
}
