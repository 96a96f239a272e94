import { beforeAll, describe, expect, it } from 'vitest';
import { SCOPES } from '#contracts';
import type { TelegramBot } from '../apps/simulator/src/index.js';
import { range, textsTo } from './support/bots.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';

const context = useInstallation([['all'], ['router', 'outbound-sender', 'dlq-inspector']], () => ({
  RELEVO_TRUSTED_PROXIES: '127.0.0.1/32',
}));

let bot: TelegramBot;
let tenant_id: string;
beforeAll(async () => {
  bot = await context.relevo.addBot('telegram');
  tenant_id = bot.name;
});

const makeKey = (more = {}) => context.relevo.api('POST', '/v1/keys', { tenant_id, ...more });
const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
const auditOf = async (query: string, api = context.relevo.api.bind(context.relevo)) =>
  (await api('GET', `/v1/audit?${query}`)).body.data;

/** What each process answers to a token. */
function statusesFor(token: string, from = '192.0.2.1') {
  const headers = { authorization: `Bearer ${token}`, 'x-forwarded-for': from };
  return Promise.all(
    context.relevo.processes.map(
      async ({ url }) => (await fetch(`${url}/v1/conversations`, { headers })).status,
    ),
  );
}

describe('a key', () => {
  it('reads and sends at once, with no need to name its tenant', async () => {
    const { api } = await context.relevo.keyFor(tenant_id);
    const sent = await api('POST', '/v1/messages', { bot_id: bot.name, chat_id: '7', text: 'hello' });
    await expect
      .poll(async () => (await api('GET', `/v1/messages/${sent.body.id}`)).body.status)
      .toBe('sent');
    expect(textsTo(bot, 7)).toEqual(['hello']);
    expect(await api('GET', '/v1/keys')).toMatchObject({
      status: 403,
      body: { detail: expect.stringContaining('scope manage') },
    });
  });

  it('is shown once, and stored only as a hash', async () => {
    const { key, ...shown } = (await makeKey({ name: 'shop', scopes: 'Send' })).body;
    expect(shown).toMatchObject({ name: 'shop', scopes: ['send'], hint: key.slice(0, 10), revoked_at: null });
    expect((await context.relevo.api('GET', `/v1/keys/${shown.id}`)).body).toEqual(shown);
    const rows = await context.relevo.sql('SELECT * FROM tenant_config.api_keys WHERE id = $1', [shown.id]);
    expect(rows).toHaveLength(1);
    expect(JSON.stringify(rows)).not.toContain(key.slice(10));
  });

  it('stops working in every process when it is revoked', async () => {
    const { id, key } = await context.relevo.keyFor(tenant_id);
    expect(await statusesFor(key)).toEqual([200, 200]);
    expect((await context.relevo.api('DELETE', `/v1/keys/${id}`)).status).toBe(204);
    // Sooner than a process would ask again by itself.
    await expect.poll(() => statusesFor(key), { timeout: 8000 }).toEqual([401, 401]);
    expect((await context.relevo.api('DELETE', `/v1/keys/${id}`)).status).toBe(204);
    expect(await auditOf(`target=${id}`)).toMatchObject([
      { action: 'key.revoked' },
      { action: 'key.created' },
    ]);
  });

  it('stops working when it expires', async () => {
    const { key, expires_at } = (await makeKey({ expires_at: inSeconds(5) })).body;
    await expect.poll(() => statusesFor(key, '192.0.2.2'), { interval: 250 }).toEqual([401, 401]);
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(expires_at));
  });

  it('goes with its tenant, and opens no later one of that id, nor its audit log', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [{ id: 'brief' }] });
    const first = await relevo.keyFor('brief');
    expect(await statusesFor(first.key)).toEqual([200, 200]);
    await relevo.api('DELETE', '/v1/tenants/brief');
    await relevo.apply({ tenants: [{ id: 'brief' }] });

    await expect.poll(() => statusesFor(first.key, '192.0.2.3')).toEqual([401, 401]);
    const second = await relevo.keyFor('brief', ['manage']);
    expect((await auditOf('', second.api)).map(({ target }) => target)).toEqual([second.id, 'brief']);
  });

  it('makes no key that outgrows or outlives it', async () => {
    const expires_at = inSeconds(3600);
    const { key } = (await makeKey({ scopes: ['manage', 'read'], expires_at })).body;
    const make = (body) => context.relevo.api('POST', '/v1/keys', body, { authorization: `Bearer ${key}` });
    expect(await make({ scopes: ['secrets'] })).toMatchObject({ status: 403 });
    expect(await make({ scopes: ['read'], expires_at: inSeconds(7200) })).toMatchObject({ status: 403 });
    expect(await make({ scopes: ['read'] })).toMatchObject({ status: 201, body: { tenant_id, expires_at } });
  });

  it.each([
    [{ scopes: ['admin'] }, 400, `"admin" is not one of ${SCOPES.join(', ')}`],
    [{ scopes: [] }, 400, 'scopes'],
    [{ expires_at: '2020-01-01T00:00:00Z' }, 400, 'must be in the future'],
    [{ name: 'a\0b' }, 400, 'must be one line'],
    [{ tenant_id: 'nobody' }, 404, 'there is no tenant nobody'],
  ])('is not made from %j', async (body, status, detail) => {
    expect(await makeKey(body)).toMatchObject({ status, body: { detail: expect.stringContaining(detail) } });
  });

  it('is one of at most 200 in use', async () => {
    await context.relevo.apply({ tenants: [{ id: 'hoarder' }] });
    const statuses = [];
    for (const _ of range(21))
      statuses.push(
        ...(await Promise.all(range(10).map(async () => (await makeKey({ tenant_id: 'hoarder' })).status))),
      );
    expect(statuses.filter((status) => status === 201)).toHaveLength(200);
    expect(statuses.filter((status) => status === 409)).toHaveLength(10);
  });
});

