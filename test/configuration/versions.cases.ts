import { describe, expect, it } from 'vitest';
import { credentialsOf, range } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { api, applyFile, context, statusOf, user } from './shared.js';

const cli = (...args: (string | number)[]) => context.relevo.cli(args.map(String));
const saying = (id: string, text: string) => ({ id, routes: [{ reply: { text } }] });
const textOf = async (id: string) => (await api('GET', `/v1/tenants/${id}`)).body.routes[0].reply.text;

describe('versions', () => {
  it('are listed with who made them, shown, exported and rolled back', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const { version } = await relevo.apply({ tenants: [saying(bot.name, 'good')] });
    const key = await relevo.keyFor(bot.name, ['manage']);
    await key.api('PUT', `/v1/tenants/${bot.name}`, saying(bot.name, 'bad'));
    await relevo.apply({ tenants: [{ id: 'afterthought' }] });

    expect((await cli('config', 'versions', '--limit', 2)).stdout.trim().split('\n')).toEqual([
      expect.stringMatching(/^VERSION/),
      expect.stringMatching(`^${version + 2} .* operator +tenant afterthought created`),
      expect.stringMatching(`^${version + 1} .* key ${key.id} +tenant ${bot.name} updated`),
    ]);
    expect((await cli('config', 'versions', version + 1)).stdout).toContain(
      '~ routes[0].reply.text: "good" -> "bad"',
    );
    expect((await cli('export', '--tenant', bot.name, '--at', version)).stdout).toContain('text: good');

    expect((await cli('config', 'rollback', version, '--dry-run')).stdout).toContain('"bad" -> "good"');
    expect(await textOf(bot.name)).toBe('bad');
    expect((await cli('config', 'rollback', version)).stdout).toContain(`is at version ${version + 3}.`);
    await relevo.inForce(version + 3);
    expect(await ask(bot, { user, text: 'hi' })).toBe('good');
    expect(await statusOf('/v1/tenants/afterthought')).toBe(404);
    expect((await api('GET', `/v1/config/versions/${version + 3}`)).body.rollback).toBe(true);
    expect(await cli('config', 'rollback', version + 9)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`there is no version ${version + 9}; those kept are 0 to`),
    });
  });

  it('bring back a removed bot with its token', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const { version } = await relevo.apply({});
    await api('DELETE', `/v1/bots/${bot.name}`);
    await relevo.inForce((await api('POST', `/v1/config/versions/${version}/rollback`)).body.version);
    expect(await ask(bot, { user, text: 'again' })).toBe('echo again');
  });

  it("give a bot that comes back its own token, though another tenant's bot has had its id since", async () => {
    const { relevo } = context;
    const [bot, other] = [await relevo.addBot('telegram'), relevo.simulate('telegram')];
    const { version } = await relevo.apply({});
    await api('DELETE', `/v1/bots/${bot.name}`);
    await relevo.apply({
      tenants: [{ id: other.name }],
      bots: [{ ...credentialsOf(other), id: bot.name, tenant: other.name }],
    });
    await relevo.inForce((await api('POST', `/v1/config/versions/${version}/rollback`)).body.version);
    expect(await ask(bot, { user, text: 'again' })).toBe('echo again');
  });

  it("keep today's secrets and suspension in a rollback, unless asked for the old secrets", async () => {
    const { relevo } = context;
    const tenant = (word: string) => ({ tenants: [{ ...saying('rotated', word), secrets: { key: word } }] });
    const { version } = await relevo.apply(tenant('old'));
    await relevo.apply(tenant('new'));
    await api('POST', '/v1/tenants/rotated/suspend');
    const rollBack = async (...flags: string[]) => {
      await cli('config', 'rollback', version, ...flags);
      const { suspended, routes } = (await api('GET', '/v1/tenants/rotated')).body;
      const secret = (await api('GET', '/v1/tenants/rotated/secrets/key')).body.value;
      return { text: routes[0].reply.text, secret, suspended };
    };
    expect(await rollBack()).toEqual({ text: 'old', secret: 'new', suspended: true });
    expect(await rollBack('--restore-secrets')).toEqual({ text: 'old', secret: 'old', suspended: true });
  });

  it('are counted apart for a key, whose rollback touches no other tenant', async () => {
    const { relevo } = context;
    for (const text of ['one', 'two'])
      for (const id of ['mine', 'theirs']) await relevo.apply({ tenants: [saying(id, text)] });
    const key = await relevo.keyFor('mine', ['manage']);
    expect((await key.api('GET', '/v1/config/versions')).body.data).toMatchObject([
      { version: 2, changes: [{ id: 'mine', action: 'updated' }] },
      { version: 1, changes: [{ id: 'mine', action: 'created' }] },
    ]);
    expect((await key.api('POST', '/v1/config/versions/1/rollback')).body.version).toBe(3);
    expect([await textOf('mine'), await textOf('theirs')]).toEqual(['one', 'two']);
  });

  it('and audit entries are made by every way of editing', async () => {
    const { version } = await context.relevo.apply({ tenants: [saying('audited', 'one')] });
    await api('PUT', '/v1/tenants/audited', saying('audited', 'two'));
    await api('PUT', '/v1/tenants/audited/secrets/stripe', { value: 'sk_audited' });
    await api('POST', '/v1/tenants/audited/suspend');
    await api('POST', `/v1/config/versions/${version}/rollback`);
    await api('DELETE', '/v1/tenants/audited');

    expect((await api('GET', '/v1/config')).body.version).toBe(version + 5);
    const entries = (await api('GET', '/v1/audit?tenant_id=audited')).body.data.toReversed();
    expect(entries.map(({ action }) => action)).toEqual([
      'tenant.created',
      'tenant.updated',
      'tenant.updated',
      'secret.set',
      'tenant.updated',
      'tenant.suspended',
      'tenant.updated',
      'tenant.removed',
    ]);
    expect(JSON.stringify(entries)).not.toContain('sk_audited');
  });
});

