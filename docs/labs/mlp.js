// Train a network with one hidden layer on the cubic's points, and see what each unit adds.

import {
  Chart,
  Lab,
  across,
  axisAround,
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
  toggle,
  watched,
  zip,
} from "../assets/tfguide/kit.js";
import { bendsOf, contributions, curveShape, heightAt, trainWithAdam } from "./maths/curve.js";
import { meanSquaredError, sum } from "./maths/numbers.js";
import { LINE, evaluate, leastSquares } from "./maths/polynomial.js";
import { Network, fromKeras, randomNetwork } from "./network/dense.js";
import { cubicControls } from "./ui/cubic-controls.js";
import { unitTiles } from "./ui/unit-tiles.js";
import { TRAINING, UNTRAINED } from "./ui/verdicts.js";

/** @import { Moment, Mount, Verdict } from "../assets/tfguide/kit.js" */
/** @import { Points } from "./maths/curve.js" */
/** @typedef {{ loss: number, heldLoss: number }} Losses */

const NEAR = { min: -1.04, max: 1.04 };
const FAR = { min: -3, max: 3 };
const RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10];

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  const lesson = fromKeras(data.start, ["relu", "linear"]);
  const lessonUnits = lesson.shape.layers[0].units;
  const lab = new Lab(root, signal);
  const longest = 10 * data.epochs;
  const cubic = cubicControls(lab, data);
  const units = slider(lab, {
    key: "units",
    label: "Units",
    initial: lessonUnits,
    stops: range(1, 64),
  });
  const activation = choice(lab, {
    key: "activation",
    label: "Activation",
    initial: "relu",
    options: { relu: "ReLU", tanh: "tanh", none: "None" },
  });
  const rate = slider(lab, {
    key: "rate",
    label: "Learning rate",
    initial: data.rate,
    stops: RATES,
  });
  const epochs = slider(lab, {
    key: "epochs",
    label: "Epochs",
    initial: data.epochs,
    stops: roundCounts(longest).slice(1),
  });
  const seed = slider(lab, {
    key: "seed",
    label: "Random start",
    initial: 0,
    stops: range(0, 20),
  });
  const beyond = toggle(lab, { key: "beyond", label: "Look beyond the data", initial: false });

  const shape = () =>
    curveShape(units.value, activation.value === "none" ? "linear" : activation.value);
  const samples = () => ({
    training: cubic.points(data.x, data.noise),
    held: cubic.points(data.held_x, data.held_noise),
  });

  const fit = new Chart(lab, {
    title: "The fit",
    x: "x",
    y: "y",
    series: {
      training: { look: "dots soft blue", label: "Training" },
      held: { look: "rings pale purple", label: "Held out" },
      truth: { look: "dashes ink", label: "Cubic" },
      whole: { look: "thin soft vermilion" },
      network: { look: "line vermilion", label: "Network" },
      bends: { look: "large solid rings vermilion" },
      unit: { look: "line green" },
    },
  });
  const losses = lossChart(lab, { unit: "epoch", heldOut: true, noise: true });
  const numbers = readouts("Training loss", "Held-out loss");
  const tiles = unitTiles(lab, units, () => player.redraw());
  const status = statusLine();
  for (const setting of [units, seed]) setting.watch(tiles.unmute);

  function train() {
    const asInLesson = seed.value === 0 && units.value === lessonUnits;
    const network = asInLesson
      ? new Network(shape(), lesson.parameters)
      : randomNetwork(shape(), seed.value);
    return trainWithAdam(network, {
      ...samples(),
      order: data.order,
      batchSize: data.batch_size,
      rate: rate.value,
    });
  }

  /** @type {(network: Network, training: Points, held: Points, loss: number) => void} */
  function drawFit(network, training, held, loss) {
    const x = beyond.value ? FAR : NEAR;
    const y = axisAround(
      beyond.value ? [...training.y, -3, 3] : [0, ...training.y, ...held.y],
      0.25,
    );
    tiles.draw(across(x, 40).map((value) => contributions(network, value)));
    const [off, { pointedAt }] = [tiles.off(), tiles];
    const whole = (/** @type {number} */ at) => heightAt(network, at);
    const muted = (/** @type {number} */ at) =>
      sum(contributions(network, at).filter((_, unit) => off.has(unit)));
    const kept = (/** @type {number} */ at) => (off.size ? whole(at) - muted(at) : whole(at));
    const bends = bendsOf(network).filter(
      (at, unit) => activation.value === "relu" && !off.has(unit) && at > x.min && at < x.max,
    );
    fit.draw(
      {
        x,
        y,
        description: `Noisy points along a cubic, and the network’s curve, whose loss is ${significant(loss)}.`,
      },
      {
        training: [zip(training.x, training.y)],
        held: [zip(held.x, held.y)],
        truth: [curve(x, cubic.truth)],
        whole: off.size ? [curve(x, whole)] : [],
        network: [curve(x, kept)],
        bends: [zip(bends, bends.map(kept))],
        unit: pointedAt === null ? [] : [curve(x, (at) => contributions(network, at)[pointedAt])],
      },
    );
  }

  /** @type {(moment: Moment<Losses>, line: Losses, network: Network) => Verdict} */
  function verdict({ step, state: { loss, heldLoss }, history }, line, network) {
    if (tiles.off().size)
      return [
        "plain",
        `The thick curve leaves out ${counted(tiles.off().size, "unit")}. The thin one, and the losses, are the whole network’s.`,
      ];
    if (step === 0) return UNTRAINED;

    const lineLoss = line.heldLoss;
    const against = `Held-out loss is ${significant(heldLoss)}; the best straight line has ${significant(lineLoss)}.`;
    const [left, right] = [contributions(network, -1), contributions(network, 1)];
    const dead = left.filter((value, unit) => value === 0 && right[unit] === 0).length;
    const isWorse = heldLoss > 1.1 * lineLoss;
    const hasLeapt = history.slice(1, step + 1).some((it, i) => it.loss > 1.1 * history[i].loss);
    if (rate.value >= 0.1 && isWorse && hasLeapt) {
      const harm = dead ? `, and ${counted(dead, "unit")} fell silent` : "";
      return ["bad", `The rate is too large: steps leap over the valley${harm}. ${against}`];
    }
    if (dead === units.value) {
      const which = dead === 1 ? "Its one unit is" : "Every unit is";
      return [
        "bad",
        `${which} dead: silent on all the data, it gets no gradient, so the curve is flat there. Try another random start.`,
      ];
    }
    if (beyond.value) {
      const miss = (/** @type {number} */ x) => Math.abs(heightAt(network, x) - cubic.truth(x));
      const x = miss(FAR.min) > miss(FAR.max) ? FAR.min : FAR.max;
      return [
        "plain",
        `Beyond the data nothing has taught the network. At x = ${fixed(x)} it gives ${fixed(heightAt(network, x), 1)}, where the truth is ${fixed(cubic.truth(x), 1)}.`,
      ];
    }
    // The best line is best on the training points only: another can win on held-out ones by chance.
    if (activation.value === "none")
      return [
        "plain",
        `Every unit is a straight line, and so is their sum. Training loss is ${significant(loss)}; no line can beat ${significant(line.loss)}. Held-out loss can be lower by luck.`,
      ];
    if (isWorse) return ["plain", `So far the network does worse than a straight line. ${against}`];
    if (heldLoss >= 0.9 * lineLoss || loss >= line.loss) {
      const why = lineLoss < 1.5 * cubic.noiseFloor() ? ", as most of the loss is noise" : "";
      return ["plain", `The network does about as well as a straight line${why}. ${against}`];
    }
    if (heldLoss < 1.5 * cubic.noiseFloor() && lineLoss > 2 * cubic.noiseFloor())
      return ["good", `The network is close to the noise, which nothing can predict. ${against}`];
    return ["good", `The network bends, and so beats a straight line. ${against}`];
  }

  const player = playback(lab, {
    unit: "Epoch",
    length: epochs,
    longest,
    inputs: [units, activation, rate, seed, ...cubic.inputs],
    train,
    draw(moment) {
      const { training, held } = samples();
      const { loss, heldLoss } = moment.state;
      const network = new Network(shape(), moment.parameters);
      drawFit(network, training, held, loss);
      losses.draw(moment, cubic.noiseFloor());
      numbers.show(significant(loss), significant(heldLoss));
      status.say(moment.moving ? TRAINING : verdict(moment, scoreBestLine(training, held), network));
    },
  });

  lab.layOut(
    {
      name: "Lab: train a neural network",
      task: "Press Play, and watch the network bend to the data.",
    },
    watched(main(fit), beside(numbers)),
    side(losses),
    status,
    player,
    tiles,
    group("The network and its training", units, rate, epochs, seed, activation, beyond),
    cubic,
  );
}

/** @type {(training: Points, held: Points) => Losses} */
function scoreBestLine(training, held) {
  const line = leastSquares({ ...training, powers: LINE })?.parameters ?? [0, 0];
  const [loss, heldLoss] = [training, held].map(({ x, y }) =>
    meanSquaredError(
      x.map((at) => evaluate(line, LINE, at)),
      y,
    ),
  );
  return { loss, heldLoss };
}
