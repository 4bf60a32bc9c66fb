// Points of the reader's own, drawn with a pointer or the keyboard. The keyboard's cursor also
// reads out the network's answer wherever it stands, for those who cannot see the picture.

import {
  ARROWS,
  box,
  button,
  choice,
  clamp,
  fixed,
  holdsTouch,
  html,
  pointerWithin,
  setText,
} from "../../assets/tfguide/kit.js";

/** @import { Lab } from "../../assets/tfguide/kit.js" */
/** @import { Point } from "./data.js" */

const MOST_POINTS = 300;
const FULL = `Full: ${MOST_POINTS} points is the most.`;

/** A stroke leaves a point this often, and the eraser reaches this far. */
const SPACING = 0.08;

// A point is a letter for its colour and two digits for each coordinate, as in b0750.
const VALID = new RegExp(`^([bo]\\d{4}){1,${MOST_POINTS}}$`);
/** @type {(x: number) => string} */
const digits = (x) => `${clamp(Math.round(50 * x + 50), 0, 99)}`.padStart(2, "0");
/** @type {(text: string) => number} */
const coordinate = (text) => (Number(text) - 50) / 50;

/** @type {(from: number[], to: number[]) => number} */
const distance = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);

/** @param {Lab} lab */
export function drawnPoints(lab) {
  const setting = lab.setting("drawn", "", (text) => (VALID.test(text) ? text : undefined));
  const pen = choice(lab, {
    key: "pen",
    label: "Pen",
    initial: "blue",
    options: { blue: "Blue", orange: "Orange", erase: "Erase" },
  });

  /** @returns {Point[]} */
  const get = () =>
    [...setting.value.matchAll(/(.)(..)(..)/g)].map(([, colour, x1, x2]) => [
      coordinate(x1),
      coordinate(x2),
      Number(colour === "o"),
    ]);
  /** @param {number[][]} points */
  const set = (points) =>
    setting.set(points.map(([x1, x2, label]) => "bo"[label] + digits(x1) + digits(x2)).join(""));

  /**
   * Uses the pen, and says what came of it.
   * @param {number[]} place
   */
  function mark(place) {
    const points = get();
    if (pen.value === "erase") {
      const kept = points.filter((point) => distance(point, place) > SPACING);
      set(kept);
      return `Erased ${points.length - kept.length}.`;
    }
    if (points.length >= MOST_POINTS) return FULL;
    set([...points, [...place, Number(pen.value === "orange")]]);
    return `Added ${pen.value} point ${points.length + 1}.`;
  }

  return { setting, pen, get, mark, clear: button("Clear", () => set([])) };
}

/**
 * The layer over the picture that takes the pointer and the keys.
 * @param {(place: number[]) => string} mark
 * @param {(place: number[]) => string} answerAt
 */
export function penLayer(mark, answerAt) {
  // It is hidden unless the reader is drawing, so that a finger on the picture scrolls the page.
  const sheet = box("playground-sheet");
  const cursor = box("playground-cursor");
  const note = html("div", { class: "lab-note", "aria-live": "polite" });
  const element = html(
    "div",
    {
      class: "playground-pen",
      tabindex: 0,
      role: "application",
      "aria-label":
        "Cursor. Arrow keys move it and read the network’s answer. With the pattern Draw, Enter uses the pen.",
    },
    sheet,
    cursor,
    note,
  );

  let last = [0, 0];
  /** @param {PointerEvent} event */
  function stroke(event) {
    const [across, down] = pointerWithin(event, sheet);
    const place = [2 * across - 1, 1 - 2 * down];
    const isTooNear = event.type === "pointermove" && distance(place, last) < SPACING;
    if (isTooNear || place.some((x) => Math.abs(x) > 1)) return;
    last = place;
    setText(note, mark(place) === FULL ? FULL : "");
  }
  holdsTouch(sheet);
  sheet.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    sheet.setPointerCapture(event.pointerId);
    stroke(event);
  });
  sheet.addEventListener("pointermove", (event) => {
    if (!sheet.hasPointerCapture(event.pointerId)) return;
    // A busy browser folds several moves into one event.
    for (const move of [...(event.getCoalescedEvents?.() ?? []), event]) stroke(move);
  });

  let at = [0, 0];
  element.addEventListener("blur", () => setText(note, ""));
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) {
      at = [at[0] + arrow[0] / 10, at[1] - arrow[1] / 10].map((x) => clamp(x, -0.9, 0.9));
      cursor.style.left = `${50 + 50 * at[0]}%`;
      cursor.style.top = `${50 - 50 * at[1]}%`;
      setText(note, `${fixed(at[0], 1)}, ${fixed(at[1], 1)}: ${answerAt(at)}`);
    } else if (["Enter", " "].includes(event.key) && !sheet.hidden) setText(note, mark(at));
    else return;
    event.preventDefault();
  });

  return { element, sheet };
}
