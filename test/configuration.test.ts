import { randomBytes } from 'node:crypto';
import { describe, expect, inject, it } from 'vitest';
import type { DiscordBot, TelegramBot } from '../apps/simulator/src/index.js';
import { credentialsOf, ECHO, range } from './support/bots.js';
import { createDatabase, withRedis } from './support/clean-slate.js';
import { ask } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { useScratchFolder } from './support/scratch-folder.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS, () => ({ LOG_LEVEL: 'debug' }));
const folder = useScratchFolder();

const user = 15550001;

const api = (method: string, path: string, body?: unknown) => context.relevo.api(method, path, body);
const statusOf = async (path: string) => (await api('GET', path)).status;
const telegramBot = (id: string, tenant: string) => ({
  id,
  tenant,
  channel: 'telegram',
  token: `1:${id}`,
  webhook_secret: 'secret',
});

/** A WhatsApp and a Discord bot, each shared out by the given ids. */
function sharedBots(tenant: string, ids: string[]) {
  const numbers = ids.map((phone_number_id) => ({ phone_number_id, access_token: 'token' }));
  const guilds = ids.length > 0 ? Object.fromEntries(ids.map((id) => [id, tenant])) : undefined;
  return [
    {
      id: `${tenant}-whatsapp`,
      tenant,
      channel: 'whatsapp',
      app_secret: 'secret',
      verify_token: 'token',
      numbers,
    },
    {
      id: `${tenant}-discord`,
      tenant,
      channel: 'discord',
      application_id: '1',
      public_key: '0'.repeat(64),
      token: 'token',
      guilds,
      fallback_tenant: tenant,
    },
  ];
}

async function attachmentsOf(tenant: string) {
  const [discord, whatsapp] = (await api('GET', `/v1/bots?tenant_id=${tenant}`)).body.data;
  return [Object.keys(discord.guilds), whatsapp.numbers.map((number) => number.phone_number_id)].map(
    (ids) => new Set(ids),
  );
}

function applyFile(name: string, content: string | Buffer, env = {}, ...flags: string[]) {
  return context.relevo.cli(['apply', '-f', folder.write(name, content), ...flags], {
    LOG_LEVEL: undefined,
    ...env,
  });
}

describe.concurrent('the API', () => {
  it('wants the admin token under every prefix', async () => {
    for (const prefix of ['tenants', 'bots', 'conversations', 'messages/1', 'dead-letters']) {
      for (const authorization of ['', 'Bearer wrong']) {
        const { status, headers } = await context.relevo.api('GET', `/v1/${prefix}`, undefined, {
          authorization,
        });
        expect([status, headers.get('content-type')]).toEqual([
          401,
          expect.stringContaining('application/problem+json'),
        ]);
      }
    }
    expect((await context.relevo.api('POST', '/v1/config', {}, { authorization: '' })).status).toBe(401);
  });

  it('creates, changes and removes a tenant and its bot, each in force at once', async () => {
    const { relevo } = context;
    const bot = relevo.simulate('telegram', { limits: false });
    const path = `/v1/bots/${bot.name}`;
    expect((await api('POST', '/v1/tenants', { id: 'shop', routes: [ECHO] })).status).toBe(201);
    expect((await api('POST', '/v1/tenants', { id: 'shop' })).status).toBe(409);
    expect((await api('POST', '/v1/bots', { ...credentialsOf(bot), tenant: 'shop' })).status).toBe(201);
    expect(await bot.say({ user: 1, text: 'hi' }).accepted).toMatchObject({ status: 200, attempts: 1 });
    expect((await api('GET', path)).body).toMatchObject({
      id: bot.name,
      tenant: 'shop',
      mode: 'webhook',
      group_conversations: 'per_user',
    });

    await relevo.inForce(
      (await api('PUT', '/v1/tenants/shop', { routes: [{ reply: { text: 'changed' } }] })).body.version,
    );
    expect(await ask(bot, { user: 2, text: 'hi' })).toBe('changed');

    expect(await api('DELETE', '/v1/tenants/shop')).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining(bot.name) },
    });
    expect((await api('DELETE', path)).status).toBe(204);
    expect((await api('DELETE', '/v1/tenants/shop')).status).toBe(204);
    expect([
      await statusOf(path),
      await statusOf('/v1/tenants/shop'),
      (await api('DELETE', path)).status,
    ]).toEqual([404, 404, 404]);
    await until(
      'the webhook is refused',
      async () => (await bot.post({}, { once: true }).accepted).status === 404,
    );
  });

  it("pages a tenant's bots", async () => {
    const ids = ['paged-a', 'paged-b', 'paged-c'];
    await context.relevo.apply({
      tenants: [{ id: 'paged' }],
      bots: ids.map((id) => telegramBot(id, 'paged')),
    });
    const first = (await api('GET', '/v1/bots?tenant_id=paged&limit=2')).body;
    const second = (await api('GET', `/v1/bots?tenant_id=paged&limit=2&cursor=${first.next_cursor}`)).body;
    expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(ids);
    expect(second.next_cursor).toBeNull();
    expect([await statusOf('/v1/bots?limit=0'), await statusOf('/v1/bots?tenant=paged')]).toEqual([400, 400]);
  });

  it('points errors and warnings into the document that was sent', async () => {
    expect(
      (await api('POST', '/v1/bots', telegramBot('orphan', 'no-such-tenant'))).body.errors,
    ).toMatchObject([{ path: ['tenant'] }]);
    expect((await api('PUT', '/v1/tenants/warned', { routes: [ECHO, ECHO] })).body.warnings).toMatchObject([
      { path: ['routes', 1] },
    ]);
    expect((await api('PUT', '/v1/tenants/warned', { id: 'other' })).body.errors).toMatchObject([
      { path: ['id'] },
    ]);
    expect(await api('POST', '/v1/tenants', '{"id":')).toMatchObject({ status: 400 });
  });

  it('keeps the guilds and numbers that an apply leaves out, and calls that no change', async () => {
    const { relevo } = context;
    const ids = ['1200000000000000001', '1200000000000000002'];
    await relevo.apply({ tenants: [{ id: 'kept' }], bots: sharedBots('kept', ids) });
    for (const listed of [ids.slice(1), []]) {
      expect((await relevo.apply({ bots: sharedBots('kept', listed) })).changes).toMatchObject([
        { action: 'unchanged' },
        { action: 'unchanged' },
      ]);
    }
    expect(await attachmentsOf('kept')).toEqual([new Set(ids), new Set(ids)]);
  });
});