describe('failed sign-ins', () => {
  it('are limited across processes by address, and shut out neither good keys nor other addresses', async () => {
    const { relevo } = context;
    const [admin, guesser] = [relevo.env.RELEVO_ADMIN_TOKEN!, '2001:db8::'];
    for (const index of range(30))
      expect(await statusesFor('guess', `${guesser}${index + 1}`)).toEqual([401, 401]);
    // A process that found Redis slow counts alone for a while, and catches up with its next failure.
    for (const process of relevo.processes)
      await expect.poll(() => process.readiness()).toMatchObject({ checks: { redis: true } });
    await statusesFor('guess', `${guesser}ff`);

    const refused = await relevo.api('GET', '/v1/tenants', undefined, {
      authorization: 'Bearer guess',
      'x-forwarded-for': `${guesser}ff`,
    });
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(2);
    // A right guess must look like a wrong one.
    await expect.poll(() => statusesFor(admin, `${guesser}ff`)).toEqual([429, 429]);
    expect(await statusesFor((await relevo.keyFor(tenant_id)).key, `${guesser}ff`)).toEqual([200, 200]);
    expect(await statusesFor(admin, '2001:db8:1::1')).toEqual([200, 200]);
  });

  it('do not shut the operator out of an address that it has signed in from', async () => {
    const [admin, office] = [context.relevo.env.RELEVO_ADMIN_TOKEN!, '198.51.100.7'];
    expect(await statusesFor(admin, office)).toEqual([200, 200]);
    await expect.poll(() => statusesFor('guess', office), { interval: 1 }).toEqual([429, 429]);
    expect(await statusesFor(admin, office)).toEqual([200, 200]);
  });
});

describe('dead letters', () => {
  async function withLetters(count: number) {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => new Respond(400));
    for (const user of range(count)) bot.say({ user: user + 1, text: 'typo' });
    const letters = await relevo.deadLetters(bot, count);
    handler.logic = ({ text }) => replying(`got ${text}`);
    return { bot, letters, holder: await relevo.keyFor(bot.name, ['manage']) };
  }

  it('are audited one by one, with who retried or discarded each', async () => {
    const { bot, letters, holder } = await withLetters(3);
    await holder.api('POST', `/v1/dead-letters/${letters[0].id}/retry`);
    expect((await holder.api('POST', '/v1/dead-letters/discard', {})).status).toBe(400);
    await context.relevo.api('POST', '/v1/dead-letters/discard', { tenant_id: bot.name });

    const read = async () =>
      (await auditOf('action=dead_letter', holder.api)).map(({ action, target, actor }) => ({
        action,
        target,
        actor,
      }));
    await expect.poll(read).toHaveLength(3);
    expect(await read()).toEqual(
      expect.arrayContaining([
        {
          action: 'dead_letter.retried',
          target: letters[0].id,
          actor: { kind: 'key', key_id: holder.id, address: '127.0.0.1' },
        },
        ...letters
          .slice(1)
          .map(({ id }) => ({ action: 'dead_letter.discarded', target: id, actor: { kind: 'operator' } })),
      ]),
    );
  });

  it('let a key edit what a payload says, and not where it came from', async () => {
    const { bot, letters, holder } = await withLetters(1);
    const [{ id, payload }] = letters;
    const retry = (edit) =>
      holder.api('POST', `/v1/dead-letters/${id}/retry`, { payload: { ...payload, ...edit } });
    for (const edit of [
      { type: 'checkout' },
      { account_id: '1' },
      { attachments: [{ kind: 'image', id: 'x' }] },
      { 'call.params': 1 },
    ])
      expect(await retry(edit)).toMatchObject({
        status: 400,
        body: { detail: expect.stringContaining('cannot be changed') },
      });
    expect((await retry({ text: 'mended' })).status).toBe(202);
    await expect.poll(() => textsTo(bot, 1)).toEqual(['got mended']);
    await expect.poll(() => auditOf(`target=${id}`)).toHaveLength(1);
  });
});

describe('the audit log', () => {
  it.each([
    'UPDATE tenant_config.audit SET target = NULL',
    'DELETE FROM tenant_config.audit',
    'TRUNCATE tenant_config.audit',
  ])('refuses %s', (text) => expect(context.relevo.sql(text)).rejects.toThrow('append-only'));

  it('is paged, and filtered by time', async () => {
    const first = (await context.relevo.api('GET', '/v1/audit?limit=2')).body;
    const next = await auditOf(`limit=2&cursor=${first.next_cursor}`);
    expect([...first.data, ...next]).toEqual(await auditOf('limit=4'));
    expect(await auditOf(`since=${inSeconds(60)}`)).toEqual([]);
  });
});

it('is all within reach of the command line', async () => {
  const cli = (line: string, env = {}) => context.relevo.cli(line.split(' '), env);
  const made = await cli(
    `keys create --tenant ${tenant_id} --name deploy --scopes manage,read --expires 90d`,
  );
  const asKey = { RELEVO_TOKEN: made.stdout.trim() };
  const [, id] = /^(\S+) .* deploy .* read,manage +expires /m.exec((await cli('keys list', asKey)).stdout)!;

  expect(await cli(`keys revoke ${id}`, asKey)).toMatchObject({ code: 0 });
  expect((await cli(`audit --key ${id}`)).stdout).toMatch(
    new RegExp(`key deploy +${tenant_id} +key.revoked +${id}`),
  );
});
