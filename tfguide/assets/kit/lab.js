// A lab: its state, which consists of settings, and its layout.

import { getNavigationType } from "../navigation-type.js";
import { UrlState, createUrl } from "./url-state.js";
import { button } from "./controls.js";
import { box, html } from "./dom.js";
import { frameLoop } from "./loop.js";
import { SavedState } from "./saved-state.js";
import { Setting } from "./settings.js";

/** @import { Part } from "./dom.js" */

const COPY_FEEDBACK_MS = 2000;

export class Lab {
  /** @type {{ key: string, initial: unknown, setting: Setting<any> }[]} */
  #entries = [];
  /** @type {(() => void)[]} */
  #watchers = [];
  /** @type {(() => void)[]} */
  #restoreCallbacks = [];
  #root;
  #prefix;
  #savedState;
  #urlState;

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    this.signal = signal;
    this.#root = root;
    const labIndex = [...document.querySelectorAll(".tfg-lab")].indexOf(root);
    this.#prefix = labIndex > 0 ? `${labIndex + 1}.` : "";
    const getState = () =>
      Object.fromEntries(
        this.#entries.map(({ key, initial, setting: { value } }) => [key, value === initial ? null : `${value}`]),
      );
    this.#savedState = new SavedState(root, this.#prefix + root.id, getState, signal);
    this.#urlState = new UrlState(root, this.#savedState, signal);
  }

  /**
   * Creates a setting whose value comes from the URL or from storage if valid there, and otherwise from `initial`.
   * @template T
   * @param {string} name
   * @param {T} initial a number, a boolean or a string
   * @param {(text: string) => T | undefined} parse returns undefined for invalid text
   */
  setting(name, initial, parse) {
    const key = this.#prefix + name;
    const setting = new Setting(parseText(this.#savedState.readText(key), parse) ?? initial);
    this.#entries.push({ key, initial, setting });
    setting.watch(() => this.#handleChange());
    return setting;
  }

  /**
   * Calls `draw` in the next frame, and in the one after any setting changes.
   * @param {(seconds: number) => boolean | void} draw returns true to request another frame
   * @returns {() => void} a function that requests a frame
   */
  draw(draw) {
    const requestFrame = frameLoop(this.signal, draw);
    this.#watchers.push(requestFrame);
    requestFrame();
    return requestFrame;
  }

  /** @param {() => void} callback called before the defaults are restored */
  onRestore(callback) {
    this.#restoreCallbacks.push(callback);
  }

  /**
   * Renders the heading (`task`, "Copy link" and "Restore defaults"), followed by `parts`.
   * @param {{ name: string, task: string }} heading
   * @param {Part[]} parts
   */
  layOut({ name, task }, ...parts) {
    const restoreButton = button("Restore defaults", () => this.#restoreDefaults(), "lab-link");
    const heading = box(
      "lab-heading",
      box("lab-task", task),
      box("lab-links", this.#createCopyButton(), restoreButton),
    );
    this.#root.append(
      html("div", { class: "lab", role: "group", "aria-label": name }, heading, ...parts),
    );
    this.#urlState.writeUrl();
    // After a reload or Back, keep the restored scroll position.
    const isNewVisit = getNavigationType() === "navigate" && !location.hash && scrollY === 0;
    if (isNewVisit && this.#savedState.hasUrlState) this.#root.scrollIntoView();
  }

  #handleChange() {
    this.#savedState.saveEdit();
    this.#urlState.update();
    for (const watcher of this.#watchers) watcher();
  }

  #restoreDefaults() {
    for (const callback of this.#restoreCallbacks) callback();
    for (const { setting, initial } of this.#entries) setting.set(initial);
    this.#handleChange();
  }

  #createCopyButton() {
    const label = html("span", { "aria-live": "polite" }, "Copy link");
    const copyLink = async () => {
      const url = createUrl(this.#savedState.getLinkParameters());
      url.hash = this.#root.id;
      try {
        await navigator.clipboard.writeText(url.href);
        label.textContent = "Copied";
        setTimeout(() => (label.textContent = "Copy link"), COPY_FEEDBACK_MS);
      } catch {
        prompt("Copy this link:", url.href); // the Clipboard API requires HTTPS
      }
    };
    return button([label], copyLink, "lab-link");
  }
}

/**
 * A parser that throws rejects `text`. Otherwise a stored value could stop the lab on every visit.
 * @template T
 * @param {string | null} text
 * @param {(text: string) => T | undefined} parse
 */
function parseText(text, parse) {
  try {
    return text === null ? undefined : parse(text);
  } catch {
    return undefined;
  }
}
