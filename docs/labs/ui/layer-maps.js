// Every feature map of a convolutional network as a small picture, of which one is chosen.

import { box, button, buttonGrid, html, panel, range } from "../../assets/tfguide/kit.js";
import { SIDE } from "../maths/digit.js";
import { indexOfLargest } from "../maths/numbers.js";
import { mapOf } from "../network/convolution.js";
import { paint, squareCanvas } from "./pixels.js";

/** @import { Lab } from "../../assets/tfguide/kit.js" */
/** @import { ConvNet, Maps } from "../network/convolution.js" */
/** @typedef {{ layer: number, channel: number }} Chosen */

const MOST_ACROSS = 16;

/**
 * Paints some maps of a layer, each on its canvas. White is the largest number in the whole layer.
 * @type {(maps: Maps, canvases: [channel: number, canvas: HTMLCanvasElement][]) => void}
 */
export function paintMaps(maps, canvases) {
  const peak = maps.values.reduce((largest, value) => Math.max(largest, value), 1e-9);
  for (const [channel, canvas] of canvases) {
    if (canvas.width !== maps.side) canvas.width = canvas.height = maps.side;
    const shades = mapOf(maps, channel).map((value) => value / peak);
    paint(canvas, shades);
  }
}

/**
 * @param {Lab} lab
 * @param {ConvNet} network
 * @param {string[]} names of its layers
 * @param {() => void} picked the reader has pressed a map
 */
export function layerMaps(lab, network, names, picked) {
  const [, ...shapes] = network.trace(new Float32Array(SIDE * SIDE));
  const tiles = shapes.flatMap(({ side, channels }, layer) =>
    range(0, channels - 1).map((channel) => {
      const [key, canvas] = [`${names[layer]}_${channel + 1}`, squareCanvas(side)];
      const element = button([canvas], () => pick(key), "");
      element.setAttribute("aria-label", `${names[layer]}, map ${channel + 1}`);
      return { key, layer, channel, canvas, element };
    }),
  );
  const tileFor = (/** @type {string} */ key) => tiles.find((tile) => tile.key === key);
  const map = lab.setting("map", tiles[0].key, (text) => tileFor(text)?.key);
  const tilesOf = (/** @type {number} */ layer) => tiles.filter((tile) => tile.layer === layer);

  /** @param {string} key */
  function pick(key) {
    map.set(key);
    picked();
  }

  const rows = shapes.map(({ side, channels }, layer) => {
    const grid = buttonGrid("lab-maps", names[layer]);
    const buttons = tilesOf(layer).map(({ element }) => element);
    grid.fill(buttons, Math.min(channels, MOST_ACROSS));
    const size = side > 1 ? `${channels} maps of ${side} × ${side}` : `${channels} numbers`;
    return panel(`${names[layer]}: ${size}`, grid);
  });
  const bars = range(0, network.dense.last.output.length - 1).map((digit) =>
    html("div", { role: "listitem" }, html("b", {}, `${digit}`), box("lab-bar")),
  );
  const list = html(
    "div",
    { class: "lab-bars", role: "list", "aria-label": "Probabilities" },
    ...bars,
  );

  /** @type {(stages: Maps[], probabilities: number[], showsChoice: boolean) => void} */
  function draw([, ...outputs], probabilities, showsChoice) {
    outputs.forEach((maps, layer) =>
      paintMaps(
        maps,
        tilesOf(layer).map(({ channel, canvas }) => [channel, canvas]),
      ),
    );
    for (const { key, element } of tiles)
      element.setAttribute("aria-pressed", `${showsChoice && key === map.value}`);
    bars.forEach((bar, digit) => {
      bar.style.setProperty("--share", `${probabilities[digit]}`);
      bar.classList.toggle("lit", digit === indexOfLargest(probabilities));
      bar.setAttribute("aria-label", `${digit}: ${Math.round(100 * probabilities[digit])}%`);
    });
  }

  return {
    element: box("lab-layers", ...rows, panel(`digit: ${bars.length} probabilities`, list)),
    draw,
    /** @type {() => Chosen} */
    chosen: () => tileFor(map.value) ?? tiles[0],
  };
}