describe.concurrent('relevo apply', () => {
  it('loads a file as Windows saves it, and the second time changes nothing', async () => {
    const { relevo } = context;
    const telegram = relevo.simulate<TelegramBot>('telegram');
    const discord = relevo.simulate<DiscordBot>('discord');
    const yaml = `\uFEFFtenants:
  - id: acme
    languages: [en, es]
    messages:
      en: { welcome: "Hello {{user.name}}" }
      es: { welcome: "¡Hola {{user.name}}!" }
    routes:
      - when: { command: start }
        reply: { message: welcome }
bots:
  - id: ${telegram.name}
    channel: Telegram
    tenant: acme
    token: \${TOKEN}
    webhook_secret: \${SECRET}
  - id: ${discord.name}
    channel: discord
    tenant: acme
    application_id: ${discord.applicationId}
    public_key: ${discord.publicKey}
    token: ${discord.token}
    guilds: { 1200000000000000001: acme }
`;
    const content = Buffer.from(yaml.replaceAll('\n', '\r\n'), 'utf16le');
    const env = { TOKEN: telegram.token, SECRET: telegram.webhookSecret };
    expect(await applyFile('windows.yaml', content, env)).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringMatching(/tenant +acme +created/),
    });

    const start = { user, name: 'Ana', language: 'es-MX', text: '/start' };
    expect(await ask(telegram, start)).toBe('¡Hola Ana!');
    expect(await ask(discord, { ...start, guild: '1200000000000000001' })).toBe('¡Hola Ana!');
    expect(await applyFile('windows.yaml', content, env)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Nothing to change'),
    });
  });

  it('names the file, line, key and cause of each mistake', async () => {
    const { code, stderr } = await applyFile(
      'mistakes.yaml',
      `tenants:
  - id: sound
  - id: mistaken
    rotues: []
bots:
  - id: mistaken
    channel: telegram
    tenant: mistaken
    mode: polling
    token: \${UNSET_TOKEN}
`,
    );
    expect(code).toBe(1);
    expect(stderr).toContain(
      'mistakes.yaml:4:5: tenants[1].rotues: unknown key "rotues"; did you mean "routes"?',
    );
    expect(stderr).toMatch(/mistakes.yaml:10:12: bots\[0\].token: .*UNSET_TOKEN/);
    expect(await statusOf('/v1/tenants/sound')).toBe(404);
  });

  it('stores nothing of a file that only the server can fault, and names the line', async () => {
    const { code, stderr } = await applyFile(
      'half.yaml',
      `tenants:
  - id: globex
bots:
  - { id: half-good, channel: telegram, tenant: globex, token: "1:a", webhook_secret: a }
  - { id: half-bad, channel: telegram, tenant: globx, token: "2:b", webhook_secret: b }
`,
    );
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /half.yaml:5:\d+: bots\[1\].tenant: there is no tenant "globx"; did you mean "globex"\?/,
    );
    expect([await statusOf('/v1/tenants/globex'), await statusOf('/v1/bots/half-good')]).toEqual([404, 404]);
  });

  it('warns of a route that an earlier one hides, and of no other', async () => {
    const { code, stderr } = await applyFile(
      'hidden.yaml',
      `tenants:
  - id: hiding
    routes:
      - { when: { type: message }, reply: { text: any } }
      - { when: { command: start }, reply: { text: never } }
      - { when: { button: go }, reply: { text: pressed } }
`,
    );
    expect([code, stderr.trim().split('\n')]).toEqual([
      0,
      [expect.stringMatching(/hidden.yaml:5:\d+: .*routes\[1\].*never runs: routes\[0\]/)],
    ]);
  });
});

