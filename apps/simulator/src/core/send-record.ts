import type { ApiAnswer } from '../http/exchange.js';
import { BoundedLog } from './bounded-log.js';
import type { Action, Refusal, SentMessage } from './types.js';

/** The answers that Discord holds against the caller's address. */
const INVALID_STATUSES = [401, 403, 429];

export type SentListener = (message: SentMessage) => void;

/** What a platform accepted from one bot, and what it refused. The counts outlive the entries. */
export class SendRecord {
  sequence = 0;
  sentCount = 0;
  refusedCount = 0;
  throttledCount = 0;
  invalidCount = 0;
  readonly sent: BoundedLog<SentMessage>;
  readonly actions: BoundedLog<Action>;
  readonly refused: BoundedLog<Refusal>;
  readonly #sentByChat = new Map<string, SentMessage[]>();
  readonly #listeners = new Set<SentListener>();

  constructor(entriesMax: number) {
    this.sent = new BoundedLog(entriesMax, (messages) => this.#forget(messages));
    this.actions = new BoundedLog(entriesMax);
    this.refused = new BoundedLog(entriesMax);
  }

  accept(send: Omit<SentMessage, 'sequence'>): SentMessage {
    this.sentCount++;
    const message = { ...send, sequence: ++this.sequence };
    const inChat = this.#sentByChat.get(message.chat);
    if (inChat) inChat.push(message);
    else this.#sentByChat.set(message.chat, [message]);
    this.sent.push(message);
    // Outside the request, so that a listener's exception surfaces instead of becoming a 500 for the bot.
    for (const listener of this.#listeners) queueMicrotask(() => listener(message));
    return message;
  }

  addAction(action: Omit<Action, 'sequence'>): void {
    this.actions.push({ sequence: ++this.sequence, ...action });
  }

  /** Records the answer if it is a refusal, and hands it back so that it is not recorded twice. */
  note(answer: ApiAnswer, arrivedAtMs: number, chat?: string): ApiAnswer {
    if (!answer.refusal) return answer;
    this.refusedCount++;
    if (answer.refusal.throttled) this.throttledCount++;
    if (INVALID_STATUSES.includes(answer.status)) this.invalidCount++;
    this.refused.push({ status: answer.status, ...answer.refusal, chat, arrivedAtMs });
    return { ...answer, refusal: undefined };
  }

  sentTo(chat: string): readonly SentMessage[] {
    this.sent.trim();
    return this.#sentByChat.get(chat) ?? [];
  }

  /** The latest message in the chat with a button of this value. */
  offering(chat: string, value: string): SentMessage | undefined {
    return this.sentTo(chat).findLast(({ buttons }) =>
      buttons.some((row) => row.some((button) => button.value === value)),
    );
  }

  onSent(listener: SentListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #forget(messages: SentMessage[]): void {
    const counts = new Map<string, number>();
    for (const { chat } of messages) counts.set(chat, (counts.get(chat) ?? 0) + 1);
    for (const [chat, count] of counts) {
      const inChat = this.#sentByChat.get(chat) ?? [];
      inChat.splice(0, count);
      if (inChat.length === 0) this.#sentByChat.delete(chat);
    }
  }
}
