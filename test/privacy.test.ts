import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { custody as letters } from '../apps/dlq-inspector/src/privacy/custody.js';
import { custody as sender } from '../apps/outbound-sender/src/privacy/custody.js';
import { custody as router } from '../apps/router/src/privacy/custody.js';
import type { WhatsAppApp } from '../apps/simulator/src/index.js';
import { custody as config } from '../apps/tenant-config/src/privacy/custody.js';
import { credentialsOf, textsTo } from './support/bots.js';
import { withRedis } from './support/clean-slate.js';
import { ask, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { latch } from './support/handled-bot.js';
import {
  completed,
  countOf,
  customer,
  eraseUser,
  exported,
  openShop,
  send,
  type Shop,
  visit,
} from './support/privacy.js';
import { placesWith, rowsOf, tablesOf } from './support/stock.js';
import { until } from './support/until.js';

const PIPELINE = ['ingest-telegram', 'ingest-discord', 'ingest-whatsapp', 'router', 'outbound-sender'];
const context = useInstallation([PIPELINE, ['tenant-config'], ['dlq-inspector']]);

const [ana, bob, eve] = [customer('Anaxagora', 1), customer('Bobolink', 2), customer('Evergreen', 3)];

/** What changes with time alone, or with any request. */
const RESTLESS = /\.(chores|audit|erasures|usage|config_history)$/;

async function steadyRows(isWanted: (row: { tenant?: string; row: string }) => boolean) {
  return (await rowsOf(context.relevo)).filter((row) => !RESTLESS.test(row.name) && isWanted(row));
}

describe('every table', () => {
  const INSTALLATIONS_OWN =
    /^(migrations|config_copy|relay_leases|replicas|gateway_\w+|head|profiles|handlers)$/;

  it("has a tenant_id and a key, or is the installation's own", async () => {
    const tables = await tablesOf(context.relevo);
    const strays = tables.filter(
      ({ table, has_tenant, has_key }) => !(has_tenant && has_key) && !INSTALLATIONS_OWN.test(table),
    );
    expect(strays).toEqual([]);
  });

  it('with a tenant_id is declared, so that someone has said what it holds of users and of secrets', async () => {
    const declared = [router, sender, letters, config].flatMap(({ schema, holdings }) =>
      holdings.map(({ table }) => `${schema}.${table}`),
    );
    const tables = (await tablesOf(context.relevo))
      .filter(({ has_tenant }) => has_tenant)
      .map(({ name }) => name);
    expect(tables.filter((name) => !/^ingest_\w+\.outbox$/.test(name))).toEqual(declared.sort());
  });
});

describe('a tenant with a neighbour', () => {
  let [shop, neighbour]: Shop[] = [];
  const FILLED = [
    'dlq_inspector.dead_letters',
    'outbound_sender.chat_facts',
    'outbound_sender.endings',
    'outbound_sender.inbox',
    'outbound_sender.sent_parts',
    'router.aliases',
    'router.conversations',
    'router.inbox',
    'router.jobs',
    'router.lanes',
    'router.users',
  ];

  beforeAll(async () => {
    const { relevo } = context;
    [shop, neighbour] = [await openShop(relevo, 'marigold'), await openShop(relevo, 'neighbour')];
    await visit(relevo, shop, bob);
    await Promise.all([visit(relevo, shop, ana), visit(relevo, neighbour, eve)]);
  });

  it('exports one user, by any of their ids, and no one else', async () => {
    const { relevo } = context;
    const of = (bot: { name: string }, user: string) =>
      exported(relevo, '--tenant', shop.id, '--bot', bot.name, '--user', user);
    const all = await Promise.all([
      of(shop.telegram, ana.telegram),
      of(shop.discord, ana.discord),
      of(shop.whatsapp, `+${ana.phone}`),
      of(shop.whatsapp, ana.newPhone),
    ]);
    for (const { code, lines, text } of all) {
      expect([code, lines[0].version, lines.at(-1)]).toEqual([
        0,
        1,
        { type: 'end', records: lines.length - 2 },
      ]);
      expect([...bob.markers, ...eve.markers, '"token"'].filter((marker) => text.includes(marker))).toEqual(
        [],
      );
    }
    const [telegram, discord, byOldNumber, byNewNumber] = all;
    const common = [
      'dlq-inspector dead_letters',
      'outbound-sender inbox',
      'router conversations',
      'router inbox',
      'router users',
    ];
    expect(telegram.tables).toEqual([...common, 'router jobs', 'router lanes'].sort());
    expect(discord.tables).toEqual(common);
    expect(byOldNumber.tables).toEqual(
      [
        ...common,
        'router aliases',
        ...['chat_facts', 'sent_parts', 'statuses'].map((table) => `outbound-sender ${table}`),
      ].sort(),
    );
    expect(byNewNumber.lines.slice(1)).toEqual(byOldNumber.lines.slice(1));
    const states = telegram.lines
      .filter(({ table }) => table === 'conversations')
      .map(({ data }) => data.state);
    expect(states).toEqual([
      { count: 1, name: ana.word },
      { count: 1, name: ana.word },
    ]);
  });

  it('exports the tenant, page by page, with no secret and nothing of its neighbour', async () => {
    const { relevo } = context;
    const { key } = await relevo.keyFor(shop.id, ['manage']);
    // More rows than one step looks at, and more bytes than one page holds.
    await relevo.sql(`
      INSERT INTO router.conversations (id, tenant_id, bot_id, channel, state)
      SELECT gen_random_uuid(), CASE WHEN n % 5 = 0 THEN 'marigold' ELSE 'neighbour' END, 'bulk', 'telegram',
             json_build_object('n', n, 'pad', repeat('x', CASE WHEN n % 100 = 0 THEN 60000 ELSE 1 END))
      FROM generate_series(1, 6000) n`);
    const { code, lines, text, tables } = await exported(relevo, '--tenant', shop.id, '--all');
    expect([code, lines.at(-1).type]).toEqual([0, 'end']);
    const bulk = lines.filter(({ data }) => data?.bot_id === 'bulk').map(({ data }) => data.state.n);
    expect([bulk.length, new Set(bulk).size]).toEqual([1200, 1200]);
    expect(tables).toEqual(
      expect.arrayContaining([
        'tenant-config tenants',
        'tenant-config bots',
        'tenant-config audit',
        'router lanes',
      ]),
    );
    expect(text).toContain(bob.word);

    const [{ hash }] = await relevo.sql('SELECT hash FROM tenant_config.api_keys');
    const [{ document }] = await relevo.sql('SELECT document FROM tenant_config.bots WHERE id = $1', [
      shop.telegram.name,
    ]);
    const [{ letter }] = await relevo.sql('SELECT letter FROM dlq_inspector.dead_letters WHERE bot_id = $1', [
      shop.discord.name,
    ]);
    const secrets = [key, hash, JSON.parse(document).token, JSON.parse(letter).payload.raw.token];
    secrets.push(shop.handler.action.secret, credentialsOf(shop.telegram).token, shop.whatsapp.appSecret);
    expect(
      [...secrets, ...eve.markers, neighbour.id, '"wrapped"'].filter((marker) => text.includes(marker)),
    ).toEqual([]);
  });

  it('erases one user everywhere, and changes nothing of anyone else', async () => {
    const { relevo } = context;
    const isOthers = ({ tenant, row }) =>
      tenant === neighbour.id || bob.markers.some((marker) => row.includes(marker));
    const before = await steadyRows(isOthers);
    expect(await placesWith(relevo, ana.markers)).toEqual(expect.arrayContaining(FILLED));
    const counts = () =>
      Promise.all(
        ['statuses', 'chat_facts'].map((table) => countOf(relevo, `outbound_sender.${table}`, shop.id)),
      );
    const ofBoth = await counts();

    const [cli] = await Promise.all([
      relevo.cli([
        'privacy',
        'erase',
        '--tenant',
        shop.id,
        '--bot',
        shop.telegram.name,
        '--user',
        ana.telegram,
        '--yes',
      ]),
      eraseUser(relevo, shop, shop.discord, ana.discord),
      eraseUser(relevo, shop, shop.whatsapp, ana.newPhone),
    ]);
    expect(cli).toMatchObject({ code: 0, stdout: expect.stringMatching(/Completed: \d+ records erased/) });
    expect(await placesWith(relevo, ana.markers)).toEqual([]);
    // These are keyed by hashes, which no search finds.
    expect(await counts()).toEqual(ofBoth.map((count) => count / 2));
    expect(await steadyRows(isOthers)).toEqual(before);

    const { body } = await relevo.api('GET', `/v1/audit?tenant_id=${shop.id}&action=erasure`);
    expect(body.data.map(({ action }) => action).sort()).toEqual([
      ...Array(3).fill('erasure.completed'),
      ...Array(3).fill('erasure.requested'),
    ]);
  });

  it('erases the tenant through a crash and an outage, and leaves its successor nothing', async () => {
    const { relevo } = context;
    const shared = relevo.simulate('discord');
    const guilds = { '1201': shop.id, '1202': neighbour.id };
    await relevo.apply({ bots: [{ ...credentialsOf(shared), tenant: shop.id, guilds }] });
    const erase = (confirm = shop.id) => relevo.api('POST', `/v1/tenants/${shop.id}/erase`, { confirm });
    expect(await erase()).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining(shared.name) },
    });
    await relevo.apply({ bots: [{ ...credentialsOf(shared), tenant: neighbour.id, guilds }] });
    expect((await erase(neighbour.id)).status).toBe(400);

    const isNeighbours = ({ tenant, row }) =>
      tenant === neighbour.id && !row.includes(shared.name) && !row.includes('"routes"');
    const before = await steadyRows(isNeighbours);
    const [[inspector], [configurer]] = [relevo.hosting('dlq-inspector'), relevo.hosting('tenant-config')];
    await inspector.kill();
    const output = join(tmpdir(), `relevo-export-${crypto.randomUUID()}`);
    const broken = Promise.all([
      exported(relevo, '--tenant', neighbour.id, '--all'),
      exported(relevo, '--tenant', neighbour.id, '--all', '--output', output),
    ]);

    const { body: erasure } = await erase();
    expect((await erase()).body.id).toBe(erasure.id);
    const path = `/v1/tenants/${shop.id}/erasures/${erasure.id}`;
    await expect
      .poll(async () => (await relevo.api('GET', path)).body)
      .toMatchObject({
        status: 'running',
        waiting_for: [expect.stringContaining('dlq-inspector')],
      });
    await expect(relevo.apply({ tenants: [{ id: shop.id }] })).rejects.toThrow('is being erased');
    const [printed, saved] = await broken;
    expect([printed.code, printed.lines.at(-1).type, saved.code, existsSync(output)]).toEqual([
      1,
      'error',
      1,
      false,
    ]);
    expect(saved.stderr).toContain('incomplete');

    await configurer.kill();
    await Promise.all([configurer.launch().ready(), inspector.launch().ready()]);
    await completed(relevo, erasure);
    expect(await placesWith(relevo, [...bob.markers, ...shop.bots.map(({ name }) => `"${name}"`)])).toEqual([
      'tenant_config.audit',
    ]);
    expect(await placesWith(relevo, bob.markers)).toEqual([]);
    // Earlier versions of the neighbour's bot name the tenant that had a guild on it.
    expect(await placesWith(relevo, [shop.id])).toEqual(
      ['audit', 'config_history', 'erasures'].map((table) => `tenant_config.${table}`),
    );
    expect(await countOf(relevo, 'tenant_config.config_history', shop.id)).toBe(0);
    expect(await steadyRows(isNeighbours)).toEqual(before);
    expect((await relevo.api('GET', `/v1/bots/${shared.name}`)).body.guilds).toEqual({
      '1202': neighbour.id,
    });

    await relevo.apply({ tenants: [{ id: shop.id }] });
    const { api } = await relevo.keyFor(shop.id, ['manage']);
    expect((await api('GET', `/v1/tenants/${shop.id}/erasures`)).body.data).toEqual([]);
    const { lines } = await exported(relevo, '--tenant', shop.id, '--all');
    expect(
      lines
        .slice(1, -1)
        .map(({ table, data }) => data.action ?? table)
        .sort(),
    ).toEqual(['api_keys', 'key.created', 'tenant.created', 'tenant.exported', 'tenants']);
  });
});