describe('changes made at once', () => {
  it('are all kept, each under a version of its own', async () => {
    const reports = await Promise.all(
      range(12).map((index) =>
        api('POST', '/v1/config', { tenants: [{ id: 'racing' }], bots: sharedBots('racing', [`${index}`]) }),
      ),
    );
    expect(reports.map(({ status }) => status)).toEqual(range(12).map(() => 200));
    expect(new Set(reports.map(({ body }) => body.version)).size).toBe(12);
    expect(await attachmentsOf('racing')).toEqual(range(2).map(() => new Set(range(12).map(String))));
  });

  it('create a tenant once', async () => {
    const answers = await Promise.all(range(5).map(() => api('POST', '/v1/tenants', { id: 'contested' })));
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 409, 409, 409, 409]);
  });
});

describe('--prune', () => {
  it('removes the tenants, bots, guilds and numbers that the file leaves out', async () => {
    await context.relevo.apply({
      tenants: [{ id: 'stays' }, { id: 'goes' }],
      bots: [...sharedBots('stays', ['1', '2']), telegramBot('goes', 'goes')],
    });
    const file = JSON.stringify({ tenants: [{ id: 'stays' }], bots: sharedBots('stays', ['2']) });
    expect(await applyFile('pruned.json', file, {}, '--prune')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/bot +goes +removed/),
    });

    expect((await api('GET', '/v1/tenants')).body.data).toMatchObject([{ id: 'stays' }]);
    expect((await api('GET', '/v1/bots')).body.data).toHaveLength(2);
    expect(await attachmentsOf('stays')).toEqual([new Set(['2']), new Set(['2'])]);
  });
});

describe('secrets', () => {
  it('are nowhere in Postgres, Redis, the logs, the metrics or the answers of the API', async () => {
    const { relevo } = context;
    const handler = await relevo.handler(({ text }) =>
      text?.endsWith('fail') ? new Respond(400) : { replies: [{ text: 'done' }] },
    );
    const options = { routes: [{ http: handler.action }], bot: { retry: { attempts: 1 } } };
    const bots = await Promise.all(
      (['telegram', 'discord', 'whatsapp'] as const).map((channel) => relevo.addBot(channel, options)),
    );
    const [telegram, discord, whatsapp] = bots.map(credentialsOf);
    const planted = [
      telegram.token?.split(':')[1],
      telegram.webhook_secret,
      discord.token,
      whatsapp.app_secret,
      whatsapp.verify_token,
      whatsapp.numbers?.[0].access_token,
      handler.action.secret.slice('whsec_'.length),
      relevo.env.RELEVO_ADMIN_TOKEN,
      relevo.env.RELEVO_MASTER_KEY,
    ] as string[];

    for (const [index, bot] of bots.entries()) {
      await ask(bot, { user, text: 'hi' });
      await bot.say({ user, text: 'fail' }).accepted;
      // As a proxy's error page might, this refusal quotes the credential that it was sent.
      const quoted = `bad credential ${[telegram.token, discord.token, planted[5]][index]}`;
      const body = {
        ok: false,
        error_code: 400,
        description: quoted,
        code: 50035,
        message: quoted,
        error: { code: 100, message: quoted },
      };
      bot.inject({ fault: { kind: 'refusal', status: 400, body } });
      bot.inject({ fault: { kind: 'drop' } });
      for (const text of ['refused', 'dropped']) await relevo.send(bot, { chat_id: user, text });
      await relevo.deadLetters(bot, 3);
    }

    const tables = await relevo.sql(`SELECT schemaname || '.' || relname AS name FROM pg_stat_user_tables`);
    const rows = [];
    for (const { name } of tables) rows.push(await relevo.sql(`SELECT row::text FROM ${name} row`));
    const places = {
      Postgres: rows,
      Redis: await withRedis(relevo.urls.redis, async (redis) => {
        const keys = await redis.keys('*');
        return [keys, await redis.mget(keys)];
      }),
      logs: relevo.processes[0].lines,
      metrics: await (await fetch(`http://127.0.0.1:${relevo.processes[0].metricsPort}/metrics`)).text(),
      API: await Promise.all([
        ...[
          'tenants',
          'bots',
          'dead-letters',
          `tenants/${telegram.id}`,
          ...bots.map(({ name }) => `bots/${name}`),
        ].map((path) => api('GET', `/v1/${path}`)),
        api('POST', '/v1/bots', { ...telegram, token: `${telegram.token} x`, tokn: telegram.token }),
        api('POST', '/v1/bots', `{"token":"${telegram.token}`),
      ]),
    };
    for (const [place, content] of Object.entries(places)) {
      const text = JSON.stringify(content);
      expect(text, `${place} was searched`).toContain(telegram.id);
      expect(
        planted.filter((secret) => text.includes(secret)),
        `secrets in ${place}`,
      ).toEqual([]);
    }
  });

  it('name their key, do not open for another owner, and can be given again', async () => {
    const { relevo } = context;
    const [owner, thief] = [await relevo.addBot('telegram'), await relevo.addBot('telegram')];
    const [{ token }] = await relevo.sql(
      `SELECT document::jsonb ->> 'token' AS token FROM tenant_config.bots WHERE id = $1`,
      [owner.name],
    );
    expect(token).toMatch(/^v1\.local-[\da-f]+\./);
    await relevo.sql(
      `WITH moved AS (UPDATE tenant_config.head SET version = version + 1, revision = gen_random_uuid())
       UPDATE tenant_config.bots SET document = jsonb_set(document::jsonb, '{token}', to_jsonb($2::text)) WHERE id = $1`,
      [thief.name, token],
    );
    // Looking for an unknown bot makes the process fetch the configuration now.
    await relevo.send(thief, { bot_id: 'nobody', chat_id: user, text: 'hi' });
    expect(await ask(thief, { user, text: 'own token' })).toBe('echo own token');
    expect(owner.sent).toEqual([]);

    expect(await api('POST', '/v1/tenants', { id: 'meanwhile' })).toMatchObject({
      status: 409,
      body: { detail: expect.stringMatching(`${thief.name}, token.*another owner`) },
    });
    await relevo.apply({ bots: [{ ...credentialsOf(thief), tenant: thief.name }] });
    expect(await ask(thief, { user: 2, text: 'mended' })).toBe('echo mended');
  });
});

