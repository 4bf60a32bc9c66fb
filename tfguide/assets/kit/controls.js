// Controls, built on native inputs for keyboard and screen reader support.

import { ARROWS, box, html, svg } from "./dom.js";
import { numberField } from "./field.js";
import { findNearestIndex } from "./numbers.js";
import { numberBetween } from "./settings.js";

/** @import { Lab } from "./lab.js" */
/** @import { Setting } from "./settings.js" */
/**
 * @template T
 * @typedef {Setting<T> & { element: HTMLElement }} Control
 */

/**
 * Binds `setting` to `element`: calls `render` now and on each change.
 * @template T
 * @param {Setting<T>} setting
 * @param {HTMLElement} element
 * @param {() => void} render
 * @returns {Control<T>}
 */
function createControl(setting, element, render) {
  setting.watch(render);
  render();
  return Object.assign(setting, { element });
}

/**
 * Moves a range input's thumb to the stop nearest to `value`.
 * @type {(rangeInput: HTMLInputElement, stops: number[], value: number) => void}
 */
export function setSliderValue(rangeInput, stops, value) {
  const index = findNearestIndex(stops, value);
  rangeInput.max = `${stops.length - 1}`;
  rangeInput.value = `${index}`;
  rangeInput.setAttribute("aria-valuetext", `${value}`);
  rangeInput.style.setProperty("--filled", `${index / (stops.length - 1)}`);
}

/**
 * A slider over `stops`, with a field for typing any value between its ends.
 * @param {Lab} lab
 * @param {{ key: string, label: string, initial: number, stops: number[], places?: number }} options
 *   `places` limits the decimal places of every value, so that derived values can be displayed exactly
 */
export function slider(lab, { key, label, initial, stops, places }) {
  const allowedValues = [...stops, initial];
  const parseInRange = numberBetween(
    Math.min(...allowedValues),
    Math.max(...allowedValues),
    stops.every(Number.isInteger),
  );
  const round = (/** @type {number} */ value) =>
    places === undefined ? value : Number(value.toFixed(places));
  const setting = lab.setting(key, round(initial), (text) => {
    const value = parseInRange(text);
    return value && round(value);
  });
  const rangeInput = html("input", { type: "range", "aria-label": label });
  const roundedValues = allowedValues.map((value) => Number(value.toPrecision(7)));
  const field = numberField(roundedValues, (value) => {
    setting.set(round(value));
    return setting.value;
  });

  function render() {
    setSliderValue(rangeInput, stops, setting.value);
    field.show(setting.value);
    rangeInput.setAttribute("aria-valuetext", field.element.value);
  }

  rangeInput.addEventListener("input", () => setting.set(stops[rangeInput.valueAsNumber]));
  const heading = html("label", {}, html("span", {}, label), field);
  return createControl(setting, box("lab-slider", heading, rangeInput), render);
}

let radioGroupCount = 0;

/**
 * A radio group.
 * @template {string} T
 * @param {Lab} lab
 * @param {{ key: string, label: string, initial: NoInfer<T>, options: Record<T, string> }} options
 */
export function choice(lab, { key, label, initial, options }) {
  const values = /** @type {T[]} */ (Object.keys(options));
  const setting = lab.setting(key, initial, (text) => values.find((value) => value === text));
  const name = `lab-choice-${radioGroupCount++}`;
  const radios = values.map((value) => {
    const radio = html("input", { type: "radio", name, value });
    radio.addEventListener("change", () => setting.set(value));
    return radio;
  });
  const labels = values.map((value, i) =>
    html("label", {}, radios[i], html("span", {}, options[value])),
  );
  const legend = html("legend", {}, label);
  const element = html("fieldset", { class: "lab-choice" }, legend, box("lab-options", ...labels));
  return createControl(setting, element, () => {
    radios[values.indexOf(setting.value)].checked = true;
  });
}

/**
 * An on-off switch.
 * @param {Lab} lab
 * @param {{ key: string, label: string, initial: boolean }} options
 */
export function toggle(lab, { key, label, initial }) {
  const setting = lab.setting(key, initial, (text) => [true, false].find((on) => `${on}` === text));
  const input = html("input", { type: "checkbox", role: "switch" });
  input.addEventListener("change", () => setting.set(input.checked));
  return createControl(setting, html("label", { class: "lab-toggle" }, input, label), () => {
    input.checked = setting.value;
  });
}

const ICONS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zm6 0h4v12H9z",
  step: "M2 3l8 5-8 5zm9 0h2.5v10H11z",
  reset: "M14 3L6 8l8 5zM2.5 3H5v10H2.5z",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** @type {(content: (Node | string)[] | string, press: () => void, look?: string) => HTMLButtonElement} */
export function button(content, press, look = "lab-button") {
  const element = html("button", { type: "button", class: look }, ...[content].flat());
  element.addEventListener("click", press);
  return element;
}

/**
 * Controls under a heading.
 * @type {(title: string, ...controls: { element: HTMLElement }[]) => HTMLElement}
 */
export const group = (title, ...controls) =>
  html(
    "fieldset",
    { class: "lab-group" },
    html("legend", {}, title),
    box("lab-controls", ...controls),
  );

/**
 * A grid of buttons with a roving tabindex: one tab stop, and arrow key navigation.
 * @param {string} className
 * @param {string} label
 */
export function buttonGrid(className, label) {
  const element = html("div", { class: className, role: "toolbar", "aria-label": label });
  /** @type {HTMLElement[]} */
  let buttons = [];
  let columns = 1;

  /** @param {EventTarget | null} current */
  function setTabStop(current) {
    for (const item of buttons) item.tabIndex = item === current ? 0 : -1;
  }

  element.addEventListener("focusin", (event) => setTabStop(event.target));
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const index = buttons.findIndex((item) => item === event.target);
    buttons[index + arrow[0] + arrow[1] * columns]?.focus();
  });

  /** @type {(newButtons: HTMLElement[], newColumns: number) => void} */
  function fill(newButtons, newColumns) {
    [buttons, columns] = [newButtons, newColumns];
    element.style.setProperty("--columns", `${columns}`);
    element.replaceChildren(...buttons);
    setTabStop(buttons[0]);
  }

  return { element, fill };
}
