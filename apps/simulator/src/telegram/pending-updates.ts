import { givenUp, PENDING_EVENTS_MAX, STOPPED, TOO_MANY_PENDING } from '../core/deliveries.js';
import type { Runtime } from '../core/runtime.js';
import type { WebhookAnswer } from '../core/types.js';
import type { Attempt } from '../http/webhook-client.js';
import { isAllowed, isKnownKind, type UpdateTraits } from './update-kinds.js';

export interface PendingUpdate {
  readonly id: number | undefined;
  /** A repeat or a hand-made update, whose id says nothing about its place in line. */
  readonly outOfSequence: boolean;
  readonly queueKey: string;
  readonly json: string;
  readonly expiresAtMs: number;
  readonly resolve: (answer: WebhookAnswer) => void;
  attempts: number;
  lastAttempt?: Attempt;
}

/** The updates that a bot has not acknowledged, oldest first. The webhook and getUpdates both drain it. */
export class PendingUpdates {
  allowedKinds: readonly string[] = [];
  highestId = 0;
  readonly #runtime: Runtime;
  readonly #updates = new Set<PendingUpdate>();
  readonly #addListeners: ((update: PendingUpdate) => void)[] = [];

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.onStop(() => this.discardAll(STOPPED));
  }

  get count(): number {
    return this.#updates.size;
  }

  onAdd(listener: (update: PendingUpdate) => void): void {
    this.#addListeners.push(listener);
  }

  /** Anything but a list keeps the previous one, and misspelt names are ignored. */
  allow(kinds: unknown): void {
    if (Array.isArray(kinds)) this.allowedKinds = kinds.filter(isKnownKind);
  }

  add({ id, kind, queueKey, lifetimeMs }: UpdateTraits, json: string): Promise<WebhookAnswer> {
    return new Promise((resolve) => {
      if (this.#runtime.stopped) return resolve(givenUp(STOPPED));
      if (!isAllowed(kind, this.allowedKinds)) return resolve(givenUp(`allowed_updates excludes ${kind}`));
      if (this.count >= PENDING_EVENTS_MAX) return resolve(givenUp(TOO_MANY_PENDING));

      const outOfSequence = id === undefined || id <= this.highestId;
      this.highestId = Math.max(this.highestId, id ?? 0);
      const expiresAtMs = this.#runtime.now() + lifetimeMs;
      const update = { id, outOfSequence, queueKey, json, expiresAtMs, resolve, attempts: 0 };
      this.#updates.add(update);
      for (const listener of this.#addListeners) listener(update);
    });
  }

  /** Expiry is noticed here, whenever an update is about to be used. */
  isLive(update: PendingUpdate): boolean {
    if (this.#runtime.now() >= update.expiresAtMs) this.discard(update, 'The update expired');
    return this.#updates.has(update);
  }

  *live(): Generator<PendingUpdate> {
    for (const update of this.#updates) if (this.isLive(update)) yield update;
  }

  settle(update: PendingUpdate, answer: WebhookAnswer): void {
    if (this.#updates.delete(update)) update.resolve(answer);
  }

  discard(update: PendingUpdate, reason: string): void {
    this.settle(update, givenUp(reason, update.attempts, update.lastAttempt));
  }

  discardAll(reason: string): void {
    for (const update of this.#updates) this.discard(update, reason);
  }
}
