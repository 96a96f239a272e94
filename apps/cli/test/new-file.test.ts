import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { EXECUTABLE } from './support/run-cli.js';
import { scratchDirectory } from './support/scratch.js';
import { startStubApi } from './support/stub-api.js';

it('leaves no part of an export behind at Ctrl-C', async () => {
  const { url, requests } = await startStubApi((_, response) => void response.write('{"type":"export"}\n'));
  const cwd = scratchDirectory();
  const args = 'privacy export --tenant acme --all -o acme.jsonl'.split(' ');
  const child = spawn(process.execPath, [EXECUTABLE, ...args], {
    cwd,
    env: { RELEVO_URL: url, RELEVO_TOKEN: 'key' },
  });
  await expect.poll(() => requests).toHaveLength(1);
  expect(readdirSync(cwd)).toEqual([`acme.jsonl.${child.pid}.partial`]);

  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(readdirSync(cwd)).toEqual([]);
});
