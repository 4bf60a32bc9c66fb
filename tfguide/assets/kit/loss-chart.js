// The loss curve of a run: solid up to the current step, and faint after it.

import { range } from "./numbers.js";
import { logAxisAround } from "./axis.js";
import { Chart } from "./chart.js";
import { significant } from "./format.js";

/** @import { Moment } from "./playback.js" */

/** Losses are clamped to this minimum, because a log axis cannot represent zero. */
const MIN_LOSS = 1e-18;

/** A long run is downsampled to this many steps, evenly spaced along the axis. */
const SAMPLE_COUNT = 200;

/**
 * @param {import("./lab.js").Lab} lab
 * @param {{ unit: string, heldOut?: boolean, noise?: boolean }} options
 */
export function lossChart(lab, { unit, heldOut = false, noise = false }) {
  const series = {
    floor: { look: "dashes ink", label: noise ? "Noise, σ²" : "" },
    ahead: { look: "thin faint ink" },
    held: { look: "line purple", label: heldOut ? "Held out" : "" },
    training: { look: "line blue", label: "Training" },
    now: { look: "large dots blue" },
  };
  const chart = new Chart(lab, { title: "Loss", x: unit, y: "loss", series });

  /**
   * @param {Moment<{ loss: number, heldLoss?: number }>} moment
   * @param {number} floor the loss that noise alone causes
   */
  function draw({ history, step, length, state }, floor = 0) {
    const sampledSteps = range(0, SAMPLE_COUNT).map((i) => Math.round((length + 1) ** (i / SAMPLE_COUNT)) - 1);
    const steps = [...new Set(sampledSteps)].filter((index) => index < history.length);
    const pastSteps = [...steps.filter((index) => index < step), step];
    /** @type {(steps: number[], key: "loss" | "heldLoss") => number[][]} */
    const getPoints = (steps, key) => steps.map((i) => [i, Math.max(MIN_LOSS, history[i][key] ?? 0)]);

    const allPoints = getPoints(steps, "loss");
    const y = logAxisAround([...allPoints.map(([, loss]) => loss), ...(floor ? [floor] : [])], MIN_LOSS);
    const description =
      `The loss against the ${unit}. It starts at ${significant(history[0].loss)} ` +
      `and is ${significant(state.loss)} at ${unit} ${step}.`;
    chart.draw(
      { x: { min: 0, max: 1.25 * length, scale: "count" }, y, description },
      {
        floor: floor ? [[0, 2 * length].map((x) => [x, floor])] : [],
        ahead: [allPoints],
        held: heldOut ? [getPoints(pastSteps, "heldLoss")] : [],
        training: [getPoints(pastSteps, "loss")],
        now: [getPoints([step], "loss")],
      },
    );
  }

  return { element: chart.element, draw };
}
