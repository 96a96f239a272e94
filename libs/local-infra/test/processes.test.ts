import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startChild, stopLeftOverChild } from '../src/processes/child.js';
import { LogFile } from '../src/processes/log-file.js';
import { isAlive, readFromPs } from '../src/processes/process-table.js';
import { descendantsOf, temporaryDirectory } from './support/sandbox.js';

// Like Postgres, it has a child in a session of its own.
const FAMILY = `
  require('child_process').spawn('/bin/sleep', ['600'], { detached: true });
  process.on('SIGTERM', () => process.env.STUBBORN || process.exit());
  console.log('ready');`;

async function startFamily(env = {}) {
  const directory = temporaryDirectory();
  const recordFile = join(directory, 'family.process');
  const log = new LogFile(join(directory, 'log'));
  const child = startChild({
    program: process.execPath,
    args: ['-e', FAMILY],
    env,
    cwd: '/',
    log,
    recordFile,
  });
  onTestFinished(() => child.kill());
  await expect.poll(() => log.tail()).toContain('ready');
  return { child, recordFile, members: descendantsOf(process.pid) };
}

it('kills what will not stop, with the children that left its process group', async () => {
  const { child, members } = await startFamily({ STUBBORN: '1' });
  expect(members).toHaveLength(2);
  await child.stop(50);
  expect(members.filter(isAlive)).toEqual([]);
  expect((await child.exited).description).toBe('was ended by SIGKILL');
});

it('stops a frozen left-over cleanly', async () => {
  const { child, recordFile, members } = await startFamily();
  await child.freeze();
  await stopLeftOverChild(recordFile);
  expect((await child.exited).succeeded).toBe(true);
  expect(members.filter(isAlive)).toEqual([]);
});

it('spares a process that a copied record or a reused pid points at', async () => {
  const { recordFile, members } = await startFamily();
  const copy = join(temporaryDirectory(), 'family.process');
  cpSync(recordFile, copy);
  await stopLeftOverChild(copy);
  writeFileSync(recordFile, readFileSync(recordFile, 'utf8').replace('"started":"', '"started":"earlier'));
  await stopLeftOverChild(recordFile);
  expect(members.filter(isAlive)).toHaveLength(2);
});

it.skipIf(!existsSync('/bin/ps'))('reads ps, for systems with no /proc', () => {
  const [entry] = readFromPs(['-p', String(process.pid)]);
  expect(entry).toMatchObject({ pid: process.pid, parentPid: process.ppid });
  expect(Date.parse(`${entry.started} UTC`)).toBeCloseTo(Date.now() - process.uptime() * 1000, -5);
});
