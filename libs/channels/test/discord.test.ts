import { sign } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { interaction, snowflakeAged } from './fixtures.js';
import { discordKeys, harness, rowsOf } from './support.js';

const discord = harness('discord');
const channel = { chat_id: '1301' };
const ephemeral = { status: 200, body: { type: 4, data: { flags: 64 } } };
const through = (ageMs, fills_placeholder = true) => ({
  ...channel,
  interaction: { id: snowflakeAged(ageMs), token: 'interaction-token', fills_placeholder },
});

describe('verify', () => {
  const body = '{"name":"señal 😀"}';
  const good = sign(null, Buffer.from(`1700${body}`), discordKeys.privateKey).toString('hex');

  it.each([
    ['a good signature', good, '1700', body, true],
    ['another body', good, '1700', `${body} `, false],
    ['another timestamp', good, '1701', body, false],
    ['trailing rubbish', `${good}zz`, '1700', body, false],
    ['no signature', undefined, '1700', body, false],
    ['no timestamp', good, undefined, body, false],
  ])('%s', (_, signature, timestamp, sent, expected) => {
    expect(
      discord.verify({ 'x-signature-ed25519': signature, 'x-signature-timestamp': timestamp }, sent),
    ).toBe(expected);
  });

  it('refuses, without throwing, when the key is not a point on the curve', () => {
    const broken = harness('discord', { public_key: 'f'.repeat(64) });
    expect(broken.verify({ 'x-signature-ed25519': good, 'x-signature-timestamp': '1700' }, body)).toBe(false);
  });
});

describe('receive', () => {
  it('flattens a slash command', () => {
    const options = [
      { name: 'item', value: 'green tea' },
      { name: 'count', value: 0 },
      { name: 'gift', value: false },
    ];
    const raw = interaction({
      data: { name: 'shop', options: [{ name: 'cart', options: [{ name: 'add', options }] }] },
    });
    const { occurrences, apology } = discord.receive(raw);
    expect(apology).toMatchObject(ephemeral);
    expect(occurrences).toEqual([
      {
        dedupeKey: raw.id,
        tenantId: 'acme',
        content: {
          type: 'message',
          platform_type: 'application_command',
          chat: { id: '1301', kind: 'group', guild_id: '1201' },
          user: { id: '1401', name: 'Ana', language: 'es-ES' },
          text: '/shop cart add green tea 0 false',
          command: {
            name: 'shop',
            args: 'cart add green tea 0 false',
            options: { item: 'green tea', count: 0, gift: false },
          },
          deadline_at: '2026-12-25T10:15:00.000Z',
          attachments: [],
          raw,
        },
      },
    ]);
  });

  it.each([
    ['a command', {}, 5, { text: '/start' }],
    [
      'a context command',
      { data: { type: 2, name: 'Report', target_id: '9' } },
      5,
      { command: { name: 'report', args: '9' } },
    ],
    [
      'a direct message',
      { guild_id: undefined, member: undefined, user: { id: '2' } },
      5,
      { chat: { kind: 'private' }, user: { id: '2' } },
    ],
    ['a button', { type: 3, data: { custom_id: 'yes' } }, 6, { type: 'button', button: { value: 'yes' } }],
    ['a select', { type: 3, data: { custom_id: 's', values: ['b', 'c'] } }, 6, { button: { value: 'b' } }],
    ['a modal from a command', { type: 5 }, 5, { type: 'other', platform_type: 'modal_submit' }],
    ['a modal from a message', { type: 5, message: { id: '8' } }, 6, { type: 'other', message_id: '8' }],
  ])('defers %s', (_, fields, type, expected) => {
    const payload = interaction(fields);
    expect(discord.receive(payload).acknowledgement).toEqual({ status: 200, body: { type } });
    expect(discord.event(payload)).toMatchObject(expected);
    const fills = [0, 1].map((index) => discord.replyTo(payload, index).interaction.fills_placeholder);
    expect(fills).toEqual([type === 5, false]);
  });

  it.each([
    [1, { type: 1 }],
    [4, { type: 8, data: { choices: [] } }],
  ])('answers type %i by itself', (type, body) => {
    expect(discord.receive({ type })).toEqual({
      occurrences: [],
      strays: [],
      acknowledgement: { status: 200, body },
    });
  });

  it('keeps an unknown kind, which cannot be answered', () => {
    const payload = interaction({ type: 99 });
    expect(discord.receive(payload)).toMatchObject({
      occurrences: [{ content: { type: 'other' } }],
      acknowledgement: { status: 202 },
    });
    expect(discord.replyTo(payload)).toBeUndefined();
  });
});

