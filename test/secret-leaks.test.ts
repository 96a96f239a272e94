import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { API, SCOPES } from '#contracts';
import { LocalKey } from '#secrets';
import type { SimulatedBot } from '../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS } from './support/bots.js';
import { withRedis } from './support/clean-slate.js';
import { ask } from './support/exchanges.js';
import { type HandlerServer, Respond } from './support/handler-server.js';
import { Installation, ONE_PROCESS } from './support/installation.js';
import { useScratchFolder } from './support/scratch-folder.js';
import { findSecrets } from './support/secret-search.js';
import { SpanCollector } from './support/span-collector.js';
import { until } from './support/until.js';
import { startWireTap } from './support/wire-tap.js';
import { workerServers } from './support/worker-servers.js';

const random = () => randomBytes(16).toString('hex');
const user = 15550001;
/** No secret, and so found everywhere: it shows that each place was really searched. */
const tenant = `t${random()}`;
const stripeKey = `sk_live_${random()}`;
const secrets: Record<string, string | Buffer> = { 'named secret': stripeKey };

const scratch = useScratchFolder();
const collector = await SpanCollector.start();
const { urls: servers, template } = workerServers();
const taps = {
  amqp: await startWireTap(servers.amqp),
  database: await startWireTap(servers.database),
  redis: await startWireTap(servers.redis),
  traces: await startWireTap(collector.env.OTEL_EXPORTER_OTLP_ENDPOINT),
};
const seen = { answers: [] as unknown[], printed: [] as unknown[] };
let relevo: Installation;
let handler: HandlerServer;
let bots: SimulatedBot[];
let configuration: { tenants: object[]; bots: object[]; handlers: object[] };

async function api(...request: Parameters<Installation['api']>) {
  const answer = await relevo.api(...request);
  seen.answers.push([request[1], [...answer.headers], answer.body]);
  return answer;
}

async function cli(...args: string[]) {
  const result = await relevo.cli(args);
  seen.printed.push(result);
  return result;
}

function plantKey(name: string, base64: string) {
  Object.assign(secrets, { [name]: base64, [`${name}, as bytes`]: Buffer.from(base64, 'base64') });
}

/** It fails as real ones do, with a debugging page that shows what it was configured with. */
async function startHandler(name: string) {
  const server: HandlerServer = await relevo.handler(({ text = '' }) => {
    if (text.endsWith('crash')) return new Respond(500, `${stripeKey} was refused; ${server.action.secret}`);
    if (text.endsWith('invalid')) return { replies: [{ text: 'hi', format: stripeKey }] };
    return text.endsWith('slow') ? new Promise(() => undefined) : { replies: [{ text: 'done' }] };
  });
  plantKey(name, server.action.secret.slice('whsec_'.length));
  return server;
}

async function plant() {
  handler = await startHandler('handler secret');
  const [dead, shared] = [
    await startHandler('previous handler secret'),
    await startHandler("operator's handler secret"),
  ];
  await dead.stop();
  bots = (['telegram', 'discord', 'whatsapp'] as const).map((channel) =>
    relevo.simulate(channel, { limits: false }),
  );
  const [telegram, discord, whatsapp] = bots.map(credentialsOf);
  const overlap_until = new Date(Date.now() + 3_600_000).toISOString();
  const previous = [
    { previous_webhook_secret: random(), overlap_until },
    {},
    { previous_app_secret: random(), overlap_until },
  ];
  const retry = { attempts: 1 };
  const routes = [
    { when: { command: 'dead' }, http: dead.action, retry: { max_wait_ms: 0 } },
    { when: { command: 'slow' }, http: { ...handler.action, timeout_ms: 200 }, retry },
    { when: { command: 'shared' }, handler: 'shared', retry },
    {
      when: { type: 'message' },
      http: { ...handler.action, previous_secret: dead.action.secret, overlap_until },
      retry,
    },
  ];
  configuration = {
    handlers: [{ id: 'shared', ...shared.action }],
    tenants: [{ id: tenant, routes, secrets: { stripe: stripeKey } }],
    bots: bots.map((bot, index) => ({
      ...credentialsOf(bot),
      ...previous[index],
      tenant,
      limits: NO_LIMITS,
      retry,
    })),
  };
  seen.answers.push(await relevo.apply(configuration));

  const key = await relevo.keyFor(tenant, [...SCOPES]);
  const { body } = await key.api('GET', `/v1/tenants/${tenant}/secrets/stripe`);
  expect(JSON.stringify(body), 'the one route that shows a secret').toContain(stripeKey);
  Object.assign(secrets, {
    'Telegram token': telegram.token?.split(':')[1],
    'webhook secret': telegram.webhook_secret,
    'previous webhook secret': previous[0].previous_webhook_secret,
    'Discord token': discord.token?.split('.').at(-1),
    'app secret': whatsapp.app_secret,
    'previous app secret': previous[2].previous_app_secret,
    'verify token': whatsapp.verify_token,
    'access token': whatsapp.numbers?.[0].access_token,
    'admin token': relevo.env.RELEVO_ADMIN_TOKEN,
    'API key': key.key,
  });
  plantKey('master key', relevo.env.RELEVO_MASTER_KEY!);
  const masterKey = new LocalKey('', secrets['master key, as bytes'] as Buffer);
  for (const { id, bytes } of (await masterKey.unwrap(
    await relevo.sql('SELECT * FROM tenant_config.data_keys'),
  ))!)
    secrets[`data key ${id}`] = bytes;
  return key.key;
}