describe.concurrent('erasing a user', () => {
  it('does not let a late repeat be handled again, and can be repeated', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'repeats');
    const { telegram, handler } = shop;
    const first = telegram.say({ user: 71, name: 'A', text: 'once' });
    await receivedBy(telegram, 71);
    await eraseUser(relevo, shop, telegram, '71');
    const again = await eraseUser(relevo, shop, telegram, '71');
    expect(again.services.filter(({ erased, reported }) => erased > 0 || !reported)).toEqual([]);

    const [{ event }] = handler.calls;
    await withRedis(relevo.urls.redis, (redis) => redis.del(`relevo:seen:${event.id}`));
    await telegram.repeat(first).accepted;
    expect(await ask(telegram, { user: 71, name: 'A', text: 'anew' })).toBe('A 1');
    expect(handler.callsWith('once')).toHaveLength(1);
  });

  it("discards their job in flight, and lets a shared conversation go on with the group's state", async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'sharing', { group_conversations: 'shared' });
    const { telegram, handler } = shop;
    const group = '-4002';
    await ask(telegram, { user: 72, group, text: 'anonymous' });
    const { text } = await exported(relevo, '--tenant', shop.id, '--bot', telegram.name, '--user', '72');
    expect([text.includes('"shared":true'), text.includes('"count"')]).toEqual([true, false]);

    const [{ logic }, hold] = [handler, latch()];
    handler.logic = async (event) => (event.text === 'held' && (await hold.opened), logic(event));
    for (const [user, text] of [
      [72, 'held'],
      [72, 'waiting'],
      [73, 'anonymous'],
      [72, 'last'],
    ] as const)
      await telegram.say({ user, group, text }).accepted;
    await until('three wait', async () => (await countOf(relevo, 'router.jobs', shop.id)) === 3);

    await eraseUser(relevo, shop, telegram, '72');
    hold.open();
    await until('the result is discarded', () =>
      relevo.hosting('router')[0].lines.some((line) => /discarded/.test(line) && line.includes(shop.id)),
    );
    await ask(telegram, { user: 73, group, text: 'anonymous' });
    expect(textsTo(telegram, group)).toEqual(['all 1', 'all 2', 'all 3']);
    expect(handler.calls.map(({ event }) => event.text)).toEqual([
      'anonymous',
      'held',
      'anonymous',
      'anonymous',
    ]);
  });

  it('drops the messages that wait for them', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'sending');
    const { telegram } = shop;
    telegram.revokeToken();
    const ids = [];
    for (const chat_id of ['74', '74', '75'])
      ids.push(await send(relevo, shop, telegram, { chat_id, text: 'hi' }));
    await eraseUser(relevo, shop, telegram, '74');
    telegram.restoreToken();
    await receivedBy(telegram, 75);
    expect(textsTo(telegram, 74)).toEqual([]);
    expect((await relevo.api('GET', `/v1/messages/${ids[1]}`)).body.status).toBe('erased');
  });

  it('spares the other user of a WhatsApp number that changed hands', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'numbers');
    const writeAs = async (bot: WhatsAppApp, sender: object) => {
      const [{ businessAccountId: id, phoneNumberId: phone_number_id }] = bot.numbers;
      const messages = [
        { ...sender, id: `wamid.${crypto.randomUUID()}`, type: 'text', text: { body: 'hi' } },
      ];
      const { sentCount } = bot;
      bot.post({
        entry: [{ id, changes: [{ field: 'messages', value: { metadata: { phone_number_id }, messages } }] }],
      });
      return (await until('a reply is sent', () => bot.sent[sentCount])).text;
    };
    const { whatsapp } = shop;
    const from = '15550076';
    for (const from_user_id of [undefined, 'US.1', 'US.2']) await writeAs(whatsapp, { from, from_user_id });

    await eraseUser(relevo, shop, whatsapp, from);
    expect(await countOf(relevo, 'router.conversations', shop.id)).toBe(1);
    expect(await writeAs(whatsapp, { from, from_user_id: 'US.3' })).toBe('all 1');
    expect(await writeAs(whatsapp, { from_user_id: 'US.1' })).toBe('all 3');

    await eraseUser(relevo, shop, whatsapp, 'US.1');
    expect(await writeAs(whatsapp, { from_user_id: 'US.1' })).toBe('all 1');
    expect(await writeAs(whatsapp, { from, from_user_id: 'US.3' })).toBe('all 2');
  });

  it('is refused for a bot that the tenant does not have, or without a clear order', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [{ id: 'careless' }] });
    const erase = (...args: string[]) => relevo.cli(['privacy', 'erase', '--tenant', 'careless', ...args]);
    const user = ['--bot', 'gone', '--user', '1'];
    expect(
      await Promise.all([
        erase('--yes'),
        erase(...user),
        erase(...user, '--yes'),
        erase(...user, '--yes', '--former-bot'),
      ]),
    ).toMatchObject([
      { code: 2, stderr: expect.stringContaining('--all') },
      { code: 2, stderr: expect.stringContaining('--yes') },
      { code: 1, stderr: expect.stringContaining('has no bot gone') },
      { code: 0, stdout: expect.stringContaining('nothing was stored') },
    ]);
  });
});

