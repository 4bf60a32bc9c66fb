// Number formatting, with Unicode minus signs and powers of ten instead of "e" notation.

/** @type {(text: string | number) => string} */
export const withMinus = (text) => `${text}`.replace("-", "−");

/** @param {number} exponent */
export const formatPowerOfTen = (exponent) =>
  `10${[...`${exponent}`].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)] ?? "⁻").join("")}`;

/** Formats `value` with `digits` significant digits. */
export function significant(/** @type {number} */ value, digits = 3) {
  if (value === 0) return "0";
  const [mantissa, exponent] = value
    .toExponential(digits - 1)
    .split("e")
    .map(Number);
  if (exponent < -4 || exponent > 5) {
    return `${withMinus(mantissa.toFixed(digits - 1))} × ${formatPowerOfTen(exponent)}`;
  }
  return fixed(value, Math.max(0, digits - 1 - exponent));
}

/**
 * Formats `value` with `places` decimal places: none from 1e3, and scientific notation from 1e6.
 * @type {(value: number, places?: number) => string}
 */
export function fixed(value, places = 0) {
  if (Math.abs(value) >= 1e6) return significant(value, 2);
  if (Math.abs(value) >= 1e3) places = 0;
  // Rounding twice drops the sign of a value that rounds to zero.
  const text = Number(value.toFixed(places)).toFixed(places);
  return withMinus(text.replace(/^(-?\d+)(\d{3})\b/, "$1,$2"));
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${fixed(count)} ${noun}${count === 1 ? "" : "s"}`;
