// Highlights Python as it is typed, with the classes of Pygments, which the theme colours.
import { createElement } from "./dom.js";

const KEYWORDS =
  "False None True and as assert async await break class continue def del elif else except finally for from " +
  "global if import in is lambda nonlocal not or pass raise return try while with yield";
const BUILTINS = "abs bool dict enumerate float int len list max min print range round set sorted str sum tuple zip";
const toAlternatives = (/** @type {string} */ words) => `\\b(?:${words.replaceAll(" ", "|")})\\b`;
const TOKEN_PATTERN = new RegExp(
  Object.entries({
    c1: "#.*",
    s: String.raw`(?:\b[rbftRBFT]{1,2})?(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)`,
    k: toAlternatives(KEYWORDS),
    nb: `(?<!\\.)${toAlternatives(BUILTINS)}`,
    nf: String.raw`(?<=\b(?:def|class) )\w+`,
    m: String.raw`\b\d[\d_.]*(?:e[-+]?\d+)?`,
  })
    .map(([name, pattern]) => `(?<${name}>${pattern})`)
    .join("|"),
  "g",
);

/** Returns one element for each line of `code`. @param {string} code */
export function highlightLines(code) {
  const lines = [createElement("div")];
  /** @type {(text: string, className?: string) => void} */
  function appendText(text, className) {
    text.split("\n").forEach((piece, index) => {
      if (index) lines.push(createElement("div"));
      lines.at(-1)?.append(className ? createElement("span", { className }, piece) : piece);
    });
  }
  let position = 0;
  for (const match of code.matchAll(TOKEN_PATTERN)) {
    appendText(code.slice(position, match.index));
    appendText(match[0], Object.keys(match.groups ?? {}).find((name) => match.groups?.[name]));
    position = match.index + match[0].length;
  }
  appendText(code.slice(position));
  return lines;
}
