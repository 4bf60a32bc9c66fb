// A numeric text field. The native number input drops a decimal comma, and steps by 1.

import { html } from "./dom.js";
import { showFieldMessage } from "./field-message.js";
import { withMinus } from "./format.js";

/** @type {Record<string, number | undefined>} */
const DIRECTIONS = { ArrowUp: 1, ArrowDown: -1 };

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** An integer with thousands separators, such as 10,000 or 10.000 or 10 000. */
const GROUPED_INTEGER = /^[+-]?[1-9]\d{0,2}([,.\s]\d{3})+$/;

/** @type {(text: string, isInteger: boolean) => number} NaN if `text` is not a decimal number */
function parseNumber(text, isInteger) {
  const signed = text.trim().replaceAll("−", "-");
  if (isInteger && GROUPED_INTEGER.test(signed)) return Number(signed.replace(/[,.\s]/g, ""));
  const decimal = signed.replace(",", ".");
  return DECIMAL.test(decimal) ? Number(decimal) : NaN;
}

/**
 * Accepts any number within the range of `stops`, or any integer if all the stops are integers.
 * Other text is rejected with a message. The arrow keys move between stops.
 * @param {number[]} stops
 * @param {(value: number) => number} onChange receives each new value, and returns the value to
 *   display. If they differ, a message says that it was rounded.
 */
export function numberField(stops, onChange) {
  const [min, max] = [Math.min(...stops), Math.max(...stops)];
  const isInteger = stops.every(Number.isInteger);
  const requirement = `Enter a ${isInteger ? "whole " : ""}number from ${withMinus(min)} to ${withMinus(max)}.`;
  const element = html("input", {
    class: "lab-field",
    role: "spinbutton",
    inputmode: min < 0 ? "text" : "decimal", // a phone's numeric keypad may have no minus key
    autocomplete: "off",
    "aria-valuemin": min,
    "aria-valuemax": max,
  });
  let currentValue = min;

  const updateWidth = () => element.style.setProperty("--digits", `${element.value.length}`);

  /** @param {boolean} isValid */
  function setValidity(isValid) {
    element.setCustomValidity(isValid ? "" : requirement);
    element.ariaInvalid = isValid ? null : "true";
    element.style.boxShadow = isValid ? "" : "inset 0 0 0 2px var(--tfg-wrong)";
  }

  /** @param {number} value */
  function showExact(value) {
    currentValue = value;
    element.value = element.ariaValueNow = `${value}`;
    setValidity(true);
    updateWidth();
  }

  /** Displays a float32 default such as 0.009999999776 as 0.01. */
  const show = (/** @type {number} */ value) => showExact(Number(value.toPrecision(7)));

  function commit() {
    const typedValue = parseNumber(element.value, isInteger);
    if (!(typedValue >= min && typedValue <= max) || (isInteger && !Number.isInteger(typedValue))) {
      setValidity(false);
      return showFieldMessage(element, requirement);
    }
    showExact(typedValue === currentValue ? currentValue : onChange(typedValue));
    if (currentValue !== typedValue) showFieldMessage(element, `Rounded to ${withMinus(currentValue)}.`);
  }

  element.addEventListener("input", () => {
    setValidity(true);
    updateWidth();
  });
  element.addEventListener("change", commit);
  element.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    if (direction || event.key === "Enter") commit();
    if (!direction || !element.validity.valid) return;
    event.preventDefault();
    const nextStops = stops.filter((stop) => (stop - currentValue) * direction > 0);
    if (nextStops.length) show(onChange(direction > 0 ? Math.min(...nextStops) : Math.max(...nextStops)));
  });

  element.addEventListener("blur", () => {
    // `change` does not fire if the edits ended on the text that was last committed.
    if (element.value !== `${currentValue}`) commit();
    // In a form, invalid text stays and blocks submission. Elsewhere it would hide the value in use.
    if (element.validity.valid || element.form) return;
    showExact(currentValue);
    showFieldMessage(element, `${requirement} The value is still ${withMinus(currentValue)}.`);
  });
  element.addEventListener("invalid", (event) => {
    event.preventDefault(); // the browser's own message would duplicate this one
    if (element.form?.querySelector("input:invalid") !== element) return;
    element.focus();
    showFieldMessage(element, requirement);
  });
  return { element, show };
}