describe('tenants', () => {
  const guilds = { 1201: 'globex' };

  it('gives a listed guild to its tenant', () => {
    expect(harness('discord', { guilds }).receive(interaction()).occurrences[0].tenantId).toBe('globex');
  });

  it.each([
    ['an unlisted guild', { guild_id: '5', authorizing_integration_owners: { 0: '5' } }],
    ['a direct message', { guild_id: undefined }],
    ["a user's own install", { authorizing_integration_owners: { 1: '1401' } }],
    [
      'an inherited property',
      { guild_id: 'constructor', authorizing_integration_owners: { 0: 'constructor' } },
    ],
  ])('%s reaches the owner, the fallback or no one', (_, fields) => {
    const receive = (settings) => harness('discord', settings).receive(interaction(fields));
    expect(receive({}).occurrences[0].tenantId).toBe('acme');
    expect(receive({ guilds, fallback_tenant: 'initech' }).occurrences[0].tenantId).toBe('initech');
    expect(receive({ guilds })).toMatchObject({ occurrences: [], strays: [], acknowledgement: ephemeral });
  });
});

it.each([
  [channel, channel],
  [{ chat_id: '../guilds/1' }, { path: ['chat_id'] }],
  [{ ...channel, thread_id: '5' }, { path: ['thread_id'] }],
  [{ ...channel, account_id: '5' }, { path: ['account_id'] }],
])('checks a send to %j', (request, expected) => {
  expect(discord.sendTo(request)).toMatchObject(expected);
});

describe('render', () => {
  const text = '@everyone '.repeat(300);

  it('makes a channel message repeatable, with mentions off', () => {
    const { requests } = discord.render(channel, { text });
    const part = {
      method: 'POST',
      path: '/v10/channels/1301/messages',
      repeatable: true,
      headers: {
        authorization: 'Bot discord-token',
        'user-agent': expect.stringMatching(/^DiscordBot \(\S+, \S+\)$/),
      },
      body: { allowed_mentions: { parse: [] }, enforce_nonce: true, nonce: expect.stringMatching(/^.{25}$/) },
    };
    expect(requests).toMatchObject([part, part]);
    expect(requests.map(({ body }) => body.content).join('')).toBe(text);
    expect(discord.render(channel, { text }).requests).toEqual(requests);
    const another = discord.render(channel, { text }, { id: crypto.randomUUID() }).requests;
    expect(new Set([...requests, ...another].map(({ body }) => body.nonce)).size).toBe(4);
  });

  it('fills the placeholder with the first part only', () => {
    const path = '/v10/webhooks/1100/interaction-token';
    const followUp = { method: 'POST', path, repeatable: false, body: { allowed_mentions: { parse: [] } } };
    const { requests } = discord.render(through(899_999), { text });
    expect(requests).toMatchObject([
      { ...followUp, method: 'PATCH', path: `${path}/messages/@original`, repeatable: true },
      followUp,
    ]);
    expect(JSON.stringify(requests)).not.toMatch(/authorization|nonce/);
    expect(discord.render(through(0, false), { text }).requests).toMatchObject([followUp, followUp]);
  });

  it.each([
    [
      [1, 2],
      [1, 2],
    ],
    [
      [8, 1],
      [5, 3, 1],
    ],
    [
      [1, 1, 1, 1, 1, 1],
      [5, 1],
    ],
    [
      [8, 8, 8, 1],
      [5, 5, 5, 5, 5],
    ],
  ])('shows rows of %j as %j', (given, shown) => {
    const [body] = discord.bodies(channel, { text: 'hi', buttons: rowsOf(...given) });
    expect(body.components.map((row) => row.components.length)).toEqual(shown);
  });

  it('shortens labels and puts the buttons last', () => {
    const buttons = [
      [
        { label: 'x'.repeat(81), value: 'a' },
        { label: 'B', url: 'https://b.example' },
      ],
    ];
    expect(discord.bodies(channel, { text, buttons }).map((body) => body.components)).toEqual([
      undefined,
      [
        {
          type: 1,
          components: [
            { type: 2, style: 1, label: `${'x'.repeat(79)}…`, custom_id: 'a' },
            { type: 2, style: 5, label: 'B', url: 'https://b.example' },
          ],
        },
      ],
    ]);
  });

  it.each([
    ['interaction_expired', through(900_000), []],
    ['invalid_destination', { chat_id: '../1' }, []],
    ['too_many_buttons', channel, rowsOf(8, 8, 8, 2)],
    ['duplicate_button_value', channel, [...rowsOf(1), ...rowsOf(1)]],
    ['button_value_too_long', channel, [[{ label: 'A', value: 'x'.repeat(101) }]]],
    ['button_url_too_long', channel, [[{ label: 'A', url: `https://a.example/${'x'.repeat(500)}` }]]],
  ])('refuses with %s', (reason, to, buttons) => {
    expect(discord.render(to, { text: 'hi', buttons })).toMatchObject({ ok: false, reason });
  });
});

