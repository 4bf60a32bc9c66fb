// Stops a scroll that starts on a slider from changing it. Chromium moves the thumb at `touchstart`,
// before the gesture's direction is known, so `input` is withheld until a tap or a horizontal drag.

const SLIDER_SELECTOR = ":is(.tfg-lab, .tfg-controls) input[type=range]";
/** Browsers decide within this distance whether a touch scrolls. */
const DRAG_THRESHOLD_PX = 15;

/** @param {AbortSignal} signal aborts when the reader leaves the page */
export function initTouchSliders(signal) {
  addEventListener(
    "pointerdown",
    (event) => {
      const { target, pointerType, isPrimary } = event;
      const isSlider = target instanceof HTMLInputElement && target.matches(SLIDER_SELECTOR);
      if (isSlider && pointerType === "touch" && isPrimary) deferInput(target, event);
    },
    { signal, capture: true },
  );
}

/** @param {HTMLInputElement} slider @param {PointerEvent} start */
function deferInput(slider, start) {
  const controller = new AbortController();
  const options = { signal: controller.signal, capture: true, passive: true };
  const initialValue = slider.value;
  /** @type {string | undefined} */
  let pendingValue;

  /** @param {Event} event */
  function withholdInput(event) {
    event.stopImmediatePropagation();
    [pendingValue, slider.value] = [slider.value, initialValue];
  }

  function commitInput() {
    controller.abort();
    if (pendingValue === undefined) return;
    slider.value = pendingValue;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {PointerEvent} event */
  function detectDrag({ clientX, clientY }) {
    const [dx, dy] = [clientX - start.clientX, clientY - start.clientY].map(Math.abs);
    if (dx > Math.max(dy, DRAG_THRESHOLD_PX)) commitInput();
  }

  slider.addEventListener("input", withholdInput, options);
  slider.addEventListener("pointermove", detectDrag, options);
  slider.addEventListener("pointerup", commitInput, options);
  // A scroll fires `pointercancel` instead of `pointerup`, and its touch events continue.
  for (const type of ["touchend", "touchcancel"]) slider.addEventListener(type, () => controller.abort(), options);
}
