import { expect, it } from 'vitest';
import { runCli } from './support/run-cli.js';
import { scratchDirectory } from './support/scratch.js';
import { startStubApi } from './support/stub-api.js';

it('begins each exported item with its id, wherever the API has it', async () => {
  const bots = [{ channel: 'telegram', id: 'shop', tenant: 'acme', token: { keep: true } }];
  const answer = { version: 1, tenants: [], bots, profiles: [], handlers: [], queues: [] };
  const { url } = await startStubApi(() => [200, answer]);
  const { stdout } = await runCli(['export'], { env: { RELEVO_URL: url, RELEVO_TOKEN: 'token' } });
  expect(stdout).toContain('bots:\n  - id: shop\n    channel: telegram\n');
});

it("writes JSON in which a tenant's ${…} is the same text to the API and to apply", async () => {
  const vars = { a: '${RELEVO_TOKEN}', b: '$${x} \\${y} ${{text}} ${' };
  const answer = {
    version: 1,
    tenants: [{ id: 'acme', vars }],
    bots: [],
    profiles: [],
    handlers: [],
    queues: [],
  };
  const report = { version: 1, changes: [], warnings: [] };
  const { url, requests } = await startStubApi(({ method }) => [200, method === 'GET' ? answer : report]);
  const env = { RELEVO_URL: url, RELEVO_TOKEN: 'token' };
  const { stdout } = await runCli(['export', '--json'], { env });
  expect(JSON.parse(stdout).tenants[0].vars).toEqual(vars);

  const cwd = scratchDirectory({ 'relevo.json': stdout });
  expect(await runCli(['apply', '-f', 'relevo.json'], { env, cwd })).toMatchObject({ code: 0 });
  expect(requests.at(-1).body.tenants[0].vars).toEqual(vars);
});
