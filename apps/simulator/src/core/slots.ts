import { Fifo } from './fifo.js';

/** Runs at most `size` tasks at once, and the others in the order they came. */
export class Slots {
  readonly #waiting = new Fifo<() => void>();
  #size: number;
  #taken = 0;

  constructor(size: number) {
    if (!(size >= 1)) throw new RangeError(`maxConnections must be 1 or more, not ${size}`);
    this.#size = size;
  }

  get size(): number {
    return this.#size;
  }

  resize(size: number): void {
    this.#size = size;
    this.#admit();
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    if (this.#taken < this.#size) this.#taken++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await task();
    } finally {
      this.#taken--;
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#taken < this.#size && this.#waiting.length > 0) {
      this.#taken++;
      this.#waiting.shift()?.();
    }
  }
}
