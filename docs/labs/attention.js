// Continue a prompt with the lesson's transformer, and inspect how it chose each character.

import {
  Lab,
  beside,
  box,
  button,
  html,
  main,
  numberBetween,
  range,
  slider,
  statusLine,
  toggle,
  watched,
} from "../assets/tfguide/kit.js";
import { generateTokens } from "./maths/sampling.js";
import { Transformer } from "./network/transformer.js";
import { percent } from "./ui/probability.js";
import { createAttentionView, createProbabilityView, createTextView } from "./ui/token-views.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */
/** @import { Step } from "./maths/sampling.js" */

const TEXT_LENGTH = 200;
const MAX_PROMPT_LENGTH = 500;
const MAX_SEED = 9999;
const CHARACTERS_PER_FRAME = 12; // so that generation never delays a key press for long

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  const lab = new Lab(root, signal);
  const model = new Transformer(data.weights);
  /** @type {string[]} */
  const vocabulary = [...data.vocabulary];

  const prompt = createPromptField(lab, "ROMEO:\nWhat light is this that w");
  const temperature = slider(lab, {
    key: "temperature",
    label: "Temperature",
    initial: 0.7,
    stops: range(0, 2, 0.1),
    places: 2,
  });
  const selection = slider(lab, {
    key: "at",
    label: "Character",
    initial: 1,
    stops: range(1, TEXT_LENGTH, 1),
  });
  const seed = lab.setting("seed", 0, numberBetween(0, MAX_SEED, true));
  const heads = Array.from({ length: model.headCount }, (_, index) =>
    toggle(lab, { key: `head${index + 1}`, label: `Head ${index + 1}`, initial: true }),
  );
  const rewriteButton = button("Write again", () => seed.set((seed.value + 1) % (MAX_SEED + 1)));

  const textView = createTextView(TEXT_LENGTH, (index) => selection.set(index + 1));
  const attentionView = createAttentionView(model.headCount, model.context);
  const probabilityView = createProbabilityView(vocabulary);
  const status = statusLine();

  function startGeneration() {
    const characters = [...prompt.value];
    const knownText = characters.filter((character) => vocabulary.includes(character)).join("");
    const ids = [...(knownText || "\n")].map((character) => vocabulary.indexOf(character));
    const isMuted = heads.map((head) => !head.value);
    const options = { temperature: temperature.value, seed: seed.value, isMuted };
    const unknownCharacter = characters.find((character) => !vocabulary.includes(character));
    /** @type {Step[]} */
    const steps = [];
    const generator = generateTokens(model, ids, options);
    return { knownText, unknownCharacter, isMuted, steps, generator };
  }

  let generation = startGeneration();
  for (const input of [prompt, temperature, seed, ...heads])
    input.watch(() => (generation = startGeneration()));

  lab.draw(() => {
    const { knownText, isMuted, steps, generator } = generation;
    const stepCount = Math.min(steps.length + CHARACTERS_PER_FRAME, TEXT_LENGTH);
    while (steps.length < stepCount) steps.push(generator.next().value);

    const characters = steps.map(({ id }) => vocabulary[id]);
    textView.show(knownText, characters, selection.value - 1);
    const step = steps[selection.value - 1];
    if (step) {
      const windowCharacters = step.window.map((id) => vocabulary[id]);
      attentionView.show(windowCharacters, step.attention[0], isMuted);
      probabilityView.show(step.probabilities, step.id);
      const sentence =
        `Character ${selection.value} is ${describeCharacter(vocabulary[step.id])}, ` +
        `drawn with a probability of ${percent(step.probabilities[step.id])}.`;
      status.say(addAdvice(sentence, generation));
    }
    return textView.element.toggleAttribute("data-working", steps.length < TEXT_LENGTH);
  });

  lab.layOut(
    { name: "Lab: let it write", task: "Type a prompt. Then pick a character that it wrote." },
    watched(main(textView), beside(attentionView, probabilityView)),
    prompt,
    box("lab-sampling", temperature, selection),
    box("lab-head-switches", ...heads, rewriteButton),
    status,
  );
}

/**
 * A text area that is bound to a setting. It refuses text over `MAX_PROMPT_LENGTH`, with a message.
 * @param {Lab} lab
 * @param {string} initial
 */
function createPromptField(lab, initial) {
  const parse = (/** @type {string} */ text) =>
    text.length <= MAX_PROMPT_LENGTH ? text : undefined;
  const setting = lab.setting("prompt", initial, parse);
  const field = html("textarea", { rows: 2, spellcheck: false, autocapitalize: "off" });
  const message = html("span", { "aria-live": "polite" });

  function render() {
    if (field.value !== setting.value) field.value = setting.value;
    message.textContent = "";
  }

  field.addEventListener("input", () => {
    const isValid = parse(field.value) !== undefined;
    if (isValid) setting.set(field.value);
    render();
    if (!isValid) message.textContent = `At most ${MAX_PROMPT_LENGTH} characters.`;
  });
  setting.watch(render);
  lab.onRestore(render);
  render();
  const element = box("lab-prompt", html("label", {}, "Prompt", field), message);
  return Object.assign(setting, { element });
}

/** @type {(character: string) => string} */
const describeCharacter = (character) =>
  ({ " ": "a space", "\n": "a new line" })[character] ?? `“${character}”`;

/**
 * @param {string} sentence
 * @param {{ knownText: string, unknownCharacter?: string, isMuted: boolean[] }} generation
 * @returns {Verdict}
 */
function addAdvice(sentence, { knownText, unknownCharacter, isMuted }) {
  if (unknownCharacter)
    return ["bad", `${sentence} It skips what is not in its vocabulary, such as “${unknownCharacter}”.`];
  if (!knownText) return ["plain", `${sentence} With no prompt, it starts from a new line.`];
  if (isMuted.every(Boolean))
    return ["bad", `${sentence} With no heads, it sees only the latest character.`];
  return ["plain", sentence];
}
