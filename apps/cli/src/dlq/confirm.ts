import { createInterface } from 'node:readline';

export function canConfirm(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Anything but a yes, Ctrl-C and Ctrl-D included, is a no. */
export async function confirm(question: string): Promise<boolean> {
  const lines = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: `${question} [y/N] `,
  });
  lines.prompt();
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim());
    return false;
  } finally {
    lines.close();
  }
}
