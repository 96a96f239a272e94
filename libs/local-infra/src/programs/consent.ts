import { createInterface } from 'node:readline/promises';

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Anything but a yes is a no, the end of input included. */
export async function askYesOrNo(question: string, signal?: AbortSignal): Promise<boolean> {
  // Without line editing the terminal stays in its normal mode, where Ctrl-C is still a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  try {
    const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
    const answer = await Promise.race([lines.question(`${question} [y/N] `, { signal }), closed]);
    return /^y(es)?$/i.test(answer.trim());
  } finally {
    lines.close();
  }
}
