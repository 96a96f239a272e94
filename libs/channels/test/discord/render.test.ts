import { describe, expect, it } from 'vitest';
import { through } from '../fixtures.js';
import { harness, rowsOf } from '../support.js';

const discord = harness('discord');
const channel = { chat_id: '1301' };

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
