import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { lockDirectory } from '../src/index.js';
import { temporaryDirectory } from './support/sandbox.js';

async function leaveStaleLock(directory, rewrite) {
  await lockDirectory(directory);
  const [name] = readdirSync(join(directory, 'owner.lock'));
  const claim = join(directory, 'owner.lock', name);
  writeFileSync(claim, rewrite(readFileSync(claim, 'utf8')));
}

it('names the live owner, and lets the next one in after a release', async () => {
  const directory = join(temporaryDirectory(), 'new');
  const lock = await lockDirectory(directory);
  await expect(lockDirectory(directory)).rejects.toThrow(`is in use by process ${process.pid}`);
  await lock.release();
  expect(readdirSync(directory)).toEqual([]);

  await lockDirectory(directory);
  await lock.release();
  await expect(lockDirectory(directory)).rejects.toThrow('is in use');
});

it.each([
  ['whose pid now belongs to another process', (claim) => claim.replace('"started":"', '"started":"earlier')],
  ['cut short by a power cut', () => ''],
])('gives a lock %s to exactly one of many', async (_, rewrite) => {
  const directory = temporaryDirectory();
  await leaveStaleLock(directory, rewrite);
  const results = await Promise.allSettled(Array.from({ length: 20 }, () => lockDirectory(directory)));
  const refusals = results.filter(({ status }) => status === 'rejected').map(({ reason }) => reason.pid);
  expect(refusals).toEqual(Array(19).fill(process.pid));
});

it('does not hold a copy of a locked directory', async () => {
  const [original, copy] = [temporaryDirectory(), temporaryDirectory()];
  await lockDirectory(original);
  cpSync(original, copy, { recursive: true });
  await expect(lockDirectory(copy)).resolves.toBeDefined();
});
