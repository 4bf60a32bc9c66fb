// A 3 × 3 kernel for the reader to fill in, and some to start from.

import { box, button, html, numberBetween, numberField, range } from "../../assets/tfguide/kit.js";

/** @import { Lab } from "../../assets/tfguide/kit.js" */
/** @import { Filters } from "../network/convolution.js" */

const SIZE = 3;
const REACH = 9;
const PRESETS = {
  "Left edges": [-1, 0, 1, -1, 0, 1, -1, 0, 1],
  "Top edges": [-1, -1, -1, 0, 0, 0, 1, 1, 1],
  Blur: Array(SIZE * SIZE).fill(0.1),
};

/** The magnifier writes out its arithmetic to two decimal places. */
const toHundredths = (/** @type {number} */ value) => Number(value.toFixed(2));

/** @param {string} text */
function parse(text) {
  const weights = text.split("_").map(numberBetween(-REACH, REACH));
  const isSound = weights.length === SIZE * SIZE && !weights.includes(undefined);
  return isSound ? weights.map(Number).map(toHundredths).join("_") : undefined;
}

/** @param {Lab} lab */
export function kernelEditor(lab) {
  const setting = lab.setting("kernel", PRESETS["Left edges"].join("_"), parse);
  const weights = () => setting.value.split("_").map(Number);
  const fields = weights().map((_, index) => {
    const field = numberField(range(-REACH, REACH, 0.1), (value) => {
      const edited = weights().map((old, i) => (i === index ? toHundredths(value) : old));
      setting.set(edited.join("_"));
      return edited[index];
    });
    const [row, column] = [Math.floor(index / SIZE), index % SIZE];
    field.element.setAttribute("aria-label", `Kernel row ${row}, column ${column}`);
    return field;
  });
  const show = () => weights().forEach((weight, i) => fields[i].show(weight));
  setting.watch(show);
  show();

  const presets = Object.entries(PRESETS).map(([name, preset]) =>
    button(name, () => setting.set(preset.join("_"))),
  );
  return {
    element: html(
      "div",
      { class: "lab-numbers", role: "group", "aria-label": "Kernel" },
      ...fields,
    ),
    presets: box("lab-buttons", ...presets),
    /** @type {() => Filters} */
    filters: () => ({ size: SIZE, kernel: Float32Array.from(weights()), bias: Float32Array.of(0) }),
  };
}
