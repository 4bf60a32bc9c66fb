// Defers loading until an element approaches the viewport.

/** Whether the browser requests reduced data usage (Save-Data). */
export const isSaveDataEnabled = () => Boolean(/** @type {any} */ (navigator).connection?.saveData);

/**
 * Calls `callback` once when `element` approaches the viewport, unless `signal` aborts first.
 * @param {Element} element
 * @param {AbortSignal} signal
 * @param {() => void} callback
 */
export function onNearViewport(element, signal, callback) {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      callback();
    },
    { rootMargin: "300px" },
  );
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}