describe('concurrent edits', () => {
  it('of one exported file conflict only where one would undo the other', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [saying('edited', 'first'), saying('beside', 'first')] });
    const yaml = (await cli('export', '--tenant', 'edited')).stdout;
    await relevo.apply({ tenants: [saying('beside', 'second')] });

    expect((await applyFile('ana.yaml', yaml.replace('first', 'by Ana'))).code).toBe(0);
    expect(await applyFile('bo.yaml', yaml.replace('first', 'by Bo'))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/the tenant edited was updated in version \d+\. Export again/),
    });
    expect((await applyFile('ana.yaml', yaml.replace('first', 'by Ana'))).stdout).toContain('Nothing to');
    expect(await textOf('edited')).toBe('by Ana');
  });

  it('are refused by --if-version', async () => {
    const { version } = await context.relevo.apply({ tenants: [saying('planned', 'first')] });
    const file = JSON.stringify({ tenants: [saying('planned', 'second')] });
    const refused = { code: 1, stderr: expect.stringContaining(`at version ${version}, not ${version - 1}`) };
    expect(await applyFile('plan.json', file, {}, '--if-version', `${version - 1}`)).toMatchObject(refused);
    expect(await cli('config', 'rollback', version - 1, '--if-version', version - 1)).toMatchObject(refused);
    expect((await applyFile('plan.json', file, {}, '--if-version', `${version}`)).code).toBe(0);
  });

  it.each([
    ["a file's version", 409],
    ['if_version', 412],
    ['If-Match', 412],
  ])('under %s have one winner', async (guard, refusal) => {
    const { relevo } = context;
    const { version } = await relevo.apply({ tenants: [saying('raced', guard)] });
    const etag = (await api('GET', '/v1/tenants/raced')).headers.get('etag')!;
    const edit = (tenant: object) =>
      guard === 'If-Match'
        ? relevo.api('PUT', '/v1/tenants/raced', tenant, { 'if-match': etag })
        : guard === 'if_version'
          ? api('POST', `/v1/config?if_version=${version}`, { tenants: [tenant] })
          : api('POST', '/v1/config', { version, tenants: [tenant] });
    const answers = await Promise.all(range(5).map((index) => edit(saying('raced', `by ${index}`))));
    const statuses = answers.map(({ status }) => status);
    expect(statuses.toSorted((a, b) => a - b)).toEqual([200, refusal, refusal, refusal, refusal]);
    expect(await textOf('raced')).toBe(`by ${statuses.indexOf(200)}`);
  });
});
