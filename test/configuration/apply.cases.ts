import { describe, expect, it } from 'vitest';
import type { DiscordBot, TelegramBot } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { applyFile, context, statusOf, telegramBot, user } from './shared.js';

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
    guilds: { 1200000000000000009: acme }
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
    expect(await ask(discord, { ...start, guild: '1200000000000000009' })).toBe('¡Hola Ana!');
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

  it("warns when another Telegram bot's token leaves the former one's webhook valid", async () => {
    const { relevo } = context;
    const warningsOn = async (bot: object) =>
      (await relevo.apply({ tenants: [{ id: 'swapped' }], bots: [bot] })).warnings;
    const [first, second, third] = range(3).map(() => telegramBot('swapped', 'swapped'));
    await warningsOn(first);
    expect(await warningsOn({ ...first, token: `${first.token}-new` })).toEqual([]);
    expect(await warningsOn(second)).toMatchObject([
      { message: expect.stringContaining('"webhook_secret"') },
    ]);
    expect(await warningsOn({ ...third, webhook_secret: 'another' })).toEqual([]);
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
      - { when: { button: 'join:*' }, subscribe: { among: [news] } }
      - { when: { button: 'join:*' }, reply: { text: no such topic } }
      - { when: { type: payment }, subscribe: vip }
      - { when: { type: payment }, unsubscribe: vip }
`,
    );
    expect([code, stderr.trim().split('\n')]).toEqual([
      0,
      [expect.stringMatching(/hidden.yaml:5:\d+: .*routes\[1\].*never runs: routes\[0\]/)],
    ]);
  });
});
