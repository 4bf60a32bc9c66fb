// Type a question, and see its tokens, their contributions to the answer, and their neighbours.

import {
  Lab,
  beside,
  box,
  counted,
  fixed,
  html,
  main,
  numberBetween,
  panel,
  range,
  readouts,
  setText,
  slider,
  statusLine,
  table,
  toggle,
} from "../assets/tfguide/kit.js";
import { indexOfLargest, sum } from "./maths/numbers.js";
import { PADDING_INDEX, TextClassifier, UNKNOWN_INDEX, splitTokens } from "./maths/text.js";
import { percent } from "./ui/probability.js";
import { createTokenList } from "./ui/token-list.js";

/** @import { Mount, Verdict } from "../assets/tfguide/kit.js" */

const DEFAULT_QUESTION = "I think my card was stolen";
const MAX_QUESTION_LENGTH = 500;
const INTENT_COUNT = 4;
const NEIGHBOUR_COUNT = 5;
/** The value of the `token` setting that selects the token with the largest contribution. */
const AUTOMATIC_SELECTION = -1;

/** @type {Verdict} */
const NO_TOKENS = ["bad", "There are no tokens, and the mean of no vectors is 0 ÷ 0. Type a word."];

/** @type {Mount} */
export default function mount(root, { data, signal }) {
  const classifier = new TextClassifier(data);
  const lab = new Lab(root, signal);
  const question = createQuestionField(lab);
  const selection = lab.setting(
    "token",
    AUTOMATIC_SELECTION,
    numberBetween(0, MAX_QUESTION_LENGTH, true),
  );
  question.watch(() => selection.set(AUTOMATIC_SELECTION));
  const padding = slider(lab, { key: "padding", label: "Padding", initial: 0, stops: range(0, 60, 1) });
  const mask = toggle(lab, { key: "mask", label: "Mask", initial: true });

  const tokenList = createTokenList((position) => selection.set(position));
  const neighbourTitle = box("lab-title");
  const neighbourList = html("div", { class: "lab-neighbours" });
  const intentTable = table("The most probable intents", ["Intent", "Probability"]);
  const logitTerms = readouts("Tokens", "+ padding", "+ bias", "= logit");
  const status = statusLine();

  /** @param {number | undefined} tokenIndex */
  function showNeighbours(tokenIndex) {
    const hasToken = tokenIndex !== undefined;
    const neighbours = hasToken ? classifier.findNeighbours(tokenIndex, NEIGHBOUR_COUNT) : [];
    setText(neighbourTitle, `Nearest neighbours${hasToken ? ` of “${data.vocabulary[tokenIndex]}”` : ""}`);
    neighbourList.replaceChildren(
      ...neighbours.map(({ index, similarity }) =>
        html("span", {}, html("b", {}, data.vocabulary[index]), ` ${fixed(similarity, 2)}`),
      ),
    );
  }

  /** @param {ReturnType<TextClassifier["classify"]>} result */
  function showIntents(result) {
    const rows = Array.from({ length: INTENT_COUNT }, (_, rank) => {
      if (!result) return ["none", "none"];
      const intent = result.ranking[rank];
      const probability = result.probabilities[intent];
      const bar = html("div", { class: "lab-intent-bar", style: `--share: ${probability.toFixed(3)}` });
      bar.append(percent(probability));
      return [data.intents[intent], bar];
    });
    intentTable.show(rows);
  }

  lab.draw(() => {
    const tokens = splitTokens(question.value);
    const indices = tokens.map((token) => classifier.getIndex(token));
    const paddedIndices = [...indices, ...Array(padding.value).fill(PADDING_INDEX)];
    const result = classifier.classify(paddedIndices, mask.value);
    const contributions = result?.contributions.slice(0, tokens.length) ?? [];
    const topPosition = indexOfLargest(contributions);
    const position = selection.value in tokens ? selection.value : topPosition;

    const views = tokens.map((text, i) => ({
      text,
      label: indices[i] === UNKNOWN_INDEX ? "[UNK]" : `#${indices[i]}`,
      contribution: contributions[i],
    }));
    tokenList.showTokens(views, position);
    showNeighbours(indices[position]);
    showIntents(result);
    if (!result) {
      logitTerms.show(...Array(4).fill("none"));
      status.say(NO_TOKENS);
      return;
    }

    const paddingContribution = sum(result.contributions.slice(tokens.length));
    const terms = [sum(contributions), paddingContribution, result.bias, result.logit];
    logitTerms.show(...terms.map((term) => fixed(term, 1)));
    const [intent] = result.ranking;
    const answer = `It answers ${data.intents[intent]} (${percent(result.probabilities[intent])}).`;
    if (!mask.value && padding.value > 0) {
      const vectorCount = counted(paddedIndices.length, "vector");
      status.say(["bad", `${answer} The mean is over ${vectorCount}, with ${padding.value} for padding.`]);
    } else {
      const topToken = data.vocabulary[indices[topPosition]];
      status.say(["plain", `${answer} “${topToken}” contributes most.`]);
    }
  });

  lab.layOut(
    { name: "Lab: ask the bank", task: "Type a question, and press any token." },
    question,
    main(
      panel("Tokens: index and contribution", tokenList),
      box("lab-neighbour-panel", neighbourTitle, neighbourList),
    ),
    beside(intentTable, logitTerms),
    box("lab-padding-controls", padding, mask),
    status,
  );
}

/**
 * Creates the text field and its setting. A stored question is rejected if the field cannot hold it.
 * @param {Lab} lab
 */
function createQuestionField(lab) {
  const setting = lab.setting("question", DEFAULT_QUESTION, (text) =>
    text.length <= MAX_QUESTION_LENGTH && !/[\r\n]/.test(text) ? text : undefined,
  );
  const input = html("input", {
    type: "text",
    maxlength: MAX_QUESTION_LENGTH,
    autocomplete: "off",
    spellcheck: false,
  });
  input.value = setting.value;
  input.addEventListener("input", () => setting.set(input.value));
  setting.watch(() => {
    if (input.value !== setting.value) input.value = setting.value;
  });
  const label = `Question (up to ${MAX_QUESTION_LENGTH} characters)`;
  return Object.assign(setting, { element: html("label", { class: "lab-question" }, label, input) });
}
