import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { releasePorts, reservePort } from '../../../test/support/ports.js';
import { findFreePort, takeIfFree } from '../src/index.js';
import { occupyPort } from './support/sandbox.js';

it('picks distinct ports below the range that outgoing connections use', async () => {
  const ports = await Promise.all(Array.from({ length: 50 }, () => findFreePort()));
  expect(new Set(ports).size).toBe(50);
  expect(Math.max(...ports)).toBeLessThan(32_768);
});

it('keeps a preferred port that is free', async () => {
  const preferred = await reservePort();
  releasePorts();
  expect(await findFreePort(preferred)).toBe(preferred);
});

it('gives another process no port whose server has yet to bind it', async () => {
  const taken = await findFreePort();
  const script = `import('#local-infra').then(({ findFreePort }) => findFreePort(${taken})).then(console.log)`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--eval', script]);
  expect(Number(stdout)).toBeGreaterThanOrEqual(10_100);
  expect(Number(stdout)).not.toBe(taken);
});

it('hands out no port that was taken by its number, though its server has yet to bind it', async () => {
  const chosen = await reservePort();
  releasePorts();
  expect(await takeIfFree(chosen)).toBe(true);
  expect(await findFreePort(chosen)).not.toBe(chosen);
});

it('moves off a preferred port that is busy', async () => {
  const preferred = await reservePort();
  await occupyPort(preferred);
  releasePorts();
  expect(await findFreePort(preferred)).not.toBe(preferred);
});