async function talkAndFail(bot: SimulatedBot, key: string) {
  const { token, numbers } = credentialsOf(bot);
  await ask(bot, { user, text: 'hi' });
  const attachment = {
    kind: 'document',
    bytes: Buffer.from('a file'),
    name: 'a.txt',
    mimeType: 'text/plain',
  } as const;
  await ask(bot, { user, attachment });
  const [{ url }] = handler.calls.at(-1)!.event.attachments;
  const file = await fetch(url!);
  seen.answers.push([url, [...file.headers], await file.text()]);

  const failing = ['crash', 'invalid', '/dead', '/slow slow', '/shared crash', '/shared invalid'];
  for (const text of failing) await bot.say({ user, text }).accepted;
  await relevo.deadLetters(bot, failing.length);

  // As a proxy's error page might, this refusal quotes the credential that it was sent.
  const quoted = `bad credential ${token ?? numbers?.[0].access_token}`;
  const body = {
    ok: false,
    error_code: 400,
    description: quoted,
    code: 50035,
    message: quoted,
    error: { code: 100, message: quoted },
  };
  const refusal = { kind: 'refusal', status: 400, body } as const;
  // By text, or a Discord apology that is still on its way would take the fault.
  bot.inject({ fault: refusal, when: (text) => text === 'refused' });
  bot.inject({ fault: { kind: 'drop' }, when: (text) => text === 'dropped' });
  for (const text of ['refused', 'dropped']) {
    const message = { bot_id: bot.name, chat_id: user, text };
    await api('POST', '/v1/messages', message, { authorization: `Bearer ${key}` });
  }
  const letters = await relevo.deadLetters(bot, failing.length + 2);
  if (bot.channel === 'telegram') {
    for (const action of ['getFile', 'getMe']) bot.inject({ action, fault: refusal });
    seen.answers.push(await (await fetch(url!)).text());
  }
  await api('POST', `/v1/bots/${bot.name}/check`);
  return letters;
}

async function giveBadInput(key: string) {
  const [telegram] = configuration.bots as { token: string; webhook_secret: string }[];
  const { secret, url } = handler.action;
  for (const body of [
    { bots: [{ ...telegram, token: `${telegram.token} x`, tokn: telegram.token }] },
    { bots: [{ ...telegram, webhook_secret: [telegram.webhook_secret] }] },
    { bots: [telegram, { ...telegram, id: 'same-token' }, telegram] },
    { tenants: [{ id: tenant, secrets: { 'bad name': stripeKey, list: [stripeKey] } }] },
    {
      tenants: [
        {
          id: tenant,
          routes: [{ http: { url: url.replace('//', `//a:${stripeKey}@`), secret: `${secret}!` } }],
        },
      ],
    },
    `{"bots":[{"token":"${telegram.token}`,
    `{"bots":[{"token":${stripeKey}}]}`,
  ]) {
    expect((await api('POST', '/v1/config', body)).status).toBe(400);
    const file = scratch.write('bad.json', typeof body === 'string' ? body : JSON.stringify(body));
    expect((await cli('apply', '-f', file)).code).toBe(1);
  }
  for (const authorization of [`Bearer ${key}x`, `Basic ${relevo.env.RELEVO_ADMIN_TOKEN}`])
    expect((await api('GET', '/v1/bots', undefined, { authorization })).status).toBe(401);
  const forged = { 'x-telegram-bot-api-secret-token': `${telegram.webhook_secret}x` };
  await api('POST', `/webhooks/telegram/${bots[0].name}`, {}, forged);
  const handshake = `hub.mode=other&hub.verify_token=${String(secrets['verify token'])}`;
  seen.answers.push(
    await (
      await fetch(`${relevo.urlOf('ingest-whatsapp')}/webhooks/whatsapp/${bots[2].name}?${handshake}`)
    ).text(),
  );
}

/** Every GET that the API declares, with every id at hand, so that a new route is searched too. */
async function readEverything(letters: { id: string; payload: { conversation_id?: string; id: string } }[]) {
  const operations = Object.values(API)
    .flatMap((resource) => Object.values(resource))
    .filter(({ method, path }) => method === 'GET' && !path.endsWith('/secrets/{name}'));
  expect(operations.length).toBeGreaterThan(15);
  const ids = new Set([tenant, 'shared', '1', ...bots.map(({ name }) => name)]);
  for (const { id, payload } of letters)
    ids
      .add(id)
      .add(payload.id)
      .add(payload.conversation_id ?? id);
  for (const { path } of operations) {
    const own = path.replace('{tenant_id}', tenant);
    const queries = ['', `?tenant_id=${tenant}`];
    const paths = own.includes('{')
      ? [...ids].map((id) => own.replace(/\{\w+\}/g, id))
      : queries.map((query) => own + query);
    const headers = { authorization: `Bearer ${relevo.env.RELEVO_ADMIN_TOKEN}` };
    for (const each of paths)
      seen.answers.push(await (await fetch(relevo.urlOf('router') + each, { headers })).text());
  }
}

