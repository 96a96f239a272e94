import { describe, expect, it } from 'vitest';
import { runCli } from './support/run-cli.js';
import { scratchDirectory } from './support/scratch.js';
import { startStubApi } from './support/stub-api.js';

const ID = '11111111-1111-8111-a111-111111111111';
const AT = '2026-12-25T10:00:00.000Z';

const reportOf = (action) => ({ version: 7, changes: [{ kind: 'bot', id: 'old', action }], warnings: [] });
const key = {
  id: ID,
  tenant_id: 'acme',
  name: 'shop',
  hint: 'rk_1',
  scopes: ['read'],
  created_at: AT,
  expires_at: null,
  revoked_at: null,
};

async function run(line, answer, options = {}) {
  const { url, requests } = await startStubApi(({ method }) => (method === 'DELETE' ? [204] : [200, answer]));
  const env = { RELEVO_URL: url, RELEVO_TOKEN: 'key' };
  const cwd = scratchDirectory({ 'relevo.yaml': 'tenants: [{ id: acme }]' });
  const result = await runCli(line.split(' '), { env, cwd, ...options });
  const changes = requests.filter(
    ({ method, path, query, body }) =>
      method !== 'GET' && !query.dry_run && !body?.dry_run && !path.endsWith('/preview'),
  );
  return { ...result, changes };
}

const answering = (input) => ({ terminal: true, input });

describe('on a terminal', () => {
  it.each([
    ['apply -f relevo.yaml --prune', reportOf('removed'), 'bot  old  removed\n'],
    ['config rollback 3', reportOf('updated'), 'Roll back to version 3?'],
    [`keys revoke ${ID}`, key, 'Revoke the key shop, of acme, for good?'],
    [`dlq discard ${ID}`, {}, 'Discard 1 dead letter for good?'],
    ['dlq discard --all', { matched: 3, done: 0, skipped: [], dry_run: true }, 'Discard 3 dead letters'],
    [
      'broadcasts send --bot b --to 1,2 --text hi',
      { total: 2, duplicates: 0, samples: [] },
      'to 2 recipients',
    ],
    ['privacy erase --tenant acme --all', {}, 'Erase the tenant acme'],
    ['secrets rotate --force', {}, 'unable to open secrets'],
  ])('"%s" says what is at stake, and Enter alone changes nothing', async (line, answer, stake) => {
    const { code, stderr, changes } = await run(line, answer, answering('\n'));
    expect(stderr).toContain(stake);
    expect(stderr).toContain('not confirmed; nothing was changed');
    expect({ code, changes }).toEqual({ code: 1, changes: [] });
  });

  it("discards only what it counted, by going on from the count's cursor", async () => {
    const outcome = { matched: 3, done: 0, skipped: [], dry_run: false };
    const { url, requests } = await startStubApi(({ body }) => [
      200,
      { ...outcome, next_cursor: body.dry_run && body.limit ? '0.4' : null },
    ]);
    const env = { RELEVO_URL: url, RELEVO_TOKEN: 'key' };
    expect(await runCli(['dlq', 'discard', '--all'], { env, ...answering('y\n') })).toMatchObject({
      code: 0,
    });
    expect(requests).toMatchObject([
      { body: { dry_run: true } },
      { body: { dry_run: false, cursor: '0.4' } },
    ]);
  });

  it('makes the change that was agreed to only on the version that was shown', async () => {
    expect(await run('apply -f relevo.yaml --prune', reportOf('removed'), answering('y\n'))).toMatchObject({
      code: 0,
      changes: [{ query: { prune: 'true', if_version: '7' } }],
    });
  });

  it.each([
    ['apply -f relevo.yaml --prune', reportOf('created')],
    ['apply -f relevo.yaml --prune --yes', reportOf('removed')],
  ])('"%s" does not ask when it removes nothing, or has its answer', async (line, answer) => {
    expect(await run(line, answer, answering(''))).toMatchObject({ code: 0, changes: [{}] });
  });
});

it.each(['config rollback 3', `keys revoke ${ID}`])(
  'lets a script run "%s" with no question',
  async (line) => {
    expect(await run(line, reportOf('removed'))).toMatchObject({ code: 0, stderr: '', changes: [{}] });
  },
);
