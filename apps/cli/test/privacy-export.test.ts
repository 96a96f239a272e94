import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { EXECUTABLE } from './support/run-cli.js';
import { startStubApi } from './support/stub-api.js';

it('ends quietly when the reader of an export has seen enough', async () => {
  const { url } = await startStubApi(() => [200, `${'{"type":"row"}\n'.repeat(100_000)}{"type":"end"}\n`]);
  const child = spawn(process.execPath, [EXECUTABLE, 'privacy', 'export', '--tenant', 'acme', '--all'], {
    env: { RELEVO_URL: url, RELEVO_TOKEN: 'token' },
  });
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
});