beforeAll(async () => {
  const tapped = { amqp: taps.amqp.url, database: taps.database.url, redis: taps.redis.url };
  const env = { ...collector.env, OTEL_EXPORTER_OTLP_ENDPOINT: taps.traces.url, LOG_LEVEL: 'debug' };
  relevo = await Installation.start({ ...servers, ...tapped }, ONE_PROCESS, env, { template });
  const key = await plant();
  const letters = [];
  for (const bot of bots) letters.push(...(await talkAndFail(bot, key)));
  await giveBadInput(key);

  secrets['new named secret'] = random();
  const changed = {
    ...configuration.tenants[0],
    secrets: { stripe: stripeKey, other: secrets['new named secret'] },
  };
  const next = { ...configuration, tenants: [changed] };
  expect((await api('POST', '/v1/config?dry_run=true', next)).status).toBe(200);
  const file = scratch.write('next.json', JSON.stringify(next));
  for (const args of [
    ['apply', '-f', file],
    ['apply', '--dry-run', '-f', file],
    ['export'],
    ['secrets', 'status'],
    ['secrets', 'rotate'],
    ['audit', '--json'],
    ['dlq', 'show', letters[0].id],
    ['trace', letters[0].trace_id],
  ])
    expect({ args, ...(await cli(...args)) }).toMatchObject({ args, code: 0 });
  await cli('bots', 'check');
  expect((await api('POST', '/v1/config/versions/1/rollback?restore_secrets=true')).status).toBe(200);
  expect((await api('DELETE', `/v1/dead-letters/${letters[1].id}`)).status).toBeLessThan(300);
  await readEverything(letters);
  const { trace_id } = letters.at(-1);
  await until('the last spans arrive', () =>
    collector.spans.some(({ traceId, failed }) => traceId === trace_id && failed),
  );
});

afterAll(async () => {
  await relevo?.stop();
  for (const each of [collector, ...Object.values(taps)]) each.stop();
});

async function everyTable() {
  const tables = await relevo.sql(`SELECT relid::regclass::text AS name FROM pg_stat_user_tables`);
  const rows = [];
  for (const { name } of tables) rows.push(await relevo.sql(`SELECT row::text FROM ${name} row`));
  return rows;
}

/** Compression is off, or DUMP would hide what it holds. */
function everyRedisKey() {
  return withRedis(servers.redis, async (redis) => {
    await redis.config('SET', 'rdbcompression', 'no');
    const keys = await redis.keys('*');
    const values = await Promise.all(keys.map((key) => redis.dumpBuffer(key)));
    return Buffer.concat([Buffer.from(keys.join()), ...values.filter(Boolean)]);
  });
}

const PLACES: Record<string, () => unknown> = {
  "Postgres's tables": everyTable,
  'all that passed to and from Postgres': () => taps.database.bytes(),
  "Redis's keys": everyRedisKey,
  'all that passed to and from Redis': () => taps.redis.bytes(),
  'all that passed through the broker, requests and replies too': () => taps.amqp.bytes(),
  'the log': () => relevo.processes[0].lines,
  'the traces': () => taps.traces.bytes(),
  'the metrics': async () =>
    (await fetch(`http://127.0.0.1:${relevo.processes[0].metricsPort}/metrics`)).text(),
  "the API's answers": () => seen.answers,
  "the command line's output": () => seen.printed,
  'the events that the handler got': () => handler.calls,
};

it.each(Object.keys(PLACES))('no secret is in %s', async (place) => {
  const content = await PLACES[place]();
  expect(findSecrets({ tenant }, content), 'the place was searched').toHaveLength(1);
  expect(findSecrets(secrets, content)).toEqual([]);
});

it("keeps the rest of a handler's error page", () => {
  expect(JSON.stringify(seen.answers)).toContain('answered 500: [redacted] was refused; [redacted]');
});

describe('the search', () => {
  const secret = 'a/b+c:d"e?f>0123456789~~~abcdefghij';
  const encoded = (encoding: BufferEncoding) =>
    ['', 'x', 'xy'].map((before) => Buffer.from(`${before}${secret}z`).toString(encoding));

  it.each([
    secret,
    secret.slice(0, 20),
    encodeURIComponent(secret),
    ...encoded('base64'),
    ...encoded('base64url'),
    ...encoded('hex'),
  ])('finds a secret written as %s', (form) => {
    expect(findSecrets({ secret }, { detail: `before ${form} after` })).toHaveLength(1);
  });

  it('finds a secret that is put in a table', async () => {
    await relevo.sql(`CREATE TABLE router.leak AS SELECT convert_to('${stripeKey}', 'utf8')`);
    expect(findSecrets(secrets, await everyTable())).toMatchObject([{ name: 'named secret' }]);
  });
});
