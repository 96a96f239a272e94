/** How many chats, interaction tokens, nonces or callback queries one bot is sure to remember. */
export const REMEMBERED_KEYS = 200_000;

/**
 * Keeps the `keptKeys` most recently used entries, and at most twice as many.
 * Forgetting a whole generation at once costs nothing per lookup.
 */
export class RecentMap<V> {
  readonly #keptKeys: number;
  #young = new Map<string, V>();
  #old = new Map<string, V>();

  constructor(keptKeys = REMEMBERED_KEYS) {
    this.#keptKeys = keptKeys;
  }

  get(key: string): V | undefined {
    const young = this.#young.get(key);
    if (young !== undefined) return young;
    const old = this.#old.get(key);
    if (old !== undefined) this.set(key, old);
    return old;
  }

  set(key: string, value: V): void {
    this.#young.set(key, value);
    if (this.#young.size < this.#keptKeys) return;
    this.#old = this.#young;
    this.#young = new Map();
  }
}
