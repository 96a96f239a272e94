import type { ApiAnswer, ApiRequest } from '../http/exchange.js';
import { failure } from './answers.js';
import type { PendingUpdate, PendingUpdates } from './pending-updates.js';

/** An offset further than this beyond the newest update is taken for a mistake. */
const OFFSET_LEAD_MAX = 10;

/** Hands pending updates to getUpdates. A bot has at most one request waiting. */
export class LongPoll {
  readonly #pending: PendingUpdates;
  #waiting: { limit: number; finish(answer: ApiAnswer): void } | undefined;

  constructor(pending: PendingUpdates) {
    this.#pending = pending;
    // A microtask later, so that updates made in one go leave in one batch.
    pending.onAdd(() => this.#waiting && queueMicrotask(() => this.#answerWaiting()));
  }

  confirm(offset: number): void {
    if (offset < 0) {
      const forgotten = [...this.#pending.live()].slice(0, offset);
      for (const update of forgotten) this.#pending.discard(update, 'Skipped by a negative offset');
    } else if (offset > 0 && offset <= this.#pending.highestId + OFFSET_LEAD_MAX) {
      for (const update of this.#pending.live()) {
        // An update out of sequence is there to be seen, so it is confirmed only after it was handed out.
        const isConfirmed = update.outOfSequence ? update.attempts > 0 : (update.id ?? 0) < offset;
        if (isConfirmed) this.#settle(update);
        else if (update.attempts === 0) break;
      }
    }
  }

  next(limit: number, timeoutMs: number, request: ApiRequest): ApiAnswer | Promise<ApiAnswer> {
    this.terminate('other getUpdates request; make sure that only one bot instance is running');
    const batch = this.#take(limit);
    if (batch.length > 0 || timeoutMs === 0) return toAnswer(batch);

    return new Promise((resolve) => {
      const finish = (answer: ApiAnswer): void => {
        clearTimeout(timer);
        if (this.#waiting?.finish === finish) this.#waiting = undefined;
        resolve(answer);
      };
      const timer = setTimeout(finish, timeoutMs, toAnswer([]));
      request.onClose(() => finish(toAnswer([])));
      this.#waiting = { limit, finish };
    });
  }

  terminate(cause: string): void {
    this.#waiting?.finish(failure(409, `terminated by ${cause}`));
  }

  #settle(update: PendingUpdate): void {
    if (update.attempts === 0) this.#pending.discard(update, 'Skipped by an offset');
    else this.#pending.settle(update, { ok: true, status: 200, body: '', attempts: update.attempts });
  }

  #answerWaiting(): void {
    this.#waiting?.finish(toAnswer(this.#take(this.#waiting.limit)));
  }

  #take(limit: number): string[] {
    const batch: string[] = [];
    for (const update of this.#pending.live()) {
      update.attempts++;
      if (batch.push(update.json) === limit) break;
    }
    return batch;
  }
}

function toAnswer(updatesJson: string[]): ApiAnswer {
  const body = `{"ok":true,"result":[${updatesJson.join(',')}]}`;
  return { status: 200, body, headers: { 'content-type': 'application/json' } };
}
