// A chart that is fast enough to redraw on every frame: one SVG path per series.

import { clamp, range } from "./numbers.js";
import { computeTicks, createProjection } from "./axis.js";
import { box, html, setText, svg } from "./dom.js";

/** @import { Axis } from "./axis.js" */
/** @import { Lab } from "./lab.js" */
/**
 * `look` is a list of classes from charts.css: a kind of mark, then a colour.
 * @typedef {{ look: string, label?: string }} Series
 */
/** @typedef {number[][]} Points [x, y] pairs */

const MARGIN = { left: 46, right: 10, top: 8, bottom: 34 };

/** Browsers fail to render paths with coordinates much larger than this. */
const MAX_COORDINATE_PX = 1e5;

/** @type {(x: number[], y: number[]) => Points} */
export const zip = (x, y) => x.map((value, i) => [value, y[i]]);

/** @type {(axis: Axis, intervalCount?: number) => number[]} */
export const across = ({ min, max }, intervalCount = 120) => range(min, max, (max - min) / intervalCount);

/** @type {(axis: Axis, height: (x: number) => number) => Points} */
export const curve = (axis, height) => across(axis).map((x) => [x, height(x)]);

/**
 * The colour key for a series, as used in legends.
 * @param {string} look
 */
export function swatch(look) {
  const d = /dots|rings/.test(look) ? createCirclePath(8, 6, 3) : look.includes("bars") ? "M2 2H14V10H2" : "M1 6H15";
  const attributes = { class: "lab-swatch", viewBox: "0 0 16 12", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { class: `lab-mark ${look}`, d }));
}

/** @param {Series[]} series only series with a `label` are listed */
export const legend = (series) =>
  box("lab-legend", ...series.flatMap(({ look, label }) => (label ? [html("span", {}, swatch(look), label)] : [])));

/** @type {(x: number, y: number, radius: number) => string} */
const createCirclePath = (x, y, radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** @template {string} Name */
export class Chart {
  #axes = svg("g", { class: "lab-axes" });
  #marks = svg("svg", { x: MARGIN.left, y: MARGIN.top });
  #svg = svg("svg", { role: "img" }, this.#axes, this.#marks);
  #note = box("lab-note");
  #size = { width: 0, height: 0 };
  #axesCacheKey = "";
  #redraw = () => {};
  #paths;
  #labels;

  /** Covers the plot area exactly, for elements that handle pointer events. */
  overlay = box("lab-overlay", this.#note);

  /**
   * @param {Lab} lab
   * @param {{ title: string, x: string, y: string, series: Record<Name, Series> }} options
   */
  constructor({ signal }, { title, x, y, series }) {
    const entries = /** @type {[Name, Series][]} */ (Object.entries(series));
    this.#labels = { x, y };
    this.#paths = entries.map(([name, { look, label }]) => {
      const path = svg("path", { class: `lab-mark ${look}`, "data-series": name });
      this.#marks.append(path);
      return { name, look, label, path };
    });
    const { top, right, bottom, left } = MARGIN;
    this.overlay.style.inset = `${top}px ${right}px ${bottom}px ${left}px`;
    const frame = box("lab-chart", this.#svg, this.overlay);
    const heading = box("lab-chart-heading", box("lab-title", title), legend(Object.values(series)));
    this.element = box("lab-panel", heading, frame);

    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.#size = {
        width: contentRect.width - left - right,
        height: contentRect.height - top - bottom,
      };
      // Printing resizes the chart without a redraw, so the viewBox scales it.
      this.#svg.setAttribute("viewBox", `0 0 ${contentRect.width} ${contentRect.height}`);
      this.#redraw();
    });
    observer.observe(frame);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /**
   * @param {{ x: Axis, y: Axis, description: string, note?: string }} view
   * @param {Partial<Record<Name, Points[]>>} strokes each series as a list of separate strokes
   */
  draw(view, strokes) {
    this.#redraw = () => this.draw(view, strokes);
    this.#svg.setAttribute("aria-label", view.description);
    const { width, height } = this.#size;
    if (width <= 0 || height <= 0) return;
    this.#drawAxes(view.x, view.y);
    setText(this.#note, view.note ?? this.#describeOutOfRange(view.y, strokes));

    const [toX, toY] = [createProjection(view.x, 0, width), createProjection(view.y, height, 0)];
    const roundPixel = (/** @type {number} */ value) =>
      Math.round(clamp(value, -MAX_COORDINATE_PX, MAX_COORDINATE_PX) * 10) / 10;
    for (const { name, look, path } of this.#paths) {
      const radius = /dots|rings/.test(look) ? (look.includes("large") ? 3.75 : 2.25) : 0;
      const commands = (strokes[name] ?? []).flatMap((points) =>
        points.map((point, i) => {
          const [x, y] = [roundPixel(toX(point[0])), roundPixel(toY(point[1]))];
          return radius ? createCirclePath(x, y, radius) : `${i ? "L" : "M"}${x} ${y}`;
        }),
      );
      const d = commands.join("");
      if (path.getAttribute("d") !== d) path.setAttribute("d", d);
    }
  }

  /**
   * Returns a note if a labelled line is entirely above or below the y range, and "" otherwise.
   * @type {(y: Axis, strokes: Partial<Record<Name, Points[]>>) => string}
   */
  #describeOutOfRange({ min, max }, strokes) {
    for (const { name, look, label } of this.#paths) {
      const points = label && look.startsWith("line") ? strokes[name]?.[0] : undefined;
      if (points?.every(([, y]) => y > max)) return `↑ ${label}: off the chart`;
      if (points?.every(([, y]) => y < min)) return `↓ ${label}: off the chart`;
    }
    return "";
  }

  /** @type {(x: Axis, y: Axis) => void} */
  #drawAxes(x, y) {
    const { width, height } = this.#size;
    const key = JSON.stringify([x, y, width, height]);
    if (key === this.#axesCacheKey) return;
    this.#axesCacheKey = key;
    this.#marks.setAttribute("width", `${width}`);
    this.#marks.setAttribute("height", `${height}`);

    const { left, top } = MARGIN;
    const bottom = top + height;
    const [toX, toY] = [createProjection(x, left, left + width), createProjection(y, bottom, top)];
    const yTitleTransform = `translate(9 ${top + height / 2}) rotate(-90)`;
    this.#axes.replaceChildren(
      svg("rect", { x: left, y: top, width, height }),
      ...computeTicks(x, Math.max(3, width / 50)).flatMap(({ value, label }) => [
        svg("path", { d: `M${toX(value)} ${top}V${bottom}` }),
        svg("text", { x: toX(value), y: bottom + 14 }, label),
      ]),
      ...computeTicks(y, Math.max(3, height / 32)).flatMap(({ value, label }) => [
        svg("path", { d: `M${left} ${toY(value)}h${width}` }),
        svg("text", { x: left - 4, y: toY(value) + 4, class: "lab-y-tick" }, label),
      ]),
      svg("text", { x: left + width / 2, y: bottom + 29 }, x.title ?? this.#labels.x),
      svg("text", { transform: yTitleTransform }, y.title ?? this.#labels.y),
    );
  }
}
