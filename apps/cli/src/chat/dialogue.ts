import type { Receipt } from '../../../simulator/src/index.js';
import type { Conversation } from './conversation.js';
import { type Choice, choicesOf, formatReply } from './format-reply.js';
import type { Screen } from './screen.js';

/** Telegram lets a bot write to a chat once a second, so a longer silence means that it has finished. */
const QUIET_MS = 1500;

/** Passes lines from the screen to the bot, and its replies back. */
export class Dialogue {
  private choices: Choice[] = [];
  private allAnswered = true;
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly conversation: Conversation,
    private readonly screen: Screen,
    private readonly waitMs: number,
  ) {
    conversation.on('reply', (reply) => {
      const offered = choicesOf(reply);
      if (offered.length > 0) this.choices = offered;
      screen.show(formatReply(reply));
    });
    conversation.on('error', (error) => {
      this.failure = { error };
      screen.close();
    });
  }

  /** Runs until the input ends, and says whether every line got a reply. */
  async run(): Promise<boolean> {
    try {
      this.screen.prompt();
      for await (const line of this.screen.lines) {
        if (this.failure) break;
        this.screen.prompt();
        const text = line.trim();
        if (text !== '') await this.takeTurn(text);
      }
    } finally {
      this.conversation.close();
      this.screen.close();
    }
    if (this.failure) throw this.failure.error;
    return this.allAnswered;
  }

  private async takeTurn(text: string): Promise<void> {
    const { conversation, screen } = this;
    const countBefore = conversation.replyCount;
    const receipt = await this.send(text);
    if (!receipt) return;
    if (receipt.answer?.ok === false) {
      const cause = receipt.answer.error ?? `HTTP ${receipt.answer.status}`;
      this.complain(`Relevo did not accept that (${cause}). Is the bot still in its configuration?`);
    } else if (screen.interactive) {
      void this.awaitReply(countBefore);
    } else if (await this.awaitReply(countBefore)) {
      // A script's next line may press a button that is still on its way.
      while (await conversation.hearsMoreThan(conversation.replyCount, QUIET_MS));
    }
  }

  private async send(text: string): Promise<Receipt | undefined> {
    if (!/^#\d+$/.test(text) || this.choices.length === 0) {
      this.screen.echo(text);
      return this.conversation.say(text);
    }
    const choice = this.choices[Number(text.slice(1)) - 1];
    if (!choice) {
      this.complain(`There is no button ${text}: the last one is #${this.choices.length}.`);
      return undefined;
    }
    this.screen.echo(`[${text} ${choice.label}]`);
    return this.conversation.press(choice.value, choice.messageId);
  }

  private async awaitReply(countBefore: number): Promise<boolean> {
    const answered = await this.conversation.hearsMoreThan(countBefore, this.waitMs);
    if (!answered && !this.conversation.closed) {
      this.complain(
        `No reply in ${this.waitMs / 1000} s. Perhaps no route replies, the bot was removed, or the handler is failing: see "relevo dlq list" and the log of "relevo up".`,
      );
    }
    return answered;
  }

  private complain(message: string): void {
    this.allAnswered = false;
    this.screen.note(message);
  }
}
