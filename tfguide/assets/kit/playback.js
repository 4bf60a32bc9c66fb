// Playback controls for a training run: play, pause, step and scrub.

import { findNearestIndex, roundCounts } from "./numbers.js";
import { button, icon, setSliderValue } from "./controls.js";
import { box, html, setText } from "./dom.js";
import { fixed } from "./format.js";
import { prefersStill } from "./loop.js";
import { numberBetween } from "./settings.js";

/** @import { Lab } from "./lab.js" */
/** @import { Setting } from "./settings.js" */
/**
 * The currently displayed point of a run.
 * @template State
 * @typedef {object} Moment
 * @property {State[]} history the initial state, then the state after each computed step
 * @property {number} step
 * @property {number} length the requested number of steps
 * @property {State} state
 * @property {number[]} parameters `state.parameters`, interpolated towards the next state while playing
 * @property {boolean} moving true while playing, or while the requested step is not yet computed
 * @property {boolean} overflowed true if the run ended early at this step
 */

const PLAY_SECONDS = 6;

/** With reduced motion, playback shows this many discrete frames. */
const REDUCED_MOTION_FRAMES = 6;

// Compute time per frame. Most runs finish within the first frame's budget. The remainder uses a
// smaller budget in later frames, so that the page stays responsive.
const FIRST_FRAME_BUDGET_MS = 25;
const FRAME_BUDGET_MS = 8;

/**
 * @template {{ parameters: number[] }} State
 * @param {Lab} lab
 * @param {object} options
 * @param {string} options.unit the name of one step, such as "epoch"
 * @param {Setting<number>} options.length how many steps to run
 * @param {number} options.longest
 * @param {Setting<any>[]} options.inputs the settings that `train` reads
 * @param {() => Iterator<State, void>} options.train
 * @param {(moment: Moment<State>) => void} options.draw
 */
export function playback(lab, { unit, length, longest, inputs, train, draw }) {
  // Infinity selects the last step, whatever the run's length.
  const stepSetting = lab.setting("at", Infinity, numberBetween(0, longest, true));
  /** @type {{ history: State[], iterator: Iterator<State, void>, ended: boolean } | null} */
  let run = null;
  /** @type {number | null} the playback position from 0 to 1, or null when paused */
  let progress = null;

  const getStops = () => roundCounts(length.value);
  const getTargetStep = () => Math.min(stepSetting.value, length.value);
  const getLastStep = () => (run?.ended ? Math.min(run.history.length - 1, length.value) : length.value);

  /** @param {number} step */
  const moveTo = (step) => stepSetting.set(step >= length.value ? Infinity : step);

  /** @param {number} step */
  function pauseAt(step) {
    progress = null;
    moveTo(step);
    requestFrame();
  }

  function togglePlayback() {
    if (progress !== null) return pauseAt(getTargetStep());
    progress =
      getTargetStep() >= getLastStep() ? 0 : findNearestIndex(getStops(), getTargetStep()) / (getStops().length - 1);
    requestFrame();
  }

  function stepOnce() {
    if (run?.ended && getTargetStep() >= run.history.length - 1) return; // the run overflowed at this step
    const next = Math.min(getTargetStep() + 1, longest);
    if (next > length.value) length.set(next);
    pauseAt(next);
  }

  /** Advances playback by `seconds`, and returns the position as a fractional step. */
  function advance(/** @type {number} */ previousProgress, /** @type {number} */ seconds) {
    progress = Math.min(1, previousProgress + seconds / PLAY_SECONDS);
    const counts = getStops();
    const reduceMotion = prefersStill();
    const stopIndex =
      (reduceMotion ? Math.floor(progress * REDUCED_MOTION_FRAMES) / REDUCED_MOTION_FRAMES : progress) *
      (counts.length - 1);
    const [before, after] = [counts[Math.floor(stopIndex)], counts[Math.ceil(stopIndex)]];
    const position = reduceMotion ? before : before + (after - before) * (stopIndex % 1);
    const finished = position >= getLastStep();
    if (finished) progress = null;
    moveTo(finished ? Infinity : Math.floor(position));
    return position;
  }

  function computeSteps() {
    const deadline = performance.now() + (run ? FRAME_BUDGET_MS : FIRST_FRAME_BUDGET_MS);
    run ??= { history: [], iterator: train(), ended: false };
    while (!run.ended && run.history.length <= length.value) {
      const next = run.iterator.next();
      if (next.done) run.ended = true;
      else run.history.push(next.value);
      if (performance.now() > deadline) break;
    }
    return run;
  }

  const requestFrame = lab.draw((seconds) => {
    const { history, ended } = computeSteps();
    const position = progress === null ? getTargetStep() : advance(progress, seconds);
    const step = Math.min(Math.floor(position), history.length - 1);
    const [state, next] = [history[step], history[step + 1] ?? history[step]];
    const parameters = state.parameters.map((value, k) => value + (next.parameters[k] - value) * (position % 1));
    const isComputing = !ended && history.length <= length.value;
    const moving = progress !== null || (isComputing && step < position);
    const overflowed = ended && step === history.length - 1;
    renderControls(step);
    element.toggleAttribute("data-working", isComputing); // charts can change while paused
    stepButton.ariaDisabled = `${overflowed || step >= longest}`;
    draw({ history, step, length: length.value, state, parameters, moving, overflowed });
    return isComputing || progress !== null;
  });

  const playButton = button([icon("play"), "Play"], togglePlayback, "lab-button lab-primary");
  const stepButton = button([icon("step"), "Step"], stepOnce);
  const scrubber = html("input", { type: "range", "aria-label": `${unit} on show` });
  const counter = box("lab-counter");
  scrubber.addEventListener("input", () => pauseAt(getStops()[scrubber.valueAsNumber]));

  /** @param {number} step */
  function renderControls(step) {
    const label = progress === null ? "Play" : "Pause";
    if (playButton.textContent !== label) playButton.replaceChildren(icon(progress === null ? "play" : "pause"), label);
    setSliderValue(scrubber, getStops(), getTargetStep());
    const formatStep = (/** @type {number} */ index) => `${unit} ${fixed(index)} of ${fixed(length.value)}`;
    setText(counter, formatStep(step));
    // The style sheet reserves this width, so that the scrubber does not shift under the pointer.
    counter.dataset.widest = formatStep(length.value);
  }

  for (const input of inputs) input.watch(() => (run = null));
  lab.onRestore(() => (progress = null));

  const element = box(
    "lab-playback",
    box(
      "lab-buttons",
      playButton,
      stepButton,
      button([icon("reset"), "Reset"], () => pauseAt(0)),
    ),
    box("lab-scrubber", counter, scrubber),
  );

  return { element, redraw: requestFrame };
}
