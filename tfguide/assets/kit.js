// The lab kit. Labs import it as "../assets/tfguide/kit.js". Its exports are a stable API.

export { axisAround, logAxisAround, widened } from "./kit/axis.js";
export { Chart, across, curve, legend, swatch, zip } from "./kit/chart.js";
export { button, buttonGrid, choice, group, icon, slider, toggle } from "./kit/controls.js";
export { ARROWS, box, holdsTouch, html, pointerWithin, setText, svg } from "./kit/dom.js";
export { numberField } from "./kit/field.js";
export { counted, fixed, significant, withMinus } from "./kit/format.js";
export { Lab } from "./kit/lab.js";
export { frameLoop, prefersStill } from "./kit/loop.js";
export { lossChart } from "./kit/loss-chart.js";
export { clamp, range, roundCounts } from "./kit/numbers.js";
export { beside, main, panel, readouts, side, statusLine, table, watched } from "./kit/panels.js";
export { playback } from "./kit/playback.js";
export { numberBetween } from "./kit/settings.js";

/** @typedef {import("./kit/axis.js").Axis} Axis */
/** @typedef {import("./labs.js").Mount} Mount */
/** @typedef {import("./kit/panels.js").Verdict} Verdict */
/**
 * @template State
 * @typedef {import("./kit/playback.js").Moment<State>} Moment
 */
/**
 * @template T
 * @typedef {import("./kit/settings.js").Setting<T>} Setting
 */
