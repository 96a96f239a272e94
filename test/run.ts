// What `npm test` runs. Given arguments, it is plain Vitest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, setPriority, tmpdir } from 'node:os';
import { join } from 'node:path';
import fetchChromium from './console/fetch-chromium.js';
import fetchTools from './deploy/fetch-tools.js';
import { installServers } from './support/own-infrastructure.js';

const VITEST = join(import.meta.dirname, '../node_modules/vitest/vitest.mjs');

/** Resolves to whether it passed. */
async function vitest(args: string[], priority?: number) {
  const child = spawn(process.execPath, [VITEST, 'run', ...args], { stdio: 'inherit' });
  if (priority !== undefined) setPriority(child.pid!, priority);
  const stop = () => child.kill();
  process.on('SIGTERM', stop).on('SIGINT', stop);
  const [code] = await once(child, 'exit');
  process.off('SIGTERM', stop).off('SIGINT', stop);
  if (child.killed) process.exit(130);
  return code === 0;
}

/** Two runs cannot use apt at once, and a download should not be on a test's time. */
async function installPrograms() {
  await installServers();
  await fetchTools();
  await fetchChromium();
}

/**
 * The timed files leave most of the CPU idle, but cannot wait for it. So they run one at a time, and the others run
 * beside them at a lower priority. One Vitest has a single queue, hence two.
 */
async function runAll() {
  await installPrograms();
  const reports = mkdtempSync(join(tmpdir(), 'relevo-reports-'));
  process.once('exit', () => rmSync(reports, { recursive: true }));
  const reportingTo = (name: string) => [
    '--reporter=dot',
    '--reporter=blob',
    `--outputFile=${reports}/${name}`,
  ];
  const verdicts = await Promise.all([
    vitest(['--project=timed*', '--maxWorkers=1', ...reportingTo('timed')]),
    vitest(['--project=!timed*', ...reportingTo('others')], constants.priority.PRIORITY_BELOW_NORMAL),
  ]);
  return (await vitest([`--merge-reports=${reports}`])) && verdicts.every(Boolean);
}

const args = process.argv.slice(2);
process.exitCode = (await (args.length > 0 ? vitest(args) : runAll())) ? 0 : 1;
