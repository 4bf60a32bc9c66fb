// Draw a digit, and the network that the lesson trained reads it.

import {
  Lab,
  box,
  button,
  buttonGrid,
  html,
  numberBetween,
  panel,
  range,
  setText,
  slider,
  statusLine,
  toggle,
} from "../assets/tfguide/kit.js";
import { SIDE, prepare, shrink } from "./maths/digit.js";
import { indexOfLargest } from "./maths/numbers.js";
import { fromKeras } from "./network/dense.js";
import { paint, squareCanvas } from "./ui/pixels.js";
import { percent, readingOf } from "./ui/probability.js";
import { DIGITS_ON_SHOW, padWithDigits } from "./ui/test-digits.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */

const total = (/** @type {Float32Array} */ ink) => ink.reduce((sum, value) => sum + value, 0);

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  const network = fromKeras(data.weights, ["relu", "softmax"]);
  const [units, classes] = network.shape.layers.map((layer) => layer.units);

  const lab = new Lab(root, signal);
  const centred = toggle(lab, {
    key: "prepare",
    label: "Fit and centre, like MNIST",
    initial: true,
  });
  const shift = slider(lab, {
    key: "shift",
    label: "Shift sideways (pixels)",
    initial: 0,
    stops: range(-8, 8),
  });

  const { pad, choices, clear, label, inkAt } = padWithDigits(lab, data, () => wake());
  const input = squareCanvas(SIDE, {
    role: "img",
    "aria-label": "The 28 by 28 picture that the network is given",
  });
  const lamps = range(1, units).map(() => box("lab-lamp"));
  const hidden = html("div", { class: "lab-lamps", role: "img" }, ...lamps);
  const answer = html("div", { class: "lab-answer", "aria-hidden": true });
  const bars = range(0, classes - 1).map((each) => {
    const value = html("span", { class: "lab-share" });
    return {
      value,
      row: html("div", { role: "listitem" }, html("b", {}, `${each}`), box("lab-bar"), value),
    };
  });
  const status = statusLine();

  const tray = buttonGrid("lab-tray", "Test digits");
  const pages = Math.ceil(choices.length / DIGITS_ON_SHOW);
  const page = lab.setting("page", 0, numberBetween(0, pages - 1, true));
  const turn = () =>
    tray.fill(choices.slice(page.value * DIGITS_ON_SHOW).slice(0, DIGITS_ON_SHOW), DIGITS_ON_SHOW);
  page.watch(turn);
  turn();

  const wake = lab.draw(() => {
    const unshifted = shift.value ? total(inkAt(0)) : 0;
    const ink = inkAt(shift.value);
    const pixels = centred.value ? prepare(ink) : shrink(ink);
    const empty = pixels.every((value) => value === 0);
    const probabilities = [...network.predict(pixels)];
    const best = empty ? undefined : indexOfLargest(probabilities);
    const activations = Array.from(network.layers[0].output, (value) => (empty ? 0 : value));
    const brightest = Math.max(1e-9, ...activations);

    paint(input, pixels);
    lamps.forEach((lamp, unit) =>
      lamp.style.setProperty("--share", `${activations[unit] / brightest}`),
    );
    hidden.setAttribute(
      "aria-label",
      `${activations.filter(Boolean).length} of ${units} hidden units are active`,
    );
    setText(answer, empty ? "?" : `${best}`);
    bars.forEach(({ row, value }, each) => {
      row.style.setProperty("--share", `${empty ? 0 : probabilities[each]}`);
      row.classList.toggle("lit", each === best);
      setText(value, empty ? "–" : percent(probabilities[each]));
    });

    if (empty)
      status.say([
        "plain",
        "The pad is empty, so there is nothing to read. Draw a digit, or pick a test digit.",
      ]);
    else if (pad.isFull()) status.say(["plain", "The pad is full. Press Clear to draw again."]);
    else if (pad.isDrawing())
      status.say(["plain", "The pen is down, and the network reads as you draw."]);
    else {
      const isCut = total(ink) < 0.999 * unshifted;
      status.say(verdict(probabilities, label(), caution(centred.value, isCut)));
    }
  });

  const more = button("More", () => page.set((page.value + 1) % pages));
  more.setAttribute("aria-label", "More test digits");
  const list = html(
    "div",
    { class: "lab-bars", role: "list", "aria-label": "Probability of each digit" },
    ...bars.map(({ row }) => row),
  );
  lab.layOut(
    {
      name: "Lab: the network reads your digit",
      task: "Draw a digit on the dark pad, and the network reads it.",
    },
    box(
      "lab-reader",
      panel("Draw here", pad, clear),
      box("lab-inside", panel("28×28 input", input), panel("Hidden layer", hidden)),
      panel("It reads", box("lab-reading", answer, list)),
    ),
    box("lab-row", centred, shift),
    status,
    panel("Or pick a test digit", box("lab-picker", tray, more)),
  );
}

/** @type {(centred: boolean, isCut: boolean) => string} */
function caution(centred, isCut) {
  if (isCut) return " Some ink has slid off the pad, so the network gets only part of it.";
  return centred ? "" : " Nothing is being centred, and it learned only from centred digits.";
}

/** @type {(probabilities: number[], label: number | undefined, caution: string) => Verdict} */
function verdict(probabilities, label, caution) {
  const { best, reading } = readingOf(probabilities);
  if (label === undefined)
    return ["plain", reading + (caution || " It must pick one of ten digits, whatever you draw.")];
  if (label === best) return ["good", `${reading} That is right: the label is ${label}.${caution}`];
  return ["bad", `${reading} That is wrong: the label is ${label}.${caution}`];
}
