/** A queue whose `shift` stays cheap at any length, which an array's does not. */
export class Fifo<T> {
  #incoming: T[] = [];
  #outgoing: T[] = [];

  push(item: T): void {
    this.#incoming.push(item);
  }

  peek(): T | undefined {
    return this.#outgoing.at(-1) ?? this.#incoming[0];
  }

  shift(): T | undefined {
    if (this.#outgoing.length === 0) {
      [this.#outgoing, this.#incoming] = [this.#incoming.reverse(), this.#outgoing];
    }
    return this.#outgoing.pop();
  }

  get length(): number {
    return this.#incoming.length + this.#outgoing.length;
  }
}
