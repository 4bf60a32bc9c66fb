// Under `serve`: polls the progress of the clean runs of the lessons that a page shows as drafts.

const POLL_INTERVAL_MS = 250;

/**
 * @param {Element} banner
 * @param {AbortSignal} signal
 */
export async function pollRuns(banner, signal) {
  while (!signal.aborted) {
    const response = await fetch(banner.getAttribute("data-address") ?? "").catch(() => null);
    if (!response?.ok) return; // the server has stopped
    renderProgress(banner, new Map(Object.entries(await response.json())));
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
  }
}

/**
 * @param {Element} banner
 * @param {Map<string, [number | null, string]>} runs the running cell and progress message, by lesson
 */
function renderProgress(banner, runs) {
  for (const line of banner.querySelectorAll("[data-progress]")) {
    const message = runs.get(line.getAttribute("data-progress") ?? "")?.[1];
    if (message && message !== line.textContent) line.textContent = message;
  }
  const runningCells = new Set([...runs].map(([lesson, [cell]]) => `${cell} ${lesson}`));
  for (const cell of document.querySelectorAll("[data-cell]")) {
    cell.classList.toggle("tfg-running", runningCells.has(cell.getAttribute("data-cell") ?? ""));
  }
}
