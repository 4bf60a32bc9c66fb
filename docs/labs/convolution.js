// Follow a digit through the convolutional network that the lesson trained, beside two others.

import {
  Lab,
  box,
  buttonGrid,
  html,
  panel,
  range,
  setText,
  slider,
  statusLine,
} from "../assets/tfguide/kit.js";
import { shrink } from "./maths/digit.js";
import { indexOfLargest, sum } from "./maths/numbers.js";
import { ConvNet, digitReader } from "./network/convolution.js";
import { fromKeras } from "./network/dense.js";
import { layerMaps } from "./ui/layer-maps.js";
import { magnifier } from "./ui/magnifier.js";
import { percent } from "./ui/probability.js";
import { DIGITS_ON_SHOW, padWithDigits } from "./ui/test-digits.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */

const LAYERS = ["conv1", "pool1", "conv2", "pool2", "conv3", "features"];
const READERS = ["Global pooling", "Flatten", "Lesson 7"];

/** @type {Mount} */
export default function mount(root, { data, others: { mnist }, signal }) {
  const network = digitReader(data.weights);
  const readers = [
    network,
    new ConvNet(data.flat_weights, ["conv", "pool", "conv", "pool"]),
    fromKeras(mnist.weights, ["relu", "softmax"]),
  ];

  const lab = new Lab(root, signal);
  const shift = slider(lab, {
    key: "shift",
    label: "Shift sideways (pixels)",
    initial: 0,
    stops: range(-8, 8),
  });
  const examples = { ...mnist, digits: mnist.digits.slice(0, DIGITS_ON_SHOW) };
  const { pad, choices, clear, label, inkAt } = padWithDigits(lab, examples, () => wake());
  const maps = layerMaps(lab, network, LAYERS, () => lens.look.set("network"));
  const lens = magnifier(lab, network, LAYERS);
  const cards = READERS.map((name) => {
    const [answer, share] = [html("b"), html("span")];
    return { answer, share, element: html("div", { role: "listitem" }, name, answer, share) };
  });
  const status = statusLine();

  const tray = buttonGrid("lab-tray", "Test digits");
  tray.fill(choices, DIGITS_ON_SHOW);

  /** What the networks are given: the pad as it is, with no fitting or centring. */
  const pixelsAt = (/** @type {number} */ by) => shrink(inkAt(by));

  const wake = lab.draw(() => {
    const unshifted = shift.value ? sum([...pixelsAt(0)]) : 0;
    const pixels = pixelsAt(shift.value);
    const ink = sum([...pixels]);
    const readings = readers.map((reader) => [...reader.predict(pixels)]);
    const answers = readings.map(indexOfLargest);
    const stages = network.trace(pixels);

    maps.draw(stages, readings[0], lens.look.value === "network");
    lens.draw(stages, maps.chosen());
    cards.forEach(({ answer, share }, i) => {
      setText(answer, ink ? `${answers[i]}` : "?");
      setText(share, ink ? percent(readings[i][answers[i]]) : "–");
    });

    if (!ink)
      status.say(["plain", "The pad is empty, so any light in the maps comes from the biases."]);
    else if (pad.isFull()) status.say(["plain", "The pad is full. Press Clear to draw again."]);
    else if (pad.isDrawing())
      status.say(["plain", "The pen is down, and the networks read as you draw."]);
    else status.say(verdict(answers, label(), ink < 0.999 * unshifted));
  });

  const list = html("div", { class: "lab-cards", role: "list", "aria-label": "Answers" }, ...cards);
  lab.layOut(
    {
      name: "Lab: follow a digit through the network",
      task: "Draw a digit, and follow it through the layers.",
    },
    box(
      "lab-comparison",
      panel("Test digits", tray),
      panel("Draw here", pad, clear),
      panel("Three networks", list),
      shift,
      status,
    ),
    maps,
    lens,
  );
}

/** @type {(answers: number[], label: number | undefined, isCut: boolean) => Verdict} */
function verdict(answers, label, isCut) {
  const [pooled, flat, dense] = answers;
  const reading =
    new Set(answers).size === 1
      ? `All three networks read ${pooled}.`
      : `Global pooling reads ${pooled}, Flatten reads ${flat} and lesson 7's network reads ${dense}.`;
  const caution = isCut ? " Some ink has slid off the pad." : "";
  if (label === undefined)
    return ["plain", reading + (caution || " Nothing is centred or resized.")];
  const right = answers.filter((answer) => answer === label).length;
  const tone = right === answers.length ? "good" : right ? "plain" : "bad";
  return [tone, `${reading} The label is ${label}.${caution}`];
}
