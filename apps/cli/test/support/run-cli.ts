import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { scratchDirectory } from './scratch.js';

export const EXECUTABLE = fileURLToPath(new URL('../../../../bin/relevo.js', import.meta.url));

/** Makes the pipes of a question pass for a terminal, as Node cannot open a real one. */
const AS_TERMINAL = '--import=data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true';

/** Runs the built executable, with only the given environment and Node's own options. */
export async function runCli(
  args,
  { env = {}, input = '', cwd = scratchDirectory(), terminal = false } = {},
) {
  const child = spawn(process.execPath, [...(terminal ? [AS_TERMINAL] : []), EXECUTABLE, ...args], {
    env: { NODE_OPTIONS: process.env.NODE_OPTIONS, ...env },
    cwd,
  });
  // A command that reads no input may be gone before it is written.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr };
}
