import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { printable } from '../terminal.js';

const PROMPT = 'you> ';

/** The terminal, or the pipes in its place. Notes go to standard error, so a pipe gets only the dialogue. */
export class Screen {
  readonly interactive = process.stdin.isTTY && process.stdout.isTTY;
  readonly lines: AsyncIterable<string>;
  private readonly readline: Interface;
  private closed = false;

  constructor() {
    const output = this.interactive ? process.stdout : undefined;
    this.readline = createInterface({ input: process.stdin, output, prompt: PROMPT, crlfDelay: Infinity });
    this.readline.once('close', () => (this.closed = true));
    // Taken at once, or lines that arrive before the first read would be lost.
    this.lines = this.readline[Symbol.asyncIterator]();
  }

  prompt(): void {
    if (this.interactive && !this.closed) this.readline.prompt(true);
  }

  /** Shows what a pipe said. A terminal has shown it already. */
  echo(text: string): void {
    if (!this.interactive) console.log(PROMPT + printable(text));
  }

  show(text: string): void {
    this.abovePrompt(() => console.log(text));
  }

  note(text: string): void {
    this.abovePrompt(() => console.error(printable(text)));
  }

  close(): void {
    this.readline.close();
    this.abovePrompt(() => undefined);
  }

  /** Keeps what the user is halfway through typing. */
  private abovePrompt(write: () => void): void {
    if (this.interactive) {
      cursorTo(process.stdout, 0);
      clearLine(process.stdout, 0);
    }
    write();
    this.prompt();
  }
}
