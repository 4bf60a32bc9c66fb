// The network, drawn: a small map for each input and unit, and a line for each weight.

import { box, button, buttonGrid, html, range, svg } from "../../assets/tfguide/kit.js";
import { MOST_UNITS } from "./controls.js";
import { FEATURES, FEATURE_NAMES } from "./data.js";
import { FEATURE_GRIDS, byLargest, byProbability, mapCanvas } from "./maps.js";

/** @import { Lab, Setting } from "../../assets/tfguide/kit.js" */
/** @import { Network } from "../network/dense.js" */
/** @import { Grid } from "./maps.js" */
/** @import { Plan } from "./training.js" */

/** A weight is drawn as thick as the largest of these that it reaches, or else not at all. */
const SIZES = [0.02, 0.2, 0.5, 1, 2, 4];

/** @type {(name: string, press: () => void) => ReturnType<typeof mapCanvas> & { tile: HTMLElement }} */
function mapButton(name, press) {
  const map = mapCanvas(24, 0.9);
  const tile = button([map.element], press, "playground-tile");
  tile.setAttribute("aria-label", name);
  return { ...map, tile };
}

/**
 * @param {Lab} lab
 * @param {Setting<string>} features
 */
export function networkDiagram(lab, features) {
  /** The unit that the large picture shows, such as 2_5 for the fifth of layer 2. */
  const chosen = lab.setting("unit", "", (text) => (/^[1-4]_[1-8]$/.test(text) ? text : undefined));

  /** @param {string} name */
  function switchFeature(name) {
    const now = features.value.split("_");
    const next = FEATURE_NAMES.filter((each) => now.includes(each) !== (each === name));
    if (next.length) features.set(next.join("_"));
  }

  const inputs = buttonGrid("playground-column", "Inputs");
  const inputTiles = FEATURE_NAMES.map((name) => {
    const { tile, paint } = mapButton(FEATURES[name].label, () => switchFeature(name));
    tile.setAttribute("aria-description", FEATURES[name].spoken); // a voice may skip raised digits
    paint(FEATURE_GRIDS[name], (value) => value);
    tile.append(html("span", { "aria-hidden": true }, FEATURES[name].label));
    return tile;
  });
  inputs.fill(inputTiles, 1);

  const layers = range(1, 4).map((layer) => ({
    column: buttonGrid("playground-column", `Hidden layer ${layer}`),
    units: range(1, MOST_UNITS).map((unit) => {
      const id = `${layer}_${unit}`;
      const press = () => chosen.set(chosen.value === id ? "" : id);
      return { id, ...mapButton(`Layer ${layer}, unit ${unit}`, press) };
    }),
  }));
  const output = mapButton("Output", () => chosen.set(""));
  const last = box("playground-column", output.tile);

  const pens = ["blue", "vermilion"].map((colour) =>
    SIZES.map((_, size) =>
      svg("path", { class: `lab-mark soft ${colour}`, "stroke-width": 0.4 + 0.13 * size ** 2 }),
    ),
  );
  const wires = svg(
    "svg",
    { viewBox: `0 0 100 ${MOST_UNITS}`, preserveAspectRatio: "none", "aria-hidden": true },
    ...pens.flat(),
  );
  const columns = [inputs.element, ...layers.map(({ column }) => column.element), last];
  const element = box(
    "lab-panel",
    box("lab-title", "The network"),
    box("lab-label", "Press an input to switch it on or off, or a unit to enlarge it."),
    box("playground-diagram", box("playground-wiring", wires, ...columns)),
    box("lab-label", "Orange is positive, and blue negative. Thicker lines are larger weights."),
  );

  /** @param {Plan} plan */
  function arrange({ features, hidden }) {
    inputTiles.forEach((tile, i) => {
      const isOn = features.includes(FEATURE_NAMES[i]);
      tile.ariaPressed = `${isOn}`;
      tile.ariaDisabled = `${isOn && features.length === 1}`; // a network needs an input
    });
    layers.forEach(({ column, units }, k) => {
      const tiles = units.slice(0, hidden[k] ?? 0).map(({ tile }) => tile);
      column.element.hidden = k >= hidden.length;
      column.element.style.left = `${(100 * (k + 1)) / (hidden.length + 1)}%`;
      if (tiles.length !== column.element.childElementCount) column.fill(tiles, 1);
      for (const { id, tile } of units) tile.ariaPressed = `${id === chosen.value}`;
    });
    last.style.left = "100%";
  }

  /** @type {(plan: Plan, network: Network) => void} */
  function drawWeights({ features }, { layers }) {
    const paths = pens.map((sizes) => sizes.map(() => ""));
    const gap = 100 / layers.length;
    layers.forEach(({ kernel, bias: { length: units } }, k) => {
      kernel.forEach((weight, at) => {
        const size = SIZES.findLastIndex((least) => Math.abs(weight) >= least);
        if (size < 0) return;
        const input = Math.floor(at / units);
        const from = 0.5 + (k ? input : FEATURE_NAMES.indexOf(features[input]));
        const to = 0.5 + (at % units);
        paths[Number(weight > 0)][size] += `M${k * gap} ${from}L${(k + 1) * gap} ${to}`;
      });
    });
    pens.forEach((sizes, sign) => sizes.forEach((pen, i) => pen.setAttribute("d", paths[sign][i])));
  }

  /** @type {(plan: Plan, network: Network, grids: Grid[][]) => void} */
  function draw(plan, network, grids) {
    arrange(plan);
    drawWeights(plan, network);
    plan.hidden.forEach((_, k) =>
      grids[k].forEach((grid, j) => layers[k].units[j].paint(grid, byLargest(grid))),
    );
    output.paint(grids[plan.hidden.length][0], byProbability);
  }

  /**
   * The layer and the place of the chosen unit, from 0, if the network has it.
   * @param {Plan} plan
   */
  function chosenIn({ hidden }) {
    const [layer, unit] = chosen.value.split("_").map((text) => Number(text) - 1);
    return unit < hidden[layer] ? { layer, unit } : null;
  }

  return { element, draw, chosenIn };
}
