import { spawn, type SpawnOptions } from 'node:child_process';

export type Environment = Readonly<Record<string, string | undefined>>;

const DEFAULT_TIMEOUT_MS = 60_000;
const LINES_SHOWN = 20;

/** Runs a short command and returns what it printed. A failure carries that output. */
export function run(program: string, args: readonly string[], options: SpawnOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      stdio: ['ignore', 'pipe', 'pipe'],
      // Ctrl-C must not cut short a command that is part of stopping.
      detached: true,
      timeout: DEFAULT_TIMEOUT_MS,
      ...options,
    });
    let stdout = '';
    let stderr = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (stdout += text));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    child.on('error', reject);
    child.on('close', (code, signal) => {
      if (code === 0) return resolve(stdout);
      const output = lastLines(`${stdout}\n${stderr}`);
      reject(new Error(`${program} ${describeExit(code, signal)}${output && `:\n${output}`}`));
    });
  });
}

/** For a question whose answer may be no: undefined when the command fails. */
export async function tryRun(
  program: string,
  args: readonly string[],
  options: SpawnOptions,
): Promise<string | undefined> {
  try {
    return await run(program, args, options);
  } catch {
    options.signal?.throwIfAborted();
    return undefined;
  }
}

export function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  return signal ? `was ended by ${signal}` : `exited with status ${code}`;
}

export function lastLines(text: string): string {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .slice(-LINES_SHOWN)
    .map((line) => `  ${line}`)
    .join('\n');
}
