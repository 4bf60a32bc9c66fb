// A small picture of what each hidden unit adds to the curve. Pressing one leaves its unit out.

import { buttonGrid, html, numberBetween, panel, range, svg } from "../../assets/tfguide/kit.js";

/** @import { Lab } from "../../assets/tfguide/kit.js" */

/**
 * @param {Lab} lab
 * @param {{ value: number }} units how many there are
 * @param {() => void} changed called when a unit is pointed at
 */
export function unitTiles(lab, units, changed) {
  const isUnit = numberBetween(1, units.value, true);
  // The numbers of the units that are left out, such as 2_5.
  const muted = lab.setting("muted", "", (text) =>
    text.split("_").every(isUnit) ? text : undefined,
  );
  const off = () =>
    new Set(muted.value ? muted.value.split("_").map((text) => Number(text) - 1) : []);
  const grid = buttonGrid("lab-units", "Hidden units");
  /** @type {{ element: HTMLElement, path: SVGPathElement }[]} */
  let tiles = [];

  const self = {
    element: panel("What each unit adds (press to mute)", grid.element),
    off,
    unmute: () => muted.set(""),
    /** @type {number | null} */
    pointedAt: null,
    draw,
  };

  /** @param {number} unit */
  function tile(unit) {
    const path = svg("path", { class: "lab-mark thin green" });
    const picture = svg(
      "svg",
      { viewBox: "0 -550 1000 1100", preserveAspectRatio: "none", "aria-hidden": true },
      svg("path", { class: "lab-mark thin faint ink", d: "M0 0H1000" }),
      path,
    );
    const element = html("button", { type: "button", "aria-label": `Unit ${unit + 1}` }, picture);
    for (const [type, pointedAt] of Object.entries({
      pointerenter: unit,
      focus: unit,
      pointerleave: null,
      blur: null,
    })) {
      element.addEventListener(type, () => {
        self.pointedAt = pointedAt;
        changed();
      });
    }
    element.addEventListener("click", () => {
      const now = off();
      if (!now.delete(unit)) now.add(unit);
      muted.set([...now].map((each) => each + 1).join("_"));
    });
    return { element, path };
  }

  /** @param {number[][]} contributions for evenly spaced x, what each unit adds there */
  function draw(contributions) {
    const count = contributions[0].length;
    if (count !== tiles.length) {
      tiles = range(0, count - 1).map(tile);
      self.pointedAt = null;
      const rows = Math.ceil(Math.sqrt(count / 8));
      grid.fill(
        tiles.map(({ element }) => element),
        Math.max(4, Math.ceil(count / rows)),
      );
    }
    // One scale for all, so that the units that matter stand out.
    const tallest = Math.max(1e-9, ...contributions.map((row) => Math.max(...row.map(Math.abs))));
    tiles.forEach(({ element, path }, unit) => {
      const points = contributions.map((row, i) => {
        const [across, up] = [i / (contributions.length - 1), row[unit] / tallest];
        return `${Math.round(1000 * across)} ${Math.round(-500 * up)}`;
      });
      path.setAttribute("d", `M${points.join("L")}`);
      element.setAttribute("aria-pressed", `${!off().has(unit)}`);
    });
  }

  return self;
}
