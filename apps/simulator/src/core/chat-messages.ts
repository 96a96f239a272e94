import { RecentMap } from './recent-map.js';

const REMEMBERED_MESSAGES = 50_000;

/** The latest messages, users' and the bot's, that can still be quoted, edited or deleted. */
export class ChatMessages<Message> {
  readonly #messages = new RecentMap<Message | null>(REMEMBERED_MESSAGES);
  readonly #placeOf: (message: Message) => [chat: string, id: string];

  constructor(placeOf: (message: Message) => [chat: string, id: string]) {
    this.#placeOf = placeOf;
  }

  get(chat: string, id: string): Message | undefined {
    return this.#messages.get(`${chat} ${id}`) ?? undefined;
  }

  put<Given extends Message>(message: Given): Given {
    this.#messages.set(this.#placeOf(message).join(' '), message);
    return message;
  }

  delete(chat: string, id: string): void {
    this.#messages.set(`${chat} ${id}`, null);
  }
}
