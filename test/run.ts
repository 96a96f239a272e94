// What `npm test` runs. Given arguments, it is plain Vitest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, getPriority, setPriority, tmpdir } from 'node:os';
import { join } from 'node:path';
import fetchChromium from './console/fetch-chromium.js';
import fetchTools from './deploy/fetch-tools.js';
import { exitOnSignals } from './support/kill-at-exit.js';
import { installServers } from './support/own-infrastructure.js';

const VITEST = join(import.meta.dirname, '../node_modules/vitest/vitest.mjs');

const FAILURE_REPORTER = join(import.meta.dirname, 'support/failure-reporter.ts');

const PRELOAD = `--require ${JSON.stringify(join(import.meta.dirname, 'support/brief-process.cjs'))}`;

/** Counted from our own, since only root may raise a priority. */
const LOWER_PRIORITY = Math.min(getPriority() + 10, constants.priority.PRIORITY_LOW);

// Exiting is what stops an installer, or a Vitest.
exitOnSignals();

/** Resolves to its exit code, or to the signal that ended it. */
async function vitest(args: string[], priority?: number) {
  const env = { ...process.env, NODE_OPTIONS: `${PRELOAD} ${process.env.NODE_OPTIONS ?? ''}` };
  const child = spawn(process.execPath, [VITEST, 'run', ...args], { env, stdio: 'inherit' });
  process.once('exit', () => child.kill());
  if (priority !== undefined) setPriority(child.pid!, priority);
  const [code, signal] = await once(child, 'exit');
  if (code !== 0) process.exitCode = 1;
  return code ?? signal;
}

/** Two runs cannot use apt at once, and a download should not be on a test's time. */
async function installPrograms() {
  await installServers();
  await fetchTools();
  await fetchChromium();
}

/**
 * The timed files leave most of the CPU idle, but cannot wait for it. So they run one at a time, and the others run
 * beside them at a lower priority. One Vitest has a single queue, hence two. The chaos test comes last and alone: beside
 * it, a process of the others got a twentieth of a core, and ran into Relevo's own timeouts.
 */
async function runAll() {
  await installPrograms();
  const reports = mkdtempSync(join(tmpdir(), 'relevo-reports-'));
  process.once('exit', () => rmSync(reports, { recursive: true }));
  const reportingTo = (name: string) => [
    '--reporter=dot',
    `--reporter=${FAILURE_REPORTER}`,
    '--reporter=blob',
    `--outputFile=${reports}/${name}`,
  ];
  const [timed, others] = await Promise.all([
    vitest(['--project=timed', '--project=timed-infra', '--maxWorkers=1', ...reportingTo('timed')]),
    vitest(['--project=!timed*', ...reportingTo('others')], LOWER_PRIORITY),
  ]);
  const chaos = await vitest(['--project=timed-chaos', ...reportingTo('chaos')]);
  await vitest([`--merge-reports=${reports}`]);
  // A run that crashed left no report, and the merged one then looks clean.
  if (process.exitCode)
    console.error(
      `FAILED: the timed files ended with ${timed}, the others with ${others}, and chaos with ${chaos}.`,
    );
}

const args = process.argv.slice(2);
await (args.length > 0 ? vitest(args) : runAll());
