import { expect, it } from 'vitest';
import { runCli } from './support/run-cli.js';
import { scratchDirectory } from './support/scratch.js';
import { startStubApi } from './support/stub-api.js';

const FILE = `tenants:
  - id: acme
    routes:
      - reply: { text: one }
      - reply: { text: two }
bots:
  - { id: b, channel: telegram, mode: polling, token: \${TOKEN},
      tenant: acme }
`;

async function apply(args, answer, content = FILE) {
  const { url, requests } = await startStubApi(() => answer);
  const env = { RELEVO_URL: url, RELEVO_TOKEN: 'key', TOKEN: '123:hunter2' };
  const cwd = scratchDirectory({ 'relevo.yaml': content });
  return { requests, ...(await runCli(['apply', ...args], { env, cwd, input: content })) };
}

it('sends the file, and prints the changes and the warnings', async () => {
  const changes = [{ kind: 'tenant', id: 'acme', action: 'created' }];
  const warnings = [{ path: ['tenants', 0, 'routes', 1], message: 'is hidden by route 0' }];
  const run = await apply(['-f', 'relevo.yaml'], [200, { version: 4, changes, warnings }]);
  expect(run).toMatchObject({
    code: 0,
    stdout: 'tenant  acme  created\nApplied: the configuration is at version 4.\n',
    stderr: 'relevo.yaml:5:9: tenants[0].routes[1]: warning: is hidden by route 0\n',
  });
  expect(run.requests).toMatchObject([
    { method: 'POST', path: '/v1/config', body: { bots: [{ token: '123:hunter2' }] } },
  ]);
  expect(run.requests[0].query).toEqual({});
});

it('reads standard input, and prunes when asked', async () => {
  const run = await apply(['-f', '-', '--prune'], [200, { version: 4, changes: [], warnings: [] }]);
  expect(run).toMatchObject({
    code: 0,
    requests: [{ query: { prune: 'true' }, body: { tenants: [{ id: 'acme' }] } }],
  });
});

it("places the server's errors in the file, without secrets", async () => {
  const errors = [
    { path: ['bots', 0, 'tenant'], message: 'no tenant "acme"' },
    { path: ['bots', 0], message: '123:hunter2 is in use' },
  ];
  const run = await apply(['-f', 'relevo.yaml'], [400, { title: 'Bad Request', errors }]);
  expect(run.code).toBe(1);
  expect(run.stderr.split('\n')).toEqual([
    'error: relevo.yaml has 2 errors; nothing was changed',
    'relevo.yaml:7:5: bots[0]: [hidden] is in use',
    'relevo.yaml:8:7: bots[0].tenant: no tenant "acme"',
    '',
  ]);
});

it('sends nothing when the file is wrong', async () => {
  const run = await apply(['-f', '-'], [500], 'tenant: []');
  expect(run).toMatchObject({ code: 1, requests: [], stdout: '' });
  expect(run.stderr).toContain('<stdin>:1:1: tenant: unknown key "tenant"; did you mean "tenants"?');
});