describe('classify', () => {
  it.each([
    ['0', 1250],
    ['3', undefined],
  ])('with %s requests left, rests for %s ms', (remaining, restMs) => {
    const headers = { 'x-ratelimit-remaining': remaining, 'x-ratelimit-reset-after': '1.25' };
    expect(discord.classify(200, { id: '9' }, { headers })).toEqual({
      kind: 'sent',
      platformMessageId: '9',
      restMs,
    });
  });

  it.each([
    [429, { retry_after: 0.5, global: true }, {}, 'bot', 500],
    [
      429,
      { retry_after: 1320 },
      { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset-after': '1' },
      'route',
      1_320_000,
    ],
    [429, undefined, { 'retry-after': '3600' }, 'bot', 3_600_000],
    [429, undefined, {}, 'bot', 60_000],
    [400, { code: 20016 }, {}, 'route', 1000],
  ])('waits after %i %j %j', (status, body, headers, scope, delayMs) => {
    expect(discord.classify(status, body, { headers })).toEqual({ kind: 'throttled', scope, delayMs });
  });

  it.each([
    [401, 0, channel, 'unauthorized', 'invalid_token'],
    [401, 0, through(0), 'rejected', 'interaction_expired'],
    [401, 50027, through(0), 'rejected', 'interaction_expired'],
    [404, 10015, through(120_000), 'rejected', 'interaction_unknown'],
    [404, 10003, channel, 'rejected', 'chat_not_found'],
    [403, 50013, channel, 'rejected', 'missing_permission'],
    [400, 50035, channel, 'rejected', 'invalid_message'],
    [400, 99999, channel, 'rejected', 'platform_refused'],
    [403, 40333, channel, 'failed', 'blocked_by_cloudflare'],
    [500, 0, channel, 'unconfirmed', 'platform_error'],
  ])('%i with code %i (%#)', (status, code, to, kind, reason) => {
    expect(discord.classify(status, { code, message: 'No' }, { to })).toEqual({
      kind,
      reason,
      detail: `HTTP ${status}: code ${code}: No`,
    });
  });

  it('waits about ten seconds for a deferral to register, then gives up', () => {
    let waitedMs = 0;
    let outcome;
    for (let throttles = 0; throttles < 20; throttles++) {
      outcome = discord.classify(404, { code: 10015 }, { to: through(waitedMs), throttles });
      if (outcome.scope !== 'route') break;
      waitedMs += outcome.delayMs;
    }
    expect([outcome.kind, Math.round(waitedMs / 1000)]).toEqual(['rejected', 10]);
  });

  it('does not hold up a channel for an interaction whose deferral is long overdue', () => {
    const kindAfter = (throttles) =>
      discord.classify(404, { code: 10015 }, { to: through(20_000), throttles }).kind;
    expect([kindAfter(0), kindAfter(1)]).toEqual(['throttled', 'rejected']);
  });

  it("names the faulty fields but not the interaction's token", () => {
    const body = { code: 50035, message: 'at interaction-token', errors: { content: 'long' } };
    expect(discord.classify(400, body, { to: through(0) }).detail).toBe(
      'HTTP 400: code 50035: at [redacted]: {"content":"long"}',
    );
  });
});

it('limits channel messages, exempts interactions, and keeps their token out of keys', () => {
  expect(discord.limits(channel)).toMatchObject({ bot: { perSecond: 50 }, chat: undefined });
  expect(discord.limits(through(0)).bot.perSecond).toBeUndefined();
  expect(JSON.stringify(discord.limits(through(0)))).not.toContain('interaction-token');
  const slowed = harness('discord', { limits: { per_second: 7, per_chat_per_second: 2 } });
  expect(slowed.limits(channel)).toMatchObject({ bot: { perSecond: 7 }, chat: { perSecond: 2 } });
});
