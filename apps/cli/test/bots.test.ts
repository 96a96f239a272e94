import { expect, it } from 'vitest';
import { runCli } from './support/run-cli.js';
import { startStubApi } from './support/stub-api.js';

async function resume(answer, ...args) {
  const { url, requests } = await startStubApi(() => answer);
  const env = { RELEVO_URL: url, RELEVO_TOKEN: 'token' };
  return { ...(await runCli(['bots', 'resume', ...args], { env })), requests };
}

it('asks for a bot to be resumed', async () => {
  const { code, stdout, requests } = await resume([204, ''], 'shop', '--json');
  expect(requests).toMatchObject([{ method: 'POST', path: '/v1/bots/shop/resume' }]);
  expect([code, JSON.parse(stdout)]).toEqual([0, { id: 'shop', requested: true }]);
});

it("passes on a refusal to resume, and sends nothing for what is no bot's id", async () => {
  const refusal = [403, { detail: 'only the operator may resume a shared bot' }];
  const [refused, mistyped] = await Promise.all([resume(refusal, 'shop'), resume(refusal, '../keys')]);
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('shared bot') });
  expect(mistyped).toMatchObject({ code: 2, requests: [] });
});

async function check(...args) {
  const { url } = await startStubApi(({ path }) => {
    const data = [
      { id: 'clubs', channel: 'discord', shared: true },
      { id: 'own', channel: 'telegram' },
    ];
    if (path === '/v1/bots') return [200, { data, next_cursor: null }];
    return path.includes('own')
      ? [200, { bot_id: 'own', channel: 'telegram', status: 'ok', findings: [] }]
      : [403, { detail: 'only the operator may check a shared bot' }];
  });
  const run = await runCli(['bots', 'check', '--json', ...args], {
    env: { RELEVO_URL: url, RELEVO_TOKEN: 'key' },
  });
  return { ...run, verdicts: JSON.parse(run.stdout).data.map(({ bot_id, status }) => `${bot_id} ${status}`) };
}

it("checks a tenant's own bots although it is also on a shared one", async () => {
  const [listed, named] = await Promise.all([check(), check('clubs', 'own')]);
  expect(listed).toMatchObject({
    code: 0,
    verdicts: ['own ok'],
    stderr: expect.stringContaining('1 shared bot'),
  });
  expect(named).toMatchObject({ code: 1, verdicts: ['clubs problem', 'own ok'] });
});