it("applies a tenant's retention to that tenant alone, and still recognises repeats", async () => {
  const { relevo } = context;
  const [brief, lasting] = [await openShop(relevo, 'brief'), await openShop(relevo, 'lasting')];
  const old = customer('Oldenburg', 4);
  const first = brief.telegram.say({ user: 77, name: 'A', text: 'once' });
  await Promise.all([visit(relevo, brief, old), visit(relevo, lasting, old)]);
  for (const { name, table } of await tablesOf(relevo)) {
    const columns = {
      inbox: ['accepted_at'],
      endings: ['ended_at'],
      sent_parts: ['sent_at'],
      statuses: ['first_at'],
      dead_letters: ['created_at'],
      conversations: ['last_event_at'],
      users: ['created_at'],
      aliases: ['written_at'],
    }[table as string];
    for (const column of columns ?? [])
      await relevo.sql(
        `UPDATE ${name} SET ${column} = ${column} - interval '3 days' WHERE tenant_id IN ('brief', 'lasting')`,
      );
  }
  await ask(brief.telegram, { user: 78, name: 'B', text: 'recent' });
  await until('it has ended', async () => (await countOf(relevo, 'outbound_sender.lanes', 'brief')) === 0);

  const isLasting = ({ tenant, row }) => tenant === 'lasting' && !row.includes('"routes"');
  const before = await steadyRows(isLasting);
  const routes = [{ when: { command: 'stall' }, http: brief.handler.action }, { http: brief.handler.action }];
  const periods = (days: number) => ({
    history_days: days,
    dead_letters_days: days,
    conversations_days: days,
  });
  await relevo.apply({
    profiles: [{ id: 'forgetful', retention: periods(2) }],
    tenants: [
      { id: 'brief', extends: 'forgetful', routes },
      { id: 'lasting', retention: periods(4), routes },
    ],
  });

  const left = async (table: string, condition?: string) => countOf(relevo, table, 'brief', condition);
  const stock = async () => ({
    // The recent user's, and those of the conversation that has jobs waiting.
    conversations: await left('router.conversations'),
    users: await left('router.users'),
    events: await left('router.inbox', 'chat_id IS NOT NULL'),
    messages: await left('outbound_sender.inbox', 'chat_id IS NOT NULL'),
    gone:
      (await left('router.aliases')) +
      (await left('outbound_sender.sent_parts')) +
      (await left('outbound_sender.statuses')) +
      (await left('dlq_inspector.dead_letters', 'letter IS NOT NULL')),
  });
  await expect.poll(stock).toEqual({ conversations: 2, users: 2, events: 3, messages: 1, gone: 0 });
  expect(await steadyRows(isLasting)).toEqual(before);

  await withRedis(relevo.urls.redis, (redis) => redis.flushall());
  await brief.telegram.repeat(first).accepted;
  expect(await ask(brief.telegram, { user: 77, name: 'A', text: 'anew' })).toBe('A 1');
  expect(brief.handler.callsWith('once')).toHaveLength(1);
});
