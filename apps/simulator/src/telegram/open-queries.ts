import { RecentMap } from '../core/recent-map.js';
import { isJsonObject, type JsonObject } from '../http/exchange.js';
import { asText } from './parameters.js';

/** A button's deadline is undocumented, so it gets the lifetime of its update. */
const DEADLINES_MS = { callback_query: 150_000, pre_checkout_query: 10_000, shipping_query: 10_000 };

/** Each query takes one answer, in time. */
export class OpenQueries {
  readonly #dueAtMs = new RecentMap<number>();
  readonly #deadlineMs: number | undefined;

  constructor(deadlineMs: number | undefined) {
    this.#deadlineMs = deadlineMs;
  }

  open(update: JsonObject, nowMs: number): void {
    for (const [kind, deadlineMs] of Object.entries(DEADLINES_MS)) {
      const query = update[kind];
      const key = isJsonObject(query) && `${kind} ${asText(query.id)}`;
      if (key && this.#dueAtMs.get(key) === undefined)
        this.#dueAtMs.set(key, nowMs + (this.#deadlineMs ?? deadlineMs));
    }
  }

  close(kind: keyof typeof DEADLINES_MS, id: string, nowMs: number): boolean {
    const isOpen = nowMs < (this.#dueAtMs.get(`${kind} ${id}`) ?? -Infinity);
    if (isOpen) this.#dueAtMs.set(`${kind} ${id}`, -Infinity);
    return isOpen;
  }
}
