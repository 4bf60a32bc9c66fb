// Layout containers and display components.

import { box, html, setText } from "./dom.js";

/** @typedef {(...parts: import("./dom.js").Part[]) => HTMLElement} Container */

/** The primary visualisation. @type {Container} */
export const main = (...parts) => box("lab-main", ...parts);

/** Next to `main` on a wide screen, and in source order on a narrow one. @type {Container} */
export const beside = (...parts) => box("lab-beside", ...parts);

/** Next to `main` on a wide screen, and after the controls on a narrow one. @type {Container} */
export const side = (...parts) => box("lab-beside lab-side", ...parts);

/** Stays visible on a narrow screen while the controls scroll beneath it. @type {Container} */
export const watched = (...parts) => box("lab-watched", ...parts);

/** @type {(title: string, ...content: import("./dom.js").Part[]) => HTMLElement} */
export const panel = (title, ...content) => box("lab-panel", box("lab-title", title), ...content);

/** @typedef {[tone: "plain" | "good" | "bad", sentence: string]} Verdict */

/** A status message in a live region, which screen readers announce when it changes. */
export function statusLine() {
  const element = html("div", { class: "lab-status", role: "status" });
  /** @param {Verdict} verdict */
  function say([tone, sentence]) {
    element.dataset.tone = tone;
    setText(element, sentence);
  }
  return { element, say };
}

/**
 * A row of labelled values.
 * @param {string[]} labels
 */
export function readouts(...labels) {
  const values = labels.map(() => box("lab-value"));
  const element = box(
    "lab-readouts",
    ...labels.map((label, i) => box("lab-readout", box("lab-label", label), values[i])),
  );
  /** @param {string[]} texts */
  const show = (...texts) => texts.forEach((text, i) => setText(values[i], text));
  return { element, show };
}

/**
 * A table whose first column contains the row headers.
 * @param {string} name
 * @param {(Node | string)[]} headings
 */
export function table(name, headings) {
  const body = html("tbody");
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const element = html(
    "table",
    { class: "lab-table", "aria-label": name },
    html("thead", {}, head),
    body,
  );
  /** @param {(Node | string)[][]} rows */
  function show(rows) {
    body.replaceChildren(
      ...rows.map(([first, ...rest]) =>
        html(
          "tr",
          {},
          html("th", { scope: "row" }, first),
          ...rest.map((cell) => html("td", {}, cell)),
        ),
      ),
    );
  }
  return { element, show };
}
