// The values that make up a lab's state.

/**
 * An observable value: `set` calls the watchers when it changes.
 * @template T
 */
export class Setting {
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.value) return;
    this.value = value;
    for (const watcher of this.#watchers) watcher();
  }

  /** @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
  }
}

/**
 * A parser for numbers from `low` to `high`.
 * @type {(low: number, high: number, whole?: boolean) => (text: string) => number | undefined}
 */
export const numberBetween = (low, high, whole) => (text) => {
  const value = text.trim() ? Number(text) : NaN;
  return value >= low && value <= high && (!whole || Number.isInteger(value)) ? value : undefined;
};
