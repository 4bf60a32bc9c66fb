// Forecast bike rentals from any hour of the validation set, with a model and with a baseline.

import {
  Chart,
  Lab,
  box,
  choice,
  counted,
  fixed,
  main,
  range,
  readouts,
  slider,
  statusLine,
  toggle,
  watched,
} from "../assets/tfguide/kit.js";
import { computeMae, createBaseline, forecastAhead, loadModel } from "./maths/forecast.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */

const MODELS = { linear: "Linear", dense: "Dense", gru: "GRU" };
const BASELINES = { hour: "Last hour", day: "Yesterday", week: "Last week" };
const LAGS = { hour: 1, day: 24, week: 168 };
const MAX_HORIZON = 168;
const HISTORY_HOURS = 24;
const HOUR_MS = 3_600_000;
const COUNT_AXIS = { min: -100, max: 1100 };
const DATE_FORMAT = new Intl.DateTimeFormat("en-GB", {
  weekday: "long",
  day: "numeric",
  month: "long",
  hour: "2-digit",
  minute: "2-digit",
  timeZone: "UTC",
});

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  const { counts, window_length: windowLength } = data;
  const lastDay = Math.floor((counts.length - windowLength - MAX_HORIZON - 23) / 24);

  const lab = new Lab(root, signal);
  const day = slider(lab, { key: "day", label: "Day", initial: 31, stops: range(0, lastDay) });
  const hour = slider(lab, { key: "hour", label: "Hour", initial: 0, stops: range(0, 23) });
  const horizon = slider(lab, {
    key: "horizon",
    label: "Horizon (hours)",
    initial: 48,
    stops: range(1, MAX_HORIZON),
  });
  const model = choice(lab, { key: "model", label: "Model", initial: "dense", options: MODELS });
  const baseline = choice(lab, {
    key: "baseline",
    label: "Baseline",
    initial: "week",
    options: BASELINES,
  });
  const feedback = toggle(lab, { key: "feedback", label: "Feed predictions back", initial: true });

  const chart = new Chart(lab, {
    title: "Rentals",
    x: "",
    y: "Rentals in an hour",
    series: {
      actual: { look: "bars faint ink", label: "Actual" },
      start: { look: "thin ink" },
      baseline: { look: "dashes vermilion", label: "Baseline" },
      model: { look: "line blue", label: "Model" },
    },
  });
  const scores = readouts("Model MAE", "Baseline MAE");
  const status = statusLine();

  lab.draw(() => {
    const elapsedHours = 24 * day.value + hour.value;
    const start = windowLength + elapsedHours;
    const options = { start, windowLength, horizon: horizon.value, feedsBack: feedback.value };
    const forecasts = [
      loadModel(model.value, data.models[model.value]),
      createBaseline(LAGS[baseline.value]),
    ].map((predict) => forecastAhead(predict, counts, options));
    const actual = counts.slice(start, start + horizon.value);
    const [modelMae, baselineMae] = forecasts.map((forecast) => computeMae(forecast, actual));

    const date = DATE_FORMAT.format(Date.parse(data.first_day) + elapsedHours * HOUR_MS);
    const hours = counted(horizon.value, "hour");
    chart.draw(
      {
        x: { min: -HISTORY_HOURS, max: horizon.value, whole: true, title: `Hours from ${date}` },
        y: COUNT_AXIS,
        description: `Actual rentals, and two forecasts of the ${hours} from ${date}.`,
      },
      {
        actual: [outlineBars(counts.slice(start - HISTORY_HOURS, start + horizon.value))],
        start: [[COUNT_AXIS.min, COUNT_AXIS.max].map((count) => [0, count])],
        model: [traceForecast(forecasts[0])],
        baseline: [traceForecast(forecasts[1])],
      },
    );
    scores.show(fixed(modelMae), fixed(baselineMae));
    status.say(compareErrors(modelMae, baselineMae, { hours, feedsBack: feedback.value }));
  });

  lab.layOut(
    { name: "Lab: move the forecast", task: "Move the start, and compare the two forecasts." },
    watched(main(chart), scores),
    box("lab-forecast-controls", day, hour, horizon, feedback, model, baseline),
    status,
  );
}

/**
 * The outline of a bar for each hour of `counts`, which starts `HISTORY_HOURS` before the forecast.
 * @param {number[]} counts
 */
function outlineBars(counts) {
  const tops = counts.flatMap((count, i) => [0, 1].map((end) => [i + end - HISTORY_HOURS, count]));
  return [[-HISTORY_HOURS, 0], ...tops, [counts.length - HISTORY_HOURS, 0]];
}

/**
 * A point in the middle of each hour. The ends are extended, so that one hour is still a line.
 * @param {number[]} forecast
 */
function traceForecast(forecast) {
  const midpoints = forecast.map((count, i) => [i + 0.5, count]);
  return [[0, forecast[0]], ...midpoints, [forecast.length, forecast[forecast.length - 1]]];
}

/** @type {(modelMae: number, baselineMae: number, context: { hours: string, feedsBack: boolean }) => Verdict} */
function compareErrors(modelMae, baselineMae, { hours, feedsBack }) {
  const inputs = feedsBack
    ? "Neither sees a count after the start."
    : "Both see each real count, and predict one hour ahead.";
  // Rounded as the readouts are, so that the sentence agrees with them.
  const lead = Math.round(baselineMae) - Math.round(modelMae);
  if (lead === 0) return ["plain", `Over ${hours}, the two are level. ${inputs}`];
  const winner = lead > 0 ? "model" : "baseline";
  const margin = counted(Math.abs(lead), "rental");
  const sentence = `Over ${hours}, the ${winner} is closer, by ${margin} an hour. ${inputs}`;
  return [lead > 0 ? "good" : "bad", sentence];
}
