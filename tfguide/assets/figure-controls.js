// Replaces Plotly's sliders and buttons, which are mouse-only, with native controls.

/** @typedef {{label?: string, method?: string, args?: any[]}} Action */
/** @typedef {{steps?: Action[], active?: number, currentvalue?: {prefix?: string, suffix?: string}}} Slider */

/**
 * @param {any} Plotly
 * @param {HTMLElement} element the drawn figure
 * @param {Action[]} buttons
 * @param {Slider[]} sliders
 */
export function addControls(Plotly, element, buttons, sliders) {
  const controls = element.parentElement?.querySelector(".tfg-controls");
  if (!controls) return;

  /** @param {Action} action */
  function runAction({ method = "restyle", args = [] }) {
    if (!["animate", "restyle", "relayout", "update"].includes(method)) return;
    const skipTransition = matchMedia("(prefers-reduced-motion: reduce)").matches && method === "animate";
    const options = skipTransition ? [args[0], { ...args[1], transition: { duration: 0 } }] : args;
    // An interrupted animation rejects with an undefined reason.
    Plotly[method](element, ...options).catch((/** @type {unknown} */ error) => {
      if (error) throw error;
    });
  }

  for (const action of buttons) {
    const button = document.createElement("button");
    button.textContent = action.label ?? "";
    button.addEventListener("click", () => runAction(action));
    controls.append(button);
  }
  for (const slider of sliders) controls.append(createSlider(element, slider, runAction));
}

/** Returns the caption of each step. @param {Slider} slider */
export function getCaptions({ steps = [], currentvalue = {} }) {
  const { prefix = "", suffix = "" } = currentvalue;
  return steps.map((step, index) => `${prefix}${step.label ?? index}${suffix}`);
}

/**
 * @param {any} plot the drawn element
 * @param {Slider} slider
 * @param {(action: Action) => void} runAction
 */
function createSlider(plot, slider, runAction) {
  const { steps = [], active = 0 } = slider;
  const label = document.createElement("label");
  const input = Object.assign(document.createElement("input"), { type: "range", max: `${steps.length - 1}` });
  const text = document.createElement("span");
  const captions = getCaptions(slider);
  text.style.minWidth = `${Math.max(...captions.map((caption) => caption.length))}ch`;

  /** @param {number} index */
  function showStep(index) {
    input.valueAsNumber = index;
    input.ariaValueText = text.textContent = captions[index];
  }

  input.addEventListener("input", () => {
    showStep(input.valueAsNumber);
    runAction(steps[input.valueAsNumber]);
  });
  plot.on("plotly_animatingframe", (/** @type {{name: string}} */ frame) => {
    const index = steps.findIndex((step) => String(step.args?.[0]) === frame.name);
    if (index >= 0 && !input.matches(":active")) showStep(index);
  });
  showStep(active);
  label.append(input, text);
  return label;
}
