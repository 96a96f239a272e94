import { describe, expect, it } from 'vitest';
import {
  commandsByScope,
  diagnoseApplication,
  diagnoseGuilds,
  diagnoseIdentifyBudget,
  getApplication,
  getGatewayInfo,
  hasCommands,
  listGuilds,
  putCommands,
} from '#channels';
import { check, type DiscordBot, discordCommandsSchema, formatProblems } from '#contracts';
import { discordOpenApiProblems, hasDiscordOpenApi } from '../discord-openapi.js';

const bot = {
  id: 'shop',
  channel: 'discord',
  application_id: '11',
  public_key: 'AB',
  token: 't',
} as DiscordBot;
const option = (name: string, more = {}) => ({ name, description: 'd', ...more });
const withOptions = (...options: object[]) => [option('order', { options })];
const many = (length: number, make: (name: string) => object) =>
  Array.from({ length }, (_, index) => make(`n${index}`));

const scopes = commandsByScope(
  discordCommandsSchema.parse([
    ...withOptions(
      option('size', { type: 'integer', required: true, choices: ['1', { name: 'Big', value: 2 }] }),
      option('year', { choices: [2026] }),
      option('item', { autocomplete: ['tea'] }),
    ),
    option('admin', {
      guilds: ['21', '22'],
      default_member_permissions: '8',
      subcommands: [option('ban', { options: [option('who', { type: 'user' })] })],
    }),
    { name: 'Report This', type: 'message', description: 'not for Discord', guilds: ['21'], ephemeral: true },
  ]),
);

describe('declared commands', () => {
  it('go to their scopes, with values of the right type', () => {
    expect([...scopes].map(([scope, commands]) => [scope, commands.map(({ name }) => name)])).toEqual([
      ['global', ['order']],
      ['21', ['admin', 'Report This']],
      ['22', ['admin']],
    ]);
    expect(scopes.get('global')[0].options).toMatchObject([
      {
        type: 4,
        required: true,
        choices: [
          { name: '1', value: 1 },
          { name: 'Big', value: 2 },
        ],
      },
      { type: 3, choices: [{ name: '2026', value: '2026' }] },
      { type: 3, autocomplete: true, choices: undefined },
    ]);
    expect(scopes.get('21')[1]).toEqual({ type: 3, name: 'Report This' });
  });

  it.skipIf(!hasDiscordOpenApi)(
    "make requests that fit Discord's OpenAPI description, if that is at hand",
    () => {
      const ofScopes = [...scopes].flatMap(([scope, commands]) => [
        putCommands(bot, scope, commands),
        hasCommands(bot, scope, commands),
      ]);
      const inquiries = [
        ...ofScopes,
        putCommands(bot, '21', []),
        getApplication(bot),
        listGuilds(bot, '5'),
        getGatewayInfo(bot),
      ];
      expect(inquiries.flatMap(({ request }) => discordOpenApiProblems(request))).toEqual([]);
    },
  );

  it.each([
    [
      '[0].options[1].required: a required option must come before',
      withOptions(option('a'), option('b', { required: true })),
    ],
    [
      '[0].options[0].autocomplete: cannot be given with "choices"',
      withOptions(option('a', { choices: ['x'], autocomplete: true })),
    ],
    [
      '[0].options[0].choices: is not for an option of type user',
      withOptions(option('a', { type: 'user', choices: ['x'] })),
    ],
    [
      '[0].options[0].choices[1]: must be a whole number',
      withOptions(option('a', { type: 'integer', choices: [1, 1.5] })),
    ],
    [
      '[0].options[0].autocomplete[0]: must be a number',
      withOptions(option('a', { type: 'number', autocomplete: ['x'] })),
    ],
    [
      '[0]: its names, descriptions and choices add up to over 8000',
      withOptions(...many(2, (name) => option(name, { choices: Array(25).fill('x'.repeat(100)) }))),
    ],
    ['[100]: Discord takes at most 100 slash commands globally', many(101, option)],
    [
      '[15]: Discord takes at most 15 user commands in guild 21',
      many(16, (name) => ({ name, type: 'user', guilds: ['21'] })),
    ],
  ])('are refused with %s', (words, commands) => {
    const checked = check(discordCommandsSchema, commands);
    expect(checked.ok === false && formatProblems(checked.problems)).toContain(words);
  });

  it('are counted for each scope apart', () => {
    expect(check(discordCommandsSchema, [...many(100, option), option('more', { guilds: ['21'] })]).ok).toBe(
      true,
    );
  });
});

describe('a check', () => {
  const faultsOf = (findings) =>
    findings.filter(({ fix }) => fix).map(({ status, subject }) => `${status} ${subject}`);
  const application = {
    id: '11',
    publicKey: 'ab',
    interactionsUrl: 'https://bots.example/webhooks/discord/shop',
    flags: 1 << 19,
  };

  it.each<[object, object, string[]]>([
    [{}, {}, []],
    [{}, { id: '12', publicKey: 'cd' }, ['problem application id', 'problem public key']],
    [{}, { interactionsUrl: undefined }, ['problem interactions']],
    [{ gateway: true }, { interactionsUrl: undefined }, []],
    [{ gateway: true }, { interactionsUrl: 'https://old.example/' }, ['problem interactions']],
    [{ gateway: true }, { flags: 0 }, ['warning intents']],
    [{ gateway: true, intents: ['guild_members'] }, {}, ['problem intents']],
    [{ gateway: true, intents: ['guild_members'] }, { flags: 1 << 14 }, []],
  ])('of %j against %j', (settings, said, faults) => {
    const value = { ...application, ...said };
    expect(
      faultsOf(diagnoseApplication({ ...bot, ...settings }, { ok: true, value }, 'https://bots.example')),
    ).toEqual(faults);
  });

  it.each<[object, Record<string, bigint>, string[]]>([
    [{}, {}, ['warning guilds']],
    [{}, { 21: 8n }, []],
    [{}, { 21: 1n << 10n }, ['warning permissions']],
    [{ guilds: { 21: 'a' } }, { 21: 8n, 22: 0n }, []],
    [{ guilds: { 21: 'a', 22: 'b' } }, { 21: 8n }, ['problem guilds']],
  ])('of the guilds of %j (%#)', (settings, joined, faults) => {
    const value = Object.entries(joined).map(([guildId, permissions]) => ({ guildId, permissions }));
    expect(faultsOf(diagnoseGuilds({ ...bot, ...settings }, { ok: true, value }))).toEqual(faults);
  });

  it.each([
    [1000, 'ok'],
    [100, 'warning'],
    [50, 'problem'],
  ])('of %i identifies left is %s', (remaining, status) => {
    expect(
      diagnoseIdentifyBudget(bot, {
        ok: true,
        value: { shards: 2, session_start_limit: { remaining, total: 1000 } },
      }).status,
    ).toBe(status);
  });
});
