// A drawing pad for a mouse, a finger, a pen or the arrow keys.

import { ARROWS, box, clamp, holdsTouch, html, pointerWithin } from "../../assets/tfguide/kit.js";
import { SIDE } from "../maths/digit.js";
import { contextOf, inkOf, squareCanvas } from "./pixels.js";

/** @import { Lab } from "../../assets/tfguide/kit.js" */

/** Pixels of the pad for each pixel of the network's input. */
const ZOOM = 10;
const SIZE = SIDE * ZOOM;
const BRUSH = 2.2 * ZOOM;
const KEY_STRIDE = 2 * ZOOM;

/** A stroke gets a new point once the pen has moved this far. */
const SPACING = 0.4 * ZOOM;

/** As many as an address can hold. That is enough to cover the pad. */
const MOST_POINTS = 1500;

// In the address, a point is two numbers of two digits in base 36, and strokes are joined by "_".
// A stroke that was drawn on a shifted pad may lie to the left of zero.
const STROKES = /^(?:(?:[\da-z]{4})+(?:_(?!$)|$))+$/;

/** @type {(point: number[]) => string} */
const encode = (point) =>
  point
    .map((value) =>
      Math.round(value + SIZE)
        .toString(36)
        .padStart(2, "0"),
    )
    .join("");

/** @type {(text: string) => number[][][]} */
const decode = (text) =>
  text
    .split("_")
    .filter(Boolean)
    .map((stroke) =>
      (stroke.match(/.{4}/g) ?? []).map((point) =>
        [point.slice(0, 2), point.slice(2)].map((digits) => parseInt(digits, 36) - SIZE),
      ),
    );

/**
 * @param {Lab} lab
 * @param {object} events
 * @param {() => void} events.began a stroke is about to start
 * @param {() => void} events.lifted
 */
export function drawingPad(lab, { began, lifted }) {
  // Strokes are kept without the shift, so that shifting moves them.
  const strokes = lab.setting("ink", "", (text) => (STROKES.test(text) ? text : undefined));
  const isFull = () => strokes.value.length >= 4 * MOST_POINTS;
  const canvas = squareCanvas(SIZE);
  const hint = box("lab-hint", "Draw a digit here");
  const pen = box("lab-pen");
  const keys = box("lab-keys", "Arrows move. Space: pen down or up.");
  const label = "Drawing pad. The arrow keys move the pen, and Space puts it down or lifts it.";
  const element = html(
    "div",
    { class: "lab-pad", role: "application", tabindex: 0, "aria-label": label },
    canvas,
    hint,
    pen,
    keys,
  );

  /** @type {number[] | null} the last point of the stroke, while the pen is down */
  let last = null;
  let offset = 0;
  let place = [SIZE / 2, 2 * KEY_STRIDE];

  /** @param {string} separator */
  function mark(separator) {
    last = place;
    if (!isFull()) strokes.set(strokes.value + separator + encode([place[0] - offset, place[1]]));
  }

  function putDown() {
    began();
    mark(strokes.value && "_");
  }

  function lift() {
    if (last && last !== place) mark("");
    last = null;
    lifted();
  }

  /** @param {number[]} to */
  function moveTo([x, y]) {
    place = [clamp(x, 0, SIZE), clamp(y, 0, SIZE)];
    pen.style.left = `${(100 * place[0]) / SIZE}%`;
    pen.style.top = `${(100 * place[1]) / SIZE}%`;
    if (last && Math.hypot(place[0] - last[0], place[1] - last[1]) >= SPACING) mark("");
  }

  const follow = (/** @type {PointerEvent} */ event) =>
    moveTo(pointerWithin(event, canvas).map((share) => share * SIZE));

  holdsTouch(element);
  element.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    last = null;
    follow(event);
    putDown();
  });
  element.addEventListener("pointermove", (event) => {
    if (!event.isPrimary || !element.hasPointerCapture(event.pointerId)) return;
    for (const each of event.getCoalescedEvents?.() ?? [event]) follow(each);
  });
  element.addEventListener("lostpointercapture", lift);
  element.addEventListener("blur", lift);
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) moveTo(place.map((value, axis) => value + arrow[axis] * KEY_STRIDE));
    else if (event.key === " " || event.key === "Enter") (last ? lift : putDown)();
    else return;
    event.preventDefault();
  });
  moveTo(place);

  /**
   * Paints the pad and returns its ink.
   * @param {HTMLCanvasElement | undefined} picture a test digit, if one is on the pad
   * @param {number} shift sideways, in pixels of the network's input
   */
  function render(picture, shift) {
    offset = shift * ZOOM;
    const context = contextOf(canvas);
    context.clearRect(0, 0, SIZE, SIZE);
    context.imageSmoothingEnabled = false;
    if (picture) context.drawImage(picture, offset, 0, SIZE, SIZE);
    Object.assign(context, {
      strokeStyle: "white",
      lineWidth: BRUSH,
      lineCap: "round",
      lineJoin: "round",
    });
    context.beginPath();
    for (const points of decode(strokes.value)) {
      // Starting a hair to one side makes a single tap leave a dot.
      context.moveTo(points[0][0] + offset - 0.01, points[0][1]);
      for (const [x, y] of points) context.lineTo(x + offset, y);
    }
    context.stroke();
    hint.hidden = Boolean(picture) || strokes.value !== "";
    pen.classList.toggle("down", last !== null);
    return inkOf(canvas);
  }

  function wipe() {
    last = null;
    strokes.set("");
  }

  lab.onRestore(wipe);
  return { element, render, wipe, isFull, isDrawing: () => last !== null };
}
