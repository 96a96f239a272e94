import { EventEmitter, once } from 'node:events';
import type { Actor, Receipt, SentMessage, SimulatorClient } from '../../../simulator/src/index.js';

const POLL_WAIT_MS = 30_000;

/** One simulated user's chat with one bot. It emits each reply, and an error if the simulator goes away. */
export class Conversation extends EventEmitter<{ reply: [SentMessage]; error: [unknown] }> {
  replyCount = 0;
  private readonly closing = new AbortController();
  private following = false;

  constructor(
    private readonly simulator: SimulatorClient,
    private readonly bot: string,
    private readonly actor: Actor,
  ) {
    super();
    // Someone who types fast has one wait open for each line.
    this.setMaxListeners(0);
  }

  get closed(): boolean {
    return this.closing.signal.aborted;
  }

  async say(text: string): Promise<Receipt> {
    return this.follow(await this.simulator.say(this.bot, { ...this.actor, text }));
  }

  async press(value: string, messageId: string): Promise<Receipt> {
    return this.follow(await this.simulator.press(this.bot, { ...this.actor, value, messageId }));
  }

  /** Whether the bot has sent more than `count` replies, or does so within `waitMs`. */
  async hearsMoreThan(count: number, waitMs: number): Promise<boolean> {
    if (this.replyCount > count) return true;
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), waitMs);
    const signal = AbortSignal.any([patience.signal, this.closing.signal]);
    try {
      await once(this, 'reply', { signal });
      return true;
    } catch {
      return false;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.closing.abort();
  }

  /** The first receipt says which chat this is, and where earlier conversations end. */
  private follow(receipt: Receipt): Receipt {
    if (!this.following) {
      this.following = true;
      this.poll(receipt).catch((error: unknown) => {
        if (this.closed) return;
        this.close();
        this.emit('error', error);
      });
    }
    return receipt;
  }

  private async poll({ chat, cursor }: Receipt): Promise<void> {
    const { signal } = this.closing;
    let after = cursor;
    while (!signal.aborted) {
      const page = await this.simulator.sent(this.bot, { chat, after, waitMs: POLL_WAIT_MS, signal });
      after = page.cursor;
      for (const reply of page.sent) {
        this.replyCount += 1;
        this.emit('reply', reply);
      }
    }
  }
}
