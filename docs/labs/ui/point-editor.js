// Points in the unit square that can be added, dragged and removed with a pointer or the keyboard.

import {
  ARROWS,
  box,
  button,
  clamp,
  holdsTouch,
  html,
  numberBetween,
  numberField,
  pointerWithin,
  range,
} from "../../assets/tfguide/kit.js";

/** @import { Axis, Lab } from "../../assets/tfguide/kit.js" */

export const MOST_POINTS = 60;

/** A press that travels less than this many pixels is a click, not a drag. */
const SLACK = 4;

/** A finger can grab a point from afar, but a tap this many pixels from it is for a new one. */
const DOT = 8;

/** Points sit on hundredths, so that an experiment can name them. */
const snap = (/** @type {number} */ value) => Math.round(clamp(value, 0, 1) * 100) / 100;

/** @type {(points: number[][]) => string} such as 0.1-0.2_0.3-0.4, which needs no escaping */
const encode = (points) =>
  points.map((point) => point.map((value) => Number(value.toFixed(6))).join("-")).join("_");

/** @type {(text: string) => number[][]} */
const decode = (text) => (text ? text.split("_").map((pair) => pair.split("-").map(Number)) : []);

/** @param {string} text */
function validated(text) {
  const pairs = text.split("_").map((pair) => pair.split("-").map(numberBetween(0, 1)));
  const valid = pairs.every((pair) => pair.length === 2 && !pair.includes(undefined));
  return valid && pairs.length <= MOST_POINTS ? text : undefined;
}

/**
 * @param {Lab} lab
 * @param {HTMLElement} area covers `axis` in both directions
 * @param {Axis} axis
 */
export function pointEditor(lab, area, { min, max }) {
  const setting = lab.setting("points", "", validated);
  const get = () => decode(setting.value);
  const set = (/** @type {number[][]} */ points) =>
    setting.set(encode(points.slice(0, MOST_POINTS)));
  /** @param {number[]} point */
  function add(point) {
    chosen = Infinity;
    set([...get(), point.map(snap)]);
  }
  /** @type {(index: number, point: number[]) => void} */
  const move = (index, point) => set(get().map((old, i) => (i === index ? point.map(snap) : old)));

  /** @type {HTMLElement[]} */
  const handles = [];
  /** The point that Remove would take: the one last touched, or else the newest. */
  let chosen = Infinity;
  const indexOfChosen = () => Math.min(chosen, handles.length - 1);
  // As an application, it gets the arrow keys that a screen reader would otherwise keep.
  const layer = html("div", {
    class: "lab-points",
    role: "application",
    "aria-label": "Points. Arrow keys move one, further with Shift. Delete removes it.",
  });
  const hint = box("lab-hint", "Click or tap to add a point");
  const place = html("div", { class: "lab-place", "aria-hidden": true });
  area.append(hint, place, layer);

  /** @param {MouseEvent} event */
  function pointAt(event) {
    const [across, down] = pointerWithin(event, area);
    return [across, 1 - down].map((share) => snap(min + share * (max - min)));
  }

  /** @param {number[]} point */
  const showPlace = ([x, y]) => place.replaceChildren(`(${x.toFixed(2)}, ${y.toFixed(2)})`);

  layer.addEventListener("pointermove", (event) => showPlace(pointAt(event)));
  layer.addEventListener("pointerleave", () => place.replaceChildren());
  layer.addEventListener("click", (event) => event.target === layer && add(pointAt(event)));

  /** @param {number} index */
  function remove(index) {
    const hadFocus = document.activeElement === handles[index];
    chosen = Infinity;
    set(get().filter((_, i) => i !== index));
    if (hadFocus) (handles[index] ?? handles.at(-1) ?? addButton).focus({ preventScroll: true });
  }

  /** @param {number} index */
  function handle(index) {
    /** @type {PointerEvent | null} */
    let press = null;
    let dragged = false;
    const element = html("button", { type: "button", class: "lab-point" });
    function choose() {
      chosen = index;
      show();
    }
    holdsTouch(element);
    element.addEventListener("focus", choose);
    element.addEventListener("pointerdown", (event) => {
      [press, dragged] = [event, false];
      choose();
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (!press || !element.hasPointerCapture(event.pointerId)) return;
      dragged ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK;
      if (dragged) move(index, pointAt(event));
    });
    element.addEventListener("click", (event) => {
      if (!press || dragged || event.detail !== 1) return; // a key, a drag or a double click
      const { left, top, width, height } = element.getBoundingClientRect();
      const distance = Math.hypot(
        press.clientX - left - width / 2,
        press.clientY - top - height / 2,
      );
      if (distance > DOT) add(pointAt(press));
    });
    element.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (arrow) {
        const [[x, y], stride] = [get()[index], event.shiftKey ? 0.1 : 0.01];
        move(index, [x + arrow[0] * stride, y - arrow[1] * stride]);
        showPlace(get()[index]);
      } else if (["Delete", "Backspace"].includes(event.key)) remove(index);
      else return;
      event.preventDefault();
    });
    return layer.appendChild(element);
  }

  function show() {
    const points = get();
    for (const spare of handles.splice(points.length)) spare.remove();
    points.forEach(([x, y], i) => {
      handles[i] ??= handle(i);
      handles[i].style.left = `${(100 * (x - min)) / (max - min)}%`;
      handles[i].style.top = `${(100 * (max - y)) / (max - min)}%`;
      handles[i].setAttribute("aria-label", `Point ${i + 1} at x ${x}, y ${y}`);
      handles[i].classList.toggle("chosen", i === Math.min(chosen, points.length - 1));
    });
    hint.hidden = points.length > 0;
    removeButton.ariaDisabled = `${points.length === 0}`;
  }

  const typed = [0.5, 0.5];
  const fields = ["x", "y"].map((name, axis) => {
    const field = numberField(range(0, 1, 0.01), (value) => (typed[axis] = snap(value)));
    field.show(typed[axis]);
    return html("label", {}, name, field);
  });
  fields[0].addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // y is still to come
    if (!fields[0].querySelector(":invalid")) fields[1].querySelector("input")?.select();
  });
  const removeButton = button("Remove", () => remove(indexOfChosen()));
  const addButton = html("button", { class: "lab-button" }, "Add point");
  const form = html(
    "form",
    { class: "lab-buttons" },
    ...fields,
    addButton,
    removeButton,
    button("Clear", () => set([])),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    add(typed);
  });

  setting.watch(show);
  show();
  return { form, get, set, watch: setting.watch.bind(setting) };
}
