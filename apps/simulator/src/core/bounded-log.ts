/** The latest `entriesMax` entries, in one array that stays the same object. */
export class BoundedLog<T> {
  readonly #entries: T[] = [];
  readonly #entriesMax: number;
  readonly #onForget: ((entries: T[]) => void) | undefined;

  constructor(entriesMax: number, onForget?: (entries: T[]) => void) {
    this.#entriesMax = entriesMax;
    this.#onForget = onForget;
  }

  get entries(): readonly T[] {
    this.trim();
    return this.#entries;
  }

  push(entry: T): void {
    this.#entries.push(entry);
    // Trimming moves the whole array, so it waits until there is an eighth too much, or a reader.
    if (this.#entries.length > this.#entriesMax * 1.125) this.trim();
  }

  trim(): void {
    const excess = this.#entries.length - this.#entriesMax;
    if (excess <= 0) return;
    const forgotten = this.#entries.splice(0, excess);
    this.#onForget?.(forgotten);
  }
}
