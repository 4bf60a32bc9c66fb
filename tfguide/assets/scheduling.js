// Schedules background work so that it does not compete for the network or the main thread.

/** A lab that never finishes loading must not block the figures indefinitely. */
const LAB_TIMEOUT_MS = 15_000;
const IDLE_DELAY_MS = 250;

/** @returns {Promise<void>} resolves when no lab is loading, or after LAB_TIMEOUT_MS */
export function waitForLabs() {
  return new Promise((resolve) => {
    const finish = () => {
      observer.disconnect();
      resolve();
    };
    const check = () => document.querySelector('.tfg-lab[data-state="loading"]') || finish();
    const observer = new MutationObserver(check);
    observer.observe(document.body, { subtree: true, attributeFilter: ["data-state"] });
    setTimeout(finish, LAB_TIMEOUT_MS);
    check();
  });
}

let busyUntil = 0;
for (const type of ["scroll", "keydown", "input", "pointerdown", "pointermove"]) {
  addEventListener(type, recordActivity, { capture: true, passive: true });
}

/** @param {Event} event */
function recordActivity(event) {
  const isHover = event instanceof PointerEvent && !event.buttons;
  if (!isHover) busyUntil = performance.now() + IDLE_DELAY_MS;
}

/**
 * Resolves when the reader is not scrolling, typing or dragging. Rejects if `signal` has aborted.
 * @param {AbortSignal} signal
 */
export async function waitForIdle(signal) {
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (performance.now() < busyUntil);
  signal.throwIfAborted();
}
