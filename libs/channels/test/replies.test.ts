import { describe, expect, it } from 'vitest';
import { CHANNELS } from '#contracts';
import { discordOpenApiProblems, hasDiscordOpenApi } from './discord-openapi.js';
import { REPLY_CASES } from './reply-cases/index.js';
import { harness, NOW_MS } from './support.js';

const SUBJECTS = Object.fromEntries(CHANNELS.map((channel) => [channel, harness(channel)]));
const CHATS = {
  telegram: { chat_id: '42', message_id: '7' },
  discord: { chat_id: '42', message_id: '7' },
  whatsapp: { chat_id: '15550001', account_id: '101', message_id: '7' },
};
const ROOTS = /^\/(?:bot123456:telegram-token\/|v10\/|v26\.0\/101\/)/;
const TOKENS = /telegram-token|discord-token|acme-token|interaction-token/;

function render(channel, { reply, to = {}, concessions = [] }) {
  const { adapter, bot, toMessage } = SUBJECTS[channel];
  const { [channel]: own, ...common } = to;
  const message = toMessage({ ...CHATS[channel], ...common, ...own }, reply);
  return adapter.render(bot, message, { nowMs: NOW_MS, concessions });
}

/** A request as the cases state it: its route, its marks, and its parameters however they travel. */
function flatten({ method, path, headers: _headers, body, form, upload, ...marks }) {
  const { payload_json = '{}', ...fields } = form?.fields ?? {};
  return {
    route: `${method} ${path.replace(ROOTS, '').replace('webhooks/1100/interaction-token', 'token')}`,
    ...marks,
    ...JSON.parse(JSON.stringify(upload?.bodyWith('uploaded') ?? body ?? fields)),
    ...JSON.parse(payload_json),
    ...(form && { files: form.files }),
    ...(upload && { upload: flatten(upload.request) }),
  };
}

describe.each(CHANNELS)('a reply on %s', (channel) => {
  const cases = REPLY_CASES.filter((row) => channel in row);

  it.each(cases.map((row) => [row.name, row]))('%s', (_, row) => {
    const rendering = render(channel, row);
    const expected = row[channel];
    expect(rendering.reason).toBe(typeof expected === 'string' ? expected : undefined);
    if (!rendering.ok) return;

    const shown = rendering.requests.map(flatten);
    // A key that a case gives as undefined must be absent.
    const stated = shown.map((request, index) => ({
      ...Object.fromEntries(Object.keys(expected[index] ?? {}).map((key) => [key, undefined])),
      ...request,
    }));
    expect(stated).toMatchObject(expected);
    expect(JSON.stringify(shown)).not.toMatch(TOKENS);
    for (const { headers, body, form } of rendering.requests)
      expect(headers['content-type']).toBe(body && !form ? 'application/json' : undefined);
  });

  it('has as many parts after any concession', () => {
    const countsAfter = (concessions) =>
      cases.map((row) => render(channel, { ...row, concessions }).requests?.length);
    for (const concession of ['plain', 'unquoted', 'uploaded'])
      expect(countsAfter([concession])).toEqual(countsAfter([]));
  });
});

describe('on Discord', () => {
  const requests = REPLY_CASES.filter((row) => Array.isArray(row.discord)).flatMap(
    (row) => render('discord', row).requests ?? [],
  );

  it("sends the bot's token everywhere but to an interaction", () => {
    for (const { path, headers } of requests)
      expect(headers.authorization).toBe(path.includes('/webhooks/') ? undefined : 'Bot discord-token');
  });

  it('says on every create and edit whom it may notify', () => {
    const messages = requests.filter(({ weight }) => weight !== 0).map(flatten);
    expect(messages.length).toBeGreaterThan(40);
    expect(messages.filter((message) => !message.allowed_mentions?.parse)).toEqual([]);
  });

  describe('against its OpenAPI description', () => {
    const MISSING = '../shared/platforms/specs/discord-openapi.json is missing';

    it('every request is valid', ({ skip }) => {
      skip(!hasDiscordOpenApi, MISSING);
      expect(requests.flatMap(discordOpenApiProblems)).toEqual([]);
    });

    it.for([
      ['an unknown route', { path: '/v10/channels/42/letters', body: {} }],
      ['a wrong method', { method: 'PUT', body: {} }],
      ['a bad id', { path: '/v10/channels/x/messages', body: {} }],
      ['a bad component', { body: { components: [{ type: 1, components: [{ type: 3, options: [] }] }] } }],
      ['a bad payload in a form', { form: { fields: { payload_json: '{"content":1}' }, files: [] } }],
    ])('%s is not', ([, request], { skip }) => {
      skip(!hasDiscordOpenApi, MISSING);
      const problems = discordOpenApiProblems({
        method: 'POST',
        path: '/v10/channels/42/messages',
        ...request,
      });
      expect(problems).not.toEqual([]);
    });
  });
});
