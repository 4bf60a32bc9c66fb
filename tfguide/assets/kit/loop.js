// The animation loop. At most one frame is scheduled at a time, and none runs after its signal aborts.

/** Caps the time step, so that an animation does not jump after a stall or in a tab that was hidden. */
const MAX_FRAME_SECONDS = 0.1;

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Returns a function that requests a frame. Requests are coalesced: `onFrame` runs at most once per frame.
 * @param {AbortSignal} signal
 * @param {(seconds: number) => boolean | void} onFrame receives the elapsed time; returns true to request another
 */
export function frameLoop(signal, onFrame) {
  let isScheduled = false;
  let previousTime = 0;

  function requestFrame() {
    if (isScheduled || signal.aborted) return;
    isScheduled = true;
    previousTime = performance.now();
    requestAnimationFrame(() => {
      const startTime = performance.now();
      const shouldContinue =
        !signal.aborted && onFrame(Math.min((startTime - previousTime) / 1000, MAX_FRAME_SECONDS));
      isScheduled = false;
      if (shouldContinue) requestFrame();
      previousTime = startTime;
    });
  }

  return requestFrame;
}