describe.concurrent('settings', () => {
  it('are all checked before anything starts, and their values are not printed', async () => {
    const { code, stdout, stderr } = await context.relevo.cli(['serve', 'router'], {
      PORT: 'http',
      AMQP_URL: 'user:hunter2',
      RELEVO_MASTER_KEY: 'hunter2',
      RELEVO_ADMIN_TOKEN: '',
      RELEVO_EGRESS_ALLOW: '127.0.0.1/33',
      RELEVO_PUBLIC_ULR: 'anything',
    });
    expect([code, stdout]).toEqual([1, '']);
    for (const fault of [
      'PORT: must',
      'AMQP_URL: must',
      'RELEVO_MASTER_KEY: must',
      'RELEVO_ADMIN_TOKEN: is required',
      'is not a CIDR',
      'did you mean RELEVO_PUBLIC_URL?',
    ]) {
      expect(stderr).toContain(fault);
    }
    expect(stderr).not.toContain('hunter2');
  });

  it('with another master key leave a process unready, saying why and changing nothing', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const stranger = await relevo.launch(['tenant-config', 'ingest-telegram'], {
      RELEVO_MASTER_KEY: randomBytes(32).toString('base64'),
    });
    await until(
      'it names the setting',
      async () =>
        stranger.lines.some((line) => line.includes('RELEVO_MASTER_KEY')) && (await stranger.readiness()),
    );
    expect(await stranger.readiness()).toMatchObject({ ready: false, checks: { config: false } });
    expect((await fetch(`${stranger.url}/webhooks/telegram/${bot.name}`, { method: 'POST' })).status).toBe(
      503,
    );

    const applied = await applyFile(
      'rekeyed.yaml',
      'tenants: [{ id: rekeyed }]',
      { RELEVO_URL: stranger.url },
      '--prune',
    );
    expect(applied).toMatchObject({ code: 1, stderr: expect.stringContaining('RELEVO_MASTER_KEY') });
    await stranger.stop();
    expect(await ask(bot, { user, text: 'unharmed' })).toBe('echo unharmed');
  });
});

describe('relevo migrate', () => {
  it('runs twice at once, and one does the work', async () => {
    const DATABASE_URL = await createDatabase(inject('infrastructure').database);
    const runs = await Promise.all(range(2).map(() => context.relevo.cli(['migrate'], { DATABASE_URL })));
    expect(runs).toMatchObject(
      range(2).map(() => ({ code: 0, stdout: expect.stringContaining('up to date') })),
    );
    expect(runs.filter(({ stdout }) => stdout.includes('applied'))).toHaveLength(1);
  });
});
