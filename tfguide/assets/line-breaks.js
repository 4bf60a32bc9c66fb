// Prevents line breaks after a hyphen or a space within short tokens such as `--hint` or (28, 28).

const MAX_TOKEN_LENGTH = 24; // fits one line on a phone, even in a list within a quiz
const DIMENSION = String.raw`(?:[-−]?\d[\d.]*|None|\w)`;
const SHAPE = String.raw`[(\[]${DIMENSION}(?:,\s${DIMENSION})+,?[)\]]`;
const OPTION = String.raw`(?<![\w-])--?[a-zA-Z][\w-]*`;
const TOKEN_PATTERN = new RegExp(`${SHAPE}|${OPTION}`, "g");
const SKIP_SELECTOR = "pre, math, svg, script, style, textarea, select, .tfg-lab, .tfg-plot, .tfg-rich, .tfg-whole";

/** @param {Element} article */
export function preventLineBreaks(article) {
  for (const code of article.querySelectorAll("code")) {
    if ((code.textContent ?? "").length <= MAX_TOKEN_LENGTH && !code.closest(SKIP_SELECTOR))
      code.classList.add("tfg-whole");
  }
  for (const textNode of findTextNodes(article)) wrapTokens(textNode);

  // With a large font or a narrow container, allow a break rather than horizontal overflow.
  const rightEdge = article.getBoundingClientRect().right;
  const tokens = [...article.querySelectorAll(".tfg-whole:not(table *)")];
  const overflowing = tokens.filter((token) => token.getBoundingClientRect().right > rightEdge + 1);
  for (const token of overflowing) token.classList.remove("tfg-whole");
}

/** @param {Element} article */
function findTextNodes(article) {
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes.filter((node) => node.data.search(TOKEN_PATTERN) >= 0 && !node.parentElement?.closest(SKIP_SELECTOR));
}

/** @param {Text} textNode */
function wrapTokens(textNode) {
  for (const { 0: token, index } of [...textNode.data.matchAll(TOKEN_PATTERN)].reverse()) {
    if (token.length > MAX_TOKEN_LENGTH) continue;
    const range = new Range();
    range.setStart(textNode, index);
    range.setEnd(textNode, index + token.length);
    range.surroundContents(Object.assign(document.createElement("span"), { className: "tfg-whole" }));
  }
}
